"""How far each suspicion can be trusted: the sum of the points of its cues. See docs/weights.md."""

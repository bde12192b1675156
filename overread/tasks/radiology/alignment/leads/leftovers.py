"""Dictated statements that have no firm partner in the findings."""

from collections.abc import Iterator

from overread.tasks.radiology.alignment.attributes import shared
from overread.tasks.radiology.alignment.likeness import THERE
from overread.tasks.radiology.alignment.scene import Scene
from overread.tasks.radiology.alignment.suspicion import Suspicion


def unnamed(scene: Scene) -> Iterator[Suspicion]:
    for given in scene.places:
        if given in scene.findings.named or not given.roles.isdisjoint(("advice", "continues", "modifier")):
            continue
        if "called normal" in given.roles and not given.measures:
            continue
        if given.measures and all(shared([size], scene.findings.digest.measures) for size in given.measures):
            continue
        is_placed = any(not p.conflicts and p.nearness == THERE for p in scene.conclusion.about.get(given, ()))
        is_qualified = bool(given.sites) and bool(given.attributes.keys() - given.inherited)
        if not is_placed and (given.findings or given.measures or given.unknown or is_qualified):
            yield Suspicion("unnamed", "omitted", f"the report lacks “{given.text}”", given)

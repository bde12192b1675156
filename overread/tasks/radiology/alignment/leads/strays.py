"""A finding that only the report's findings have: the dictation lacks it, and so does the report's own conclusion."""

from collections.abc import Iterator

from overread.tasks.radiology.alignment.attributes import shared
from overread.tasks.radiology.alignment.conclusions import HARMLESS
from overread.tasks.radiology.alignment.inventions import unsupported
from overread.tasks.radiology.alignment.likeness import (
    is_a_thing,
    is_unlisted,
    is_wide,
    touching,
    whereabouts,
)
from overread.tasks.radiology.alignment.matching import Matching
from overread.tasks.radiology.alignment.scene import Scene
from overread.tasks.radiology.alignment.scope import ASIDES
from overread.tasks.radiology.alignment.suspicion import Suspicion, holding
from overread.text.lexicon import SIGN
from overread.text.negation import AFFIRMED
from overread.text.statements import Passage, Statement

_ASIDES = ASIDES | {"inferred"}


def strays(scene: Scene) -> Iterator[Suspicion]:
    others = (scene.dictation, scene.conclusion.digest)
    for claim in scene.findings.claims:
        if not is_a_thing(claim) or claim.polarity != AFFIRMED or not claim.roles.isdisjoint(_ASIDES):
            continue
        if any(finding.ordinary for finding in claim.findings) or shared(claim.measures, scene.dictation.measures):
            continue
        here = [site for site in whereabouts(claim) if not is_wide(site)]
        is_apart = bool(here) and not any(touching(here, text.sites) for text in others)
        is_new = not is_unlisted(claim) and all(f.name not in text.kinds for text in others for f in claim.findings)
        is_sized = shared(claim.passage.measures, scene.dictation.measures)
        if is_apart and not (is_sized or _is_sought(claim, scene)) and claim.kinds.isdisjoint(HARMLESS):
            yield Suspicion("stray", "invented", unsupported(claim), None, claim, ("its name is new",) * is_new)
        elif is_new and claim.rank > SIGN and not _is_foreseen(claim, scene):
            cues = {"nothing dictated is a sign of it": claim.findings[0].signs.isdisjoint(scene.dictation.kinds)}
            is_alone = not is_sized and not _has_support(claim.passage, scene.findings)
            yield Suspicion(
                "stray line" if is_alone else "perhaps stray",
                "invented",
                unsupported(claim),
                None,
                claim,
                holding(cues),
            )


def _is_foreseen(claim: Statement, scene: Scene) -> bool:
    """It is a sign of what was dictated, or another word for a finding that its own sentence names."""
    finding, pairs = claim.findings[0], (scene.findings.chosen.get(one) for one in claim.passage.statements)
    named = (pair.dictated for pair in pairs if pair and pair.is_firm)
    return finding.name in scene.dictation.signs or any(not finding.like.isdisjoint(given.kinds) for given in named)


def _has_support(passage: Passage, findings: Matching) -> bool:
    """It names something that was dictated, or describes something that no other sentence names."""
    pairs = (pair for statement in passage.statements if (pair := findings.chosen.get(statement)))
    return any(
        p.is_firm or (p.dictated not in findings.named and p.dictated.passage not in findings.homes) for p in pairs
    )


def _is_sought(claim: Statement, scene: Scene) -> bool:
    """It stands for a dictated finding that no other sentence has."""
    pair = scene.findings.chosen.get(claim)
    if pair is None or not pair.is_firm:
        return False
    homes = scene.findings.homes.get(pair.dictated.passage, set())
    is_exact = claim.findings[0].name in pair.dictated.kinds or pair.dictated.findings[0] in claim.findings
    is_best = all(other.score <= pair.score for other in scene.findings.about[pair.dictated])
    return (homes <= {claim.passage} and pair.dictated not in scene.conclusion.named) or (is_exact and is_best)

"""Statements that have no firm partner in the other text."""

from collections.abc import Iterator

from overread.tasks.radiology.alignment.attributes import shared
from overread.tasks.radiology.alignment.inventions import unsupported
from overread.tasks.radiology.alignment.likeness import THERE
from overread.tasks.radiology.alignment.matching import Matching
from overread.tasks.radiology.alignment.scene import Scene
from overread.tasks.radiology.alignment.suspicion import Suspicion
from overread.text.lexicon import SIGN
from overread.text.statements import Statement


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


def unpaired(scene: Scene, part: Matching) -> Iterator[Suspicion]:
    for claim in part.claims:
        if not claim.findings or not claim.roles.isdisjoint(("advice", "modifier")) or _has_its_own(claim, part):
            continue
        is_detail = claim.rank == SIGN and claim.passage in part.sure
        if not is_detail and not shared(claim.passage.measures, scene.dictation.measures):
            yield Suspicion("unpaired", "invented", unsupported(claim), None, claim)


def _has_its_own(claim: Statement, part: Matching) -> bool:
    """It names a dictated finding, which no other sentence fits as well."""
    pair = part.chosen.get(claim)
    if pair is None or not pair.is_firm or "history" in pair.dictated.roles:
        return False
    return all(p.score < pair.score for p in part.about[pair.dictated] if p.reported.passage is not claim.passage)

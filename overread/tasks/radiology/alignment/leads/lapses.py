"""A dictated denial that the findings do not repeat, though a right report nearly always does."""

from collections.abc import Iterator

from overread.tasks.radiology.alignment.leads.oppositions import AFFIRMS
from overread.tasks.radiology.alignment.likeness import (
    ELSEWHERE,
    KIN,
    SAME,
    all_roots,
    are_nested,
    nearness,
    own_sites,
    roots,
    whereabouts,
)
from overread.tasks.radiology.alignment.matching import Matching
from overread.tasks.radiology.alignment.scene import Scene
from overread.tasks.radiology.alignment.scope import SOFT, is_repeated, qualifiers_fit
from overread.tasks.radiology.alignment.suspicion import Suspicion, holding
from overread.text.negation import AFFIRMED
from overread.text.statements import NORMAL, Statement

_MOST = 40  # Keeps the cost linear.
_ASIDES = SOFT | {"history", "called normal"}


def lapsed_denials(scene: Scene) -> Iterator[Suspicion]:
    for denial in scene.dictation.denials[:_MOST]:
        if not denial.roles.isdisjoint(("advice", "history", "symptom")):
            continue
        for part in (scene.findings, scene.conclusion):
            against = [claim for claim in part.claims[:_MOST] if _goes_against(claim, denial, part)]
            if against and not is_repeated(denial, part.digest):
                claim = max(against, key=lambda one: len(all_roots(one) & all_roots(denial)))
                is_named = any(finding in claim.findings for finding in denial.findings)
                has_its_qualifiers = denial.attributes.keys() - denial.inherited <= claim.attributes.keys()
                cues = {"it is affirmed by name": is_named, "it has the denial's qualifiers": has_its_qualifiers}
                is_plain = has_its_qualifiers and claim.polarity == AFFIRMED
                rule = "lapsed denial" if is_plain and denial.polarity != NORMAL else "perhaps lapsed"
                yield Suspicion(rule, "negation", AFFIRMS, denial, claim, holding(cues))


def _goes_against(claim: Statement, denial: Statement, part: Matching) -> bool:
    if denial.findings:
        names = claim.kinds | claim.parts
        is_meant = any(finding.name in names for finding in denial.findings)
        is_meant = is_meant and nearness(own_sites(denial), whereabouts(claim)) != ELSEWHERE
    elif denial.polarity == NORMAL:
        is_there = are_nested(whereabouts(claim), [] if "site" in denial.inherited else denial.sites)
        is_meant = is_there and bool(claim.findings) and (not denial.kinds or not denial.kinds.isdisjoint(claim.kinds))
    else:
        is_meant = bool(roots(denial)) and roots(denial) <= all_roots(claim)
    if not is_meant or not claim.roles.isdisjoint(_ASIDES) or not qualifiers_fit(denial, claim, strictly=False):
        return False
    pair = part.chosen.get(claim)
    if pair is None or pair.relation < KIN or "history" in pair.dictated.roles:
        return True
    marks = (denial.attributes.keys() - denial.inherited) | (denial.roles & {"rest"})
    is_marked = bool(marks) and marks <= claim.attributes.keys() | claim.roles
    is_marked = is_marked and not marks <= pair.dictated.attributes.keys() | pair.dictated.roles
    is_outdone = any(p.score > pair.score and p.relation == SAME for p in part.about[pair.dictated])
    return bool(denial.findings) and (is_marked or (is_outdone and denial.findings[0] in claim.findings))

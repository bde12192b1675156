"""A dictated denial or claim that a section does not repeat, where it has the opposite."""

from collections.abc import Iterator

from overread.tasks.radiology.alignment.attributes import LISTING
from overread.tasks.radiology.alignment.conclusions import HARMLESS
from overread.tasks.radiology.alignment.leads.oppositions import AFFIRMS, DENIES
from overread.tasks.radiology.alignment.likeness import (
    DESCRIBES,
    ELSEWHERE,
    KIN,
    SAME,
    all_roots,
    are_nested,
    nearness,
    own_sites,
    relation,
    roots,
    whereabouts,
)
from overread.tasks.radiology.alignment.matching import Matching
from overread.tasks.radiology.alignment.scene import Scene
from overread.tasks.radiology.alignment.scope import ASIDES, SOFT, is_repeated, qualifiers_fit, sides_fit
from overread.tasks.radiology.alignment.suspicion import Suspicion, holding
from overread.text.lexicon import Site
from overread.text.negation import AFFIRMED, NEGATED
from overread.text.statements import NORMAL, Statement

_MOST = 40  # Keeps the cost linear.
_BREAKS = frozenset(("hardware_failure", "implant_rupture", "fracture", "tear", "abnormality"))
_WIDE = frozenset(("lesion", "mass", "nodule", "abnormality", "injury", "collection", "fluid"))


def lapsed_denials(scene: Scene) -> Iterator[Suspicion]:
    for denial in scene.dictation.denials[:_MOST]:
        if not denial.roles.isdisjoint(("advice", "history", "symptom")) or _is_a_rejected_guess(denial):
            continue
        for part in (scene.findings, scene.conclusion):
            against = [claim for claim in part.claims[:_MOST] if _goes_against(claim, denial, part)]
            if against and not is_repeated(denial, part.digest):
                claim = max(against, key=lambda one: len(all_roots(one) & all_roots(denial)))
                is_named = any(finding in claim.findings for finding in denial.findings)
                has_its_qualifiers = denial.attributes.keys() - denial.inherited <= claim.attributes.keys()
                cues = {"it is affirmed by name": is_named, "it has the denial's qualifiers": has_its_qualifiers}
                is_plain = has_its_qualifiers and claim.polarity == AFFIRMED
                rule = (
                    "lapsed denial"
                    if is_plain and (denial.polarity != NORMAL or not denial.sites)
                    else "perhaps lapsed"
                )
                yield Suspicion(rule, "negation", AFFIRMS, denial, claim, holding(cues))


def _is_a_rejected_guess(denial: Statement) -> bool:
    """“Likely a metastasis, not a cyst” leaves a report free to weigh the cyst."""
    return "inferred" in denial.roles and any(one.is_inference and one.positive for one in denial.passage.statements)


def _goes_against(claim: Statement, denial: Statement, part: Matching) -> bool:
    if denial.findings:
        names = claim.kinds if "incompressibility" in claim.kinds else claim.kinds | claim.parts
        is_meant = any(finding.name in names for finding in denial.findings)
        is_meant = is_meant and nearness(own_sites(denial), whereabouts(claim)) != ELSEWHERE
    elif denial.polarity == NORMAL and not denial.sites:  # "Rods intact"
        devices = (s for s in denial.passage.statements if s.start == denial.start and s.kinds & HARMLESS)
        written = [s for s in claim.passage.statements if not s.kinds.isdisjoint(HARMLESS) and s.start <= claim.start]
        is_alike = any(relation(s, d) >= DESCRIBES for d in devices for s in written)
        is_by_side = bool(written) and "side" in denial.attributes.keys() - denial.inherited  # "R intact"
        is_meant = not claim.kinds.isdisjoint(_BREAKS) and (is_alike or is_by_side)
    elif denial.polarity == NORMAL:
        is_there = are_nested(whereabouts(claim), [] if "site" in denial.inherited else denial.sites)
        is_meant = is_there and bool(claim.findings) and (not denial.kinds or not denial.kinds.isdisjoint(claim.kinds))
    else:
        is_meant = bool(roots(denial)) and roots(denial) <= all_roots(claim)
    if not is_meant or not claim.roles.isdisjoint(ASIDES) or not qualifiers_fit(denial, claim, strictly=False):
        return False
    pair = part.chosen.get(claim)
    if (
        pair is None
        or pair.relation < KIN
        or (pair.is_another and pair.relation < SAME)
        or "history" in pair.dictated.roles
    ):
        return True
    cleared = [site for site in own_sites(denial) if site in own_sites(claim)]
    if cleared and not any(_may_be_at(p.dictated, cleared) for p in part.candidates[claim]):
        return True  # It has spread to the very site that was spared.
    if "rest" in denial.roles and pair.relation == SAME and len(part.about[pair.dictated]) == 1:
        return False  # "No other" leaves the dictated one.
    marks = (denial.attributes.keys() - denial.inherited) | (denial.roles & {"rest"})
    is_marked = bool(marks) and marks <= claim.attributes.keys() | claim.roles
    is_marked = is_marked and not marks <= pair.dictated.attributes.keys() | pair.dictated.roles
    is_outdone = any(p.score > pair.score and p.relation == SAME for p in part.about[pair.dictated])
    return bool(denial.findings) and (is_marked or (is_outdone and denial.findings[0] in claim.findings))


def _may_be_at(given: Statement, sites: list[Site]) -> bool:
    """The right coronary artery is not the circumflex, though that is a coronary artery."""
    there = (*given.sites, *whereabouts(given))
    if "side" in given.attributes.keys() - given.inherited and all("heart" in site.within for site in sites):
        return any(site.name in place.within for site in sites for place in there)
    return are_nested(sites, there)


def lapsed_claims(scene: Scene) -> Iterator[Suspicion]:
    findings = scene.findings
    denials = [d for d in findings.denials[:_MOST] if d.polarity == NEGATED and d.roles.isdisjoint(SOFT | {"lacking"})]
    for given, there in scene.places.items() if denials else ():
        if given.polarity != AFFIRMED or not given.roles.isdisjoint(("advice", "history", "past")):
            continue
        against = [denial for denial in denials if _denies(denial, given, there)]
        if not against or any(_keeps(claim, given, there) for claim in findings.claims[:_MOST]):
            continue
        for denial in [one for one in against if not is_repeated(one, scene.dictation)][:1]:
            is_named = bool(denial.findings) and relation(denial, given) == SAME
            is_concluded = any(_keeps(claim, given, there) for claim in scene.conclusion.claims[:_MOST])
            cues = {"it is denied by name": is_named, "the conclusion keeps it": is_concluded}
            is_plain = is_named and denial.attributes.keys() - denial.inherited <= given.attributes.keys() | LISTING
            rule = "lapsed claim" if is_plain and "narrowing" not in denial.roles - given.roles else "perhaps lost"
            yield Suspicion(rule, "negation", DENIES, given, denial, holding(cues))


def _denies(denial: Statement, given: Statement, there: list[Site]) -> bool:
    if denial.findings:
        is_meant = any(finding.name in given.kinds | given.parts for finding in denial.findings)
        is_meant = is_meant or (relation(denial, given) >= KIN and not given.kinds.isdisjoint(denial.parts))
        is_meant = is_meant and (relation(denial, given) == SAME or denial.findings[0].name not in _WIDE)
    else:
        is_meant = bool(roots(denial)) and roots(denial) <= all_roots(given)
    here = [site for site in denial.sites if site in denial.passage.sites]
    return is_meant and qualifiers_fit(denial, given, strictly=False) and nearness(here, there) != ELSEWHERE


def _keeps(claim: Statement, given: Statement, there: list[Site]) -> bool:
    is_alike = relation(claim, given) >= KIN if given.findings else not roots(given).isdisjoint(all_roots(claim))
    is_there = nearness(own_sites(claim), there) != ELSEWHERE and sides_fit(claim, given)
    return is_alike and is_there and "past" not in claim.roles

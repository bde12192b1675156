"""Whether a denial, or a normal statement, reaches a claim."""

from overread.tasks.radiology.alignment.attributes import KINDS, LISTING, reach
from overread.tasks.radiology.alignment.digest import Digest
from overread.tasks.radiology.alignment.likeness import (
    ELSEWHERE,
    are_nested,
    is_unlisted,
    is_wide,
    narrowest,
    nearness,
    own_sites,
    roots,
    touching,
    whereabouts,
)
from overread.text.lexicon import SIGN, SIGNIFICANT, Site
from overread.text.statements import NORMAL, Passage, Statement

SOFT = frozenset(("advice", "caveat", "past"))
"""Roles that take the force out of a statement."""
ASIDES = SOFT | {"history", "called normal"}
"""Roles of a claim that finds nothing wrong in this exam."""
PARTIAL = frozenset(("rest", "contralateral"))
_MOST_DENIALS = 60  # Keeps the cost linear.


def denies(denial: Statement, claim: Statement, *, strictly: bool) -> bool:
    """`strictly` asks for no doubt, since the text that holds the denial affirms the claim too."""
    is_soft = denial.roles & SOFT - ({"past"} if "lacking" in denial.roles else set())
    if is_soft or not _names(denial, claim, strictly):
        return False
    if "contralateral" in denial.roles or (strictly and "rest" in denial.roles):
        return False
    if "narrowing" in denial.roles and "narrowing" not in claim.roles and strictly:
        return False
    if strictly and not roots(denial) <= roots(claim):
        return False
    return reaches(denial, claim, strictly) and qualifiers_fit(denial, claim, strictly)


def _names(denial: Statement, claim: Statement, strictly: bool) -> bool:
    if denial.polarity == NORMAL:
        if denial.has("nature", "suspicious") and "anything" not in denial.roles:
            return False
        if denial.kinds:
            names = claim.kinds if strictly else claim.kinds.union(*(f.like | f.signs for f in claim.findings))
            return bool(claim.findings) and not denial.kinds.isdisjoint(names)
        return bool(denial.sites) and not (strictly and ("aspect" in denial.roles or denial.unknown))
    if not denial.findings:
        return bool(denial.unknown) and is_unlisted(claim) and bool(roots(denial) & roots(claim))
    own = {finding.name for finding in claim.findings}
    for finding in denial.findings:
        if finding.name in own or (finding.name in claim.kinds and not (strictly and _is_loose(finding.name, claim))):
            return True
        if not strictly and (not own.isdisjoint(finding.kinds) or not own.isdisjoint(finding.like)):
            return True
    return False


def _is_loose(name: str, claim: Statement) -> bool:
    """Radiologists write "no focal lesion" beside a cyst, and "no dilatation" beside an aneurysm's neighbour."""
    return name not in ("fracture", "hemorrhage", "tear", "stenosis", "thrombosis", "hernia", "infarct", "calculus")


def reaches(denial: Statement, claim: Statement, strictly: bool) -> bool:
    """The denial is about the place where the claim is."""
    named = narrowest([site for site in denial.sites if not site.tissue] or denial.sites)
    if (
        not strictly
        and denial.findings
        and set(denial.findings) == set(claim.findings)
        and set(denial.sites) & set(claim.sites)
    ):
        return True
    if not strictly and "site" in denial.inherited and "metastasis" in denial.kinds & claim.kinds:
        return True  # They are never at the site of the tumour that they are named beside.
    there = whereabouts(claim)
    is_the_verdict = denial.passage.section == "conclusion" and claim.rank >= SIGNIFICANT and not strictly
    if (
        is_the_verdict
        and any(finding.name in claim.kinds and finding.rank > SIGN for finding in denial.findings)
        and any(a.within & b.within for a in named for b in there)
    ):
        return True  # "No thrombosis of the arm", and no word of the one in its axillary vein
    if denial.polarity == NORMAL:
        if not named and not strictly:
            is_same = "side" in denial.attributes or not set(denial.unknown).isdisjoint(claim.unknown)
            return bool(denial.kinds) and denial.passage.section == "dictation" and is_same
        if not strictly:
            fits = [any(not is_wide(site) and _stands_for(site, place) for site in named) for place in there]
            return any(fits) if claim.sites else bool(fits) and all(fits)
        is_vague = not claim.sites and len(there) > 1
        return "site" not in denial.inherited and not is_vague and any(not is_wide(s) and s in there for s in named)
    if not named:
        implied = [site for finding in denial.findings for site in finding.at]
        if implied and there and not touching(implied, there):
            return False
        before = denial.passage.previous
        if strictly and not implied and before is not None and before.sites and not touching(before.sites, there):
            return False
        return not strictly or bool(implied) or claim.rank > SIGN
    if (
        any(site.tissue for site in denial.sites)
        and there
        and not touching([s for s in denial.sites if s.tissue], there)
    ):
        return False  # "No bone lesion"
    if not there:
        return not strictly and not any(map(is_wide, named))
    if strictly and set(denial.findings).isdisjoint(claim.findings):
        return all(site in there for site in named)  # "Brain: no hemorrhage" leaves the subdural space open.
    if strictly:
        return all(any(site.name in place.within for place in there) for site in named)
    return touching(named, there)


def qualifiers_fit(denial: Statement, claim: Statement, strictly: bool) -> bool:
    """“No left effusion” leaves a right one alone, and “no acute fracture” an old one."""
    attributes = dict(denial.attributes)
    before = denial.passage.previous
    if before is not None and not denial.sites and before.section != "dictation":
        attributes = {axis: before.attributes[axis] for axis in LISTING & before.attributes.keys()} | attributes
    for axis, values in attributes.items():
        given = claim.attributes.get(axis)
        if given is None:
            is_one_side = axis == "side" and len(values) == 1 and denial.passage.section != "dictation"
            is_binding = axis not in denial.inherited or (axis in LISTING and denial.passage.section != "dictation")
            if is_one_side or (strictly and is_binding):
                return False
        elif values.isdisjoint(given if axis in KINDS else reach(axis, given)):
            return False
    return True


def _stands_for(site: Site, place: Site) -> bool:
    """It holds the place; or it is the place's tendon or joint, which a dictation calls by the one name."""
    return site.name in place.within or (
        place.name in site.parents and site.name in (f"{place.name}_tendon", f"{place.name}_joint")
    )


def misses_vessels(denial: Statement, claim: Statement) -> bool:
    """“Lungs clear” says nothing of a clot in their arteries."""
    is_of_an_organ = denial.polarity == NORMAL and not denial.kinds and not any(site.tissues for site in denial.sites)
    return is_of_an_organ and not claim.kinds.isdisjoint(("embolism", "thrombosis"))


def sides_fit(one: Statement, other: Statement) -> bool:
    """No side or level sets the two apart."""
    both = LISTING & one.attributes.keys() & other.attributes.keys()
    return all(not one.attributes[axis].isdisjoint(reach(axis, other.attributes[axis])) for axis in both)


def is_repeated(denial: Statement, text: Digest) -> bool:
    """Another text denies the same, or calls the site normal, in a sentence that finds nothing wrong there."""
    denied, here = {finding.name for finding in denial.findings} or denial.kinds, own_sites(denial)
    for other in text.denials[:_MOST_DENIALS]:
        if other.kinds:
            is_alike = not denied.isdisjoint(other.kinds) or any(f.name in denial.kinds for f in other.findings)
            is_alike = is_alike and nearness(here, own_sites(other)) != ELSEWHERE
        elif other.polarity == NORMAL:
            is_alike = are_nested(here, other.sites) and not any(s.positive for s in other.passage.statements)
            is_alike = is_alike or (_is_of_a_device(denial) and _is_of_a_device(other))
        else:
            is_alike = not roots(denial).isdisjoint(roots(other))
        if is_alike and sides_fit(denial, other):
            return True
    return False


def is_of_the_heart(passage: Passage) -> bool:
    """Its side may then be a chamber's, and no side of the body."""
    return any("heart" in site.within for site in passage.sites)


def _is_of_a_device(normal: Statement) -> bool:
    """“Intact implant”."""
    return any(one.start == normal.start and "device" in one.kinds for one in normal.passage.statements)

"""What in the dictation a claim may lean on, where it names no dictated finding."""

from math import inf

from overread.tasks.radiology.alignment.attributes import shared
from overread.tasks.radiology.alignment.likeness import (
    DESCRIBES,
    THERE,
    VAGUE,
    are_nested,
    is_a_thing,
    nearness,
    relation,
    whereabouts,
)
from overread.tasks.radiology.alignment.matching import Matching
from overread.tasks.radiology.alignment.omissions import is_required
from overread.tasks.radiology.alignment.pairs import Pair
from overread.tasks.radiology.alignment.scene import Scene
from overread.text.lexicon import INCIDENTAL, SIGN, URGENT, Site
from overread.text.negation import UNCERTAIN
from overread.text.statements import Passage, Statement

Places = dict[Statement, list[Site]]
"""Each dictated claim, with where it is."""


def anchors_of(dictated: Places, claim: Statement, matching: Matching) -> list[Statement]:
    """The dictated findings that the sentence is about; for one that names no site, the sentence before too."""
    passage = claim.passage
    follows_on = passage.previous is not None and all(site.tissue and site.name != "bone" for site in passage.sites)
    for one in (passage, passage.previous) if follows_on else (passage,):
        pairs = [pair for s in (one.statements if one else ()) if (pair := matching.chosen.get(s))]
        pairs = [p for p in pairs if p.relation > VAGUE and not (is_a_thing(claim) and _is_second_hand(p, matching))]
        if is_a_thing(claim) and not claim.is_inference:  # A bare measurement supports no disease beside it.
            pairs = [
                p
                for p in pairs
                if p.dictated.findings or p.dictated.unknown or not p.dictated.measures or p.reported.findings
            ]
        if pairs and (one is passage or not is_a_thing(claim) or claim.is_inference):
            return [pair.dictated for pair in pairs]
    sizes = [measure for measure in passage.measures if measure.kind == "length" or not is_grave(claim)]
    level = passage.attributes.get("level")
    return [
        given
        for given in dictated
        if given not in matching.named
        and (
            shared(sizes, given.measures)
            or (given not in matching.covered and level and level == given.attributes.get("level"))
        )
    ]


def describes_another(dictated: Places, claim: Statement, matching: Matching) -> bool:
    """A dictated finding at that site is nowhere else in the section, so this is it, in other words."""
    sites = whereabouts(claim)
    there = [given for given, at in dictated.items() if is_required(given) and nearness(sites, at) == THERE]
    if there and claim.polarity == UNCERTAIN:
        return True
    unnamed = [given for given in there if given not in matching.named]
    if unnamed and (
        claim.is_inference or (claim.rank == SIGN and any(are_nested(dictated[g], sites) for g in unnamed))
    ):
        return True
    side = claim.attributes.get("side")
    there = [given for given in there if not side or not side.isdisjoint(given.attributes.get("side", side))]
    is_open = any(is_a_thing(given) and given not in matching.covered for given in there)
    is_named = claim.rank > SIGN and bool(claim.findings[0].at) and "described" not in claim.roles
    return (
        is_open
        and not is_grave(claim)
        and not claim.measures
        and not (is_named and not is_related(dictated, claim, DESCRIBES))
    )


def is_a_sign_of_the_unnamed(dictated: Places, claim: Statement, matching: Matching) -> bool:
    """A dictated disease of that organ, which the section does not name, has this among its signs."""
    organs = {organ for site in whereabouts(claim) for organ in _wholes(site)}
    return (
        claim.rank <= INCIDENTAL
        and not claim.measures
        and "level" not in claim.attributes
        and any(
            is_required(given)
            and given not in matching.named
            and any(_wholes(site) & organs for site in at)
            and any(not claim.kinds.isdisjoint(finding.signs) for finding in given.findings)
            for given, at in dictated.items()
        )
    )


def is_related(dictated: Places, claim: Statement, least: int) -> bool:
    return any(relation(claim, given) >= least for given in dictated if "history" not in given.roles)


def is_grave(claim: Statement) -> bool:
    return claim.rank == URGENT or "mass" in claim.kinds


def _is_second_hand(pair: Pair, matching: Matching) -> bool:
    """Another sentence has that dictated finding by its own name, and this one only by a kindred name."""
    others = (p for p in matching.about[pair.dictated] if not p.conflicts)
    is_outdone = any(p.relation > pair.relation and p.reported.passage is not pair.reported.passage for p in others)
    homes = matching.homes.get(pair.dictated.passage, set())
    is_outdone = is_outdone or ("modifier" in pair.reported.roles and len(homes) > (pair.reported.passage in homes))
    return matching.is_loose(pair) or (is_outdone and pair.nearness != THERE and not pair.shares_a_value)


def _wholes(site: Site) -> set[str]:
    """The organ or the joint that it is a part of."""
    return {*site.organs, *(name for name in site.within if name.endswith("_joint"))}


def is_implied(claim: Statement | Passage | None, scene: Scene) -> bool:
    """It gives as history what the exam was asked for, or calls enlarged an organ whose dictated size is."""
    if not isinstance(claim, Statement):
        return False
    if "history" in claim.roles and not scene.exam.stems.isdisjoint(claim.term[:1]):
        return True
    organs = whereabouts(claim) if "enlargement" in claim.kinds else []
    sizes = (
        (site, size) for given in scene.places for site in given.sites if site in organs for size in given.measures
    )
    return any(max(size.values) >= site.largest.get(size.kind, inf) for site, size in sizes)

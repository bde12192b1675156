"""Which dictated statements a section carries, once its claims are paired."""

from overread.tasks.radiology.alignment.likeness import (
    ELSEWHERE,
    KIN,
    LIKE,
    SAME,
    THERE,
    VAGUE,
    are_nested,
    is_unlisted,
    own_sites,
)
from overread.tasks.radiology.alignment.matching import Matching
from overread.tasks.radiology.alignment.pairs import Pair
from overread.text.lexicon import INCIDENTAL, SIGN

_MOST_MENTIONS = 20  # Keeps the cost linear, where a report says one thing a thousand times.


def cover(matching: Matching) -> None:
    matching.covered = {
        pair.dictated
        for pair in matching.chosen.values()
        if (pair.relation > VAGUE or _is_bare(pair)) and not _is_borrowed(pair, matching)
    }
    matching.about = {}
    for pair in matching.chosen.values():
        if len(pairs := matching.about.setdefault(pair.dictated, [])) < _MOST_MENTIONS:
            pairs.append(pair)
    for claim, pairs in matching.candidates.items():
        own = matching.chosen.get(claim)
        matching.described.update(pair.dictated for pair in pairs if pair.nearness == THERE and not pair.is_another)
        matching.covered.update(
            pair.dictated for pair in pairs if _also_covers(pair, own) and not _is_borrowed(pair, matching)
        )


def _is_bare(pair: Pair) -> bool:
    is_empty = not pair.reported.findings and pair.reported.passage.section == "conclusion" and pair.relation == VAGUE
    return (is_unlisted(pair.dictated) or is_unlisted(pair.reported)) and not is_empty


def _also_covers(pair: Pair, own: Pair | None) -> bool:
    """One phrase can carry several dictated ones: "bilateral effusions", or a diagnosis and its signs."""
    if pair.is_another or "measure" in pair.conflicts or pair.nearness == ELSEWHERE:
        return False
    if pair.is_doubtful and own is not None and pair.dictated.passage is not own.dictated.passage:
        return False
    if own is None or pair.relation == VAGUE:
        return _is_bare(pair) and (own is None or pair.dictated.passage is own.dictated.passage)
    if pair.dictated.passage is own.dictated.passage:
        is_lesser = (
            pair.dictated.rank <= INCIDENTAL or "inferred" in pair.dictated.roles or "modifier" in pair.dictated.roles
        )
        return (
            is_lesser
            or pair.relation >= LIKE
            or not own.is_firm
            or pair.dictated is pair.dictated.passage.statements[0]
        )
    if pair.reported.passage.section == "findings" and (not _has_its_address(pair) or _is_next_door(pair, own)):
        return False
    if pair.dictated.rank == SIGN:
        stands_alone = len(pair.dictated.passage.statements) == 1 and bool(pair.dictated.sites)
        if stands_alone and own.is_firm and pair.relation < LIKE and not is_unlisted(pair.dictated):
            return False  # Cord edema may go with compression, but was dictated for itself.
        return pair.nearness == THERE or pair.relation >= KIN or pair.score >= own.score - 0.5
    if own.relation < KIN or pair.reported.rank == SIGN:
        return not pair.dictated.measures and pair.score >= own.score - 0.5  # A description may serve two findings.
    is_wider = pair.relation == KIN and ("modifier" in pair.reported.roles or own.relation == SAME)
    return pair.relation >= KIN and pair.score >= own.score - 2 and not is_wider


def _is_next_door(pair: Pair, own: Pair) -> bool:
    """A fracture of the radius does not stand for that of the ulnar styloid too."""
    given = pair.dictated
    if not (own.relation == pair.relation == SAME) or given.rank == SIGN:
        return False
    sites = own_sites(given)
    named = [site for site in (*pair.reported.passage.sites, *pair.reported.sites) if not site.tissue]
    return bool(sites and own.dictated.sites and pair.reported.sites) and not are_nested(sites, named)


def _has_its_address(pair: Pair) -> bool:
    given, written = pair.dictated, pair.reported.passage.attributes
    return all(
        axis in written for axis in ("level", "segment") if axis in given.attributes and axis not in given.inherited
    )


def _is_borrowed(pair: Pair, matching: Matching) -> bool:
    """A sign in a sentence about one dictated finding does not also stand for another disease."""
    passage, given = pair.reported.passage, pair.dictated
    is_taken = passage in matching.sure and passage not in matching.homes.get(given.passage, ())
    is_slight = pair.relation < KIN and pair.nearness != THERE and not pair.shares_a_value
    return is_taken and is_slight and given.rank > SIGN and given is given.passage.statements[0]

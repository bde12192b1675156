"""What the report says differently of a dictated finding, and the details that it drops."""

from collections.abc import Iterator
from dataclasses import replace

from overread.tasks.radiology.alignment.attributes import IDENTITY, KINDS, LISTING, reach, spell, value_on
from overread.tasks.radiology.alignment.likeness import (
    AROUND,
    DESCRIBES,
    ELSEWHERE,
    KIN,
    LIKE,
    SAME,
    THERE,
    are_of_a_sort,
    are_rivals,
    is_a_thing,
    is_wide,
    narrowest,
    nearness,
    relation,
    touching,
    whereabouts,
)
from overread.tasks.radiology.alignment.matching import Matching
from overread.tasks.radiology.alignment.pairs import Pair
from overread.tasks.radiology.alignment.suspicion import Suspicion, axis_cue
from overread.tasks.radiology.alignment.weighing.form import is_plain
from overread.text.lexicon import INCIDENTAL, SIGN, SIGNIFICANT
from overread.text.statements import NORMAL, Statement
from overread.text.vocabulary import Values

_MOST_DENIALS = 200


def changed(matching: Matching, findings: Matching) -> Iterator[Suspicion]:
    for claim, pair in matching.chosen.items():
        if "advice" in claim.roles and not claim.findings:
            continue
        if matching is findings and _is_a_second(pair, findings):
            yield Suspicion(
                "second finding", "invented", f"nothing dictated supports “{claim.text}”", pair.dictated, claim
            )
        for axis in dict.fromkeys((*pair.conflicts, *_widened(pair, matching, findings))):
            conflict = change(axis, pair) if axis in pair.conflicts else replace(change(axis, pair), rule="widened")
            if _is_an_echo(axis, pair, matching) or (axis == "site" and _keeps_its_site(pair)):
                continue
            if axis != "site" or (not _is_also_in_place(pair, findings) and _is_another_site(pair, findings)):
                yield replace(conflict, rule="plainly changed") if _is_plain(axis, pair, matching) else conflict
            elif pair.dictated.sites and not pair.shares_a_value and not _is_also_in_place(pair, findings):
                yield replace(conflict, rule="unsure of site")


def _is_plain(axis: str, pair: Pair, matching: Matching) -> bool:
    """Two plain statements name one finding, which nothing else in either text could be."""
    claim, given = pair.reported, pair.dictated
    is_alone = not any(p.relation >= KIN and p is not pair for p in matching.candidates[claim])
    is_own = axis in pair.conflicts and axis not in claim.inherited | given.inherited and given not in matching.named
    is_one = claim.findings[:1] == given.findings[:1] and is_plain(claim) and is_plain(given)
    return is_one and is_alone and is_own and KINDS.get(axis) in IDENTITY and given.rank > SIGN


def _is_another_site(pair: Pair, findings: Matching) -> bool:
    """The two sites are of a sort, or far apart, or the report goes on to call the dictated one normal."""
    here, there = whereabouts(pair.reported), whereabouts(pair.dictated)
    if any(
        site.name in (place.name, f"{place.name}_tendon")
        for place in there
        for denial in findings.denials[:_MOST_DENIALS]
        for site in denial.sites
        if not denial.kinds
    ):
        return True
    if (
        any(
            p.is_firm and not p.conflicts and p.nearness == THERE and p.reported.passage is not pair.reported.passage
            for p in findings.about.get(pair.dictated, ())
        )
        and pair.reported.passage.section == "findings"
        and pair.reported.rank > SIGN
        and "site" not in pair.reported.inherited
    ):
        return True  # The dictated one has a sentence of its own.
    if not pair.dictated.sites and pair.relation < KIN:
        return False
    tissues = [frozenset().union(*(site.tissues for site in one.sites)) for one in (pair.reported, pair.dictated)]
    return bool(tissues[0] & tissues[1]) or any(
        are_of_a_sort(one, other) or one.within.isdisjoint(other.within) for one in here for other in there
    )


def _is_also_in_place(pair: Pair, findings: Matching) -> bool:
    """The findings have it at the dictated site, in a sentence that names this site too; or the likeness is slight."""
    if "modifier" in pair.reported.roles or (
        pair.relation < LIKE and not pair.shares_a_value and not is_a_thing(pair.reported)
    ):
        return True
    others = [p for p in findings.about.get(pair.dictated, ()) if not p.conflicts and not p.is_doubtful]
    placed = [p for p in others if p.nearness == THERE and (not pair.dictated.sites or _keeps_every_site(p))]
    if not is_a_thing(pair.reported) or not pair.dictated.sites or not pair.reported.sites:
        return bool(placed)
    return any(touching(whereabouts(pair.reported), other.reported.passage.sites) for other in placed)


def _keeps_every_site(pair: Pair) -> bool:
    given = narrowest([site for site in pair.dictated.sites if not site.tissue])
    named = [*pair.reported.passage.sites, *whereabouts(pair.reported)]
    return not any(
        are_rivals(new, gone)
        for gone in given
        if not touching([gone], named)
        for new in named
        if are_of_a_sort(new, gone) and not touching([new], given)
    )


def change(axis: str, pair: Pair) -> Suspicion:
    said, given = pair.reported, pair.dictated
    if axis == "measure":
        was, now = (", ".join(measure.text for measure in one.measures) for one in (given, said))
    elif axis == "site":
        was, now = (", ".join(s.name.replace("_", " ") for s in whereabouts(one)) for one in (given, said))
    else:
        was, now = spell(axis, value_on(given.attributes, axis)), spell(axis, said.attributes[axis])
    scale = "" if axis in KINDS and axis not in ("segment", "station", "clock", "ordinal") else f"{axis} "
    problem = f"{scale}{was} became {now}"
    return Suspicion(
        "changed",
        KINDS.get(axis, "category"),
        problem,
        given,
        said,
        (axis_cue(axis),),
        (_proof(given, axis), _proof(said, axis)),
        axis,
    )


def _proof(statement: Statement, axis: str) -> str:
    """Its sentence, and the next too where that is the one that gives the value: "Mass, 15 mm. BI-RADS 4"."""
    passage = statement.passage
    later = passage.sequel
    if later is not None and (later.measures if axis == "measure" else axis in later.attributes):
        source = passage.sentence.source
        start = source.find(passage.text)
        return source[start : source.find(later.text, start + len(passage.text)) + len(later.text)]
    return passage.text


def _widened(pair: Pair, matching: Matching, findings: Matching) -> Iterator[str]:
    """The axes on which the report adds to what was dictated: "bilateral" for "right"."""
    claim, given = pair.reported, pair.dictated
    if not claim.roles.isdisjoint(("modifier", "called normal")) or pair.nearness == ELSEWHERE:
        return
    is_alike = pair.relation >= LIKE or claim.rank > SIGN == given.rank
    axes = LISTING if is_alike else {"level"} if pair.nearness == THERE else set()
    for axis in sorted(axes & claim.attributes.keys() & given.attributes.keys() - claim.inherited - {*pair.conflicts}):
        if axis in given.inherited and (axis != "side" or axis in given.passage.attributes or "both" in claim.roles):
            continue
        if "largest" in given.roles or (axis == "side" and axis in given.inherited and "dominant" in claim.attributes):
            continue  # "Cysts, the largest on the left" may be on both sides.
        least = KIN if pair.relation >= KIN and axis == "side" else 0
        others = [
            p
            for p in matching.candidates[claim]
            if p.nearness != ELSEWHERE and (p.relation >= least or not p.dictated.findings)
        ]
        allowed = frozenset().union(*(other.dictated.passage.attributes.get(axis, ()) for other in others))
        if axis == "side" and claim.passage.section == "conclusion":  # Its findings answer for a side that they add.
            alike = (one for one in findings.claims[:_MOST_DENIALS] if _may_be_summed_up(one, claim))
            allowed = allowed.union(*(one.attributes.get(axis, ()) for one in alike))
        if claim.attributes[axis] - reach(axis, allowed | given.attributes[axis]):
            yield axis


def _may_be_summed_up(one: Statement, summary: Statement) -> bool:
    is_alike = relation(one, summary) >= DESCRIBES or (not one.findings and bool(one.measures))
    is_there = nearness(whereabouts(one), whereabouts(summary)) != ELSEWHERE
    return is_alike and is_there and "called normal" not in one.roles


def narrowed(findings: Matching, conclusion: Matching, exam_sides: Values) -> Iterator[Suspicion]:
    """A dictated side or level that the report has nowhere, or has only a part of: "right" for "bilateral"."""
    about: dict[Statement, list[Statement]] = {}
    for matching in (findings, conclusion):
        for claim, pairs in matching.candidates.items():
            for pair in pairs:
                if pair.nearness != ELSEWHERE and (not pair.is_another or matching.chosen.get(claim) is pair):
                    about.setdefault(pair.dictated, []).append(claim)
    unread = [claim for claim in findings.claims if not claim.findings]
    normals = [one for one in findings.denials[:_MOST_DENIALS] if one.polarity == NORMAL]
    moved = {pair.dictated for pair in findings.chosen.values() if "site" in pair.conflicts}
    for given, claims in about.items():
        for axis in ("side", "level", "ordinal"):
            wanted = given.attributes.get(axis)
            if not wanted or axis in given.inherited or given.roles & {"modifier", "history"} or not given.findings:
                continue
            if axis == "side" and wanted == exam_sides and len(wanted) == 1:
                continue  # The title has it.
            if axis == "side" and "device" in given.kinds and wanted <= {*given.term}:
                continue  # It is part of a name: "left ventricular assist device".
            stated = _stated(axis, claims)
            anywhere = frozenset().union(*(p.attributes.get(axis, ()) for p in findings.passages + conclusion.passages))
            if (
                not stated
                and axis != "ordinal"
                and given not in moved
                and not _is_understood(axis, given, claims, unread + normals * (given.rank <= INCIDENTAL))
                and (axis == "side" or wanted.isdisjoint(anywhere))
            ):
                problem = f"{spell(axis, wanted)} is left out"
                yield Suspicion("dropped", "dropped", problem, given, claims[0])
            elif (stated := _firmly_stated(axis, given, findings)) & wanted and wanted - reach(axis, stated):
                problem = f"{spell(axis, wanted)} became {spell(axis, stated)}"
                yield Suspicion("narrowed", KINDS[axis], problem, given, claims[0])


def _is_understood(axis: str, given: Statement, claims: list[Statement], others: list[Statement]) -> bool:
    """A plural says "bilateral", "on the same side" says which, and a quadrant's side goes with its organ."""
    if axis == "side" and any(given.attributes[axis] <= s.passage.attributes.get(axis, frozenset()) for s in others):
        return True
    refers_back = any(s.roles & {"same", "contralateral"} for claim in claims for s in claim.passage.statements)
    return refers_back or (axis == "side" and (len(given.attributes[axis]) > 1 or "same" in given.roles))


def _stated(axis: str, claims: list[Statement]) -> Values:
    passages = [p for claim in claims for p in (claim.passage, claim.passage.previous) if p is not None]
    own = frozenset().union(*(claim.passage.attributes.get(axis, ()) for claim in claims))
    return own or frozenset().union(*(passage.attributes.get(axis, ()) for passage in passages))


def _firmly_stated(axis: str, given: Statement, findings: Matching) -> Values:
    """The values in the findings' sentences about it. None if one of them leaves the matter open."""
    pairs = [pair for pairs in findings.candidates.values() for pair in pairs if pair.dictated is given]
    about = [pair.reported for pair in pairs if pair.is_firm or findings.chosen.get(pair.reported) is pair]
    if "dominant" in given.attributes or any(
        axis not in claim.passage.attributes or claim.roles & {"same", "contralateral", "called normal", "dominant"}
        for claim in about
    ):
        return frozenset()
    return frozenset().union(*(claim.passage.attributes[axis] for claim in about))


def _is_an_echo(axis: str, pair: Pair, matching: Matching) -> bool:
    """The same words were also read, rightly, at another place; and this place is a neighbouring finding's."""
    claim = pair.reported
    others = [
        p for s in claim.passage.statements if s is not claim and (p := matching.chosen.get(s)) and not p.conflicts
    ]
    if axis not in LISTING or not any(p.reported.start == claim.start and p.dictated is pair.dictated for p in others):
        return False
    theirs = (p.dictated.attributes.get(axis, ()) for p in others if p.is_firm and p.reported.start != claim.start)
    return claim.attributes[axis] <= pair.dictated.attributes.get(axis, frozenset()).union(*theirs)


def _is_a_second(pair: Pair, findings: Matching) -> bool:
    """The dictated fracture has its own sentence, and this one is in a neighbouring part."""
    claim, given = pair.reported, pair.dictated
    if pair.nearness != AROUND or pair.relation != SAME or pair.conflicts or claim.rank < SIGNIFICANT:
        return False
    is_named = all(s.sites and "site" not in s.inherited and not any(map(is_wide, s.sites)) for s in (claim, given))
    is_placed = any(p.nearness == THERE and p.reported.passage is not claim.passage for p in findings.about[given])
    return is_named and is_placed and not touching(claim.sites, given.passage.sites)


def _keeps_its_site(pair: Pair) -> bool:
    """It says more of where, and takes nothing away. A site that was dictated in words must be there in words."""
    named = [site for site in pair.dictated.sites if not site.tissue]
    is_kept = not named or not set(named).isdisjoint(pair.reported.sites)
    return is_kept and set(whereabouts(pair.dictated)) <= set(whereabouts(pair.reported))

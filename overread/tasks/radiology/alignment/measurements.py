"""Measurements that the report changes, exchanges, adds or drops."""

from collections.abc import Iterator
from itertools import combinations

from overread.tasks.radiology.alignment.attributes import LISTING, agrees, reach, shared, spell
from overread.tasks.radiology.alignment.likeness import DESCRIBES, THERE, nearness, relation, whereabouts
from overread.tasks.radiology.alignment.matching import Matching
from overread.tasks.radiology.alignment.suspicion import Suspicion, holding
from overread.text.labels import likeness
from overread.text.numerals import Measure
from overread.text.statements import Passage

_MOST_COMPARED = 40
_SLACK, _CONVINCING = 0.25, 0.6


def measurements(dictation: list[Passage], findings: Matching, conclusion: Matching) -> Iterator[Suspicion]:
    given = [measure for passage in dictation for measure in passage.measures]
    report = findings.passages + conclusion.passages
    in_body = [measure for passage in findings.passages for measure in passage.measures]
    gone = [(m, p) for p in dictation for m in p.measures if not all(agrees(v, m.kind, in_body) for v in m.values)]
    replaced = set()
    for passage in report:
        for measure in passage.measures:
            if all(agrees(value, measure.kind, given) for value in measure.values):
                continue
            owners = [s for s in passage.statements if any(measure is own for own in s.measures)]
            if any("advice" in owner.roles for owner in owners):
                continue
            alike = [(m, p) for m, p in gone if m.kind == measure.kind or "number" in (m.kind, measure.kind)]
            chosen = (findings.chosen.get(s) or conclusion.chosen.get(s) for s in passage.statements)
            sources = [pair.dictated.passage for pair in chosen if pair]
            alike = [
                (m, p)
                for m, p in alike
                if p in sources
                or "number" not in (m.kind, measure.kind)
                or m.label.keys() & measure.label.keys()
                or m.kind == measure.kind
            ]
            if alike:
                was, source = next((item for item in alike if item[1] in sources), alike[0])
                replaced.add(id(was))
                yield Suspicion("new size", "measurement", f"{was.text} became {measure.text}", source, passage)
            elif measure.kind != "number" and any(owner.positive for owner in owners):
                yield Suspicion("added size", "measurement", f"{measure.text} was not dictated", reported=passage)
    anywhere = [measure for passage in report for measure in passage.measures]
    for measure, source in gone:
        if (
            id(measure) not in replaced
            and _is_required(measure, source)
            and not any(agrees(v, measure.kind, anywhere) for v in measure.values)
        ):
            yield Suspicion("dropped", "dropped", f"{measure.text} is left out", source)
    yield from _exchanged(dictation, findings)
    yield from _moved(dictation, findings)
    yield from _turned_in_time(dictation, findings.passages)


def _is_required(measure: Measure, source: Passage) -> bool:
    """A laboratory value in the history is not, nor is the size at an earlier exam."""
    is_aside = any(not statement.roles.isdisjoint(("symptom", "advice", "history")) for statement in source.statements)
    return not measure.prior and not (
        (is_aside and measure.kind in ("number", "weeks"))
        or (measure.kind == "number" and measure.values[0].is_integer())
    )


def _exchanged(dictation: list[Passage], findings: Matching) -> Iterator[Suspicion]:
    """Two dictated measurements, each of which now stands where the other belongs."""
    said = [(measure, passage) for passage in findings.passages for measure in _own(passage)][:_MOST_COMPARED]
    found = []
    for source in dictation:
        for given in _own(source)[:_MOST_COMPARED]:
            same = [
                (place, measure, passage)
                for place, (measure, passage) in enumerate(said)
                if len(measure.values) == len(given.values)
                and all(agrees(v, measure.kind, [given]) for v in measure.values)
            ]
            if same:
                found.append((given, source, *max(same, key=lambda item: likeness(given, item[1]))))
    for first, second in combinations(found[:_MOST_COMPARED], 2):
        (one, source, place, one_now, passage), (other, other_source, other_place, other_now, other_passage) = (
            first,
            second,
        )
        if one_now.kind == other_now.kind and one_now.values != other_now.values:
            was, other_was = _address(one, source), _address(other, other_source)
            now, other_now_at = _address(one_now, passage), _address(other_now, other_passage)
            gains = (
                likeness(other, one_now) - likeness(one, one_now) + len(other_was & now) - len(was & now),
                likeness(one, other_now)
                - likeness(other, other_now)
                + len(was & other_now_at)
                - len(other_was & other_now_at),
            )
            owners = _kinship(other, other_source, one_now, passage) - _kinship(one, source, one_now, passage)
            others = _kinship(one, source, other_now, other_passage) - _kinship(
                other, other_source, other_now, other_passage
            )
            cues = {
                **{f"owners gain over {step}": owners + others > step for step in (-2, -1, 0, 2, 4)},
                "both owners gain": min(owners, others) > 0,
                "order turned": other_place < place,
                "one source": source is other_source,
                "one sentence": passage is other_passage,
                "an earlier size": one.prior or other.prior,
                **{f"gain over {step}": sum(gains) > step for step in (0, 0.3, 1, 2, 4)},
                **{f"least gain over {step}": min(gains) > step for step in (-0.5, 0, 0.3, 1)},
            }
            is_plain = min(gains) > -_SLACK and sum(gains) > _CONVINCING
            if is_plain or owners + others > 1 or sum(gains) > (-_SLACK if other_place < place else 0):
                rule = "exchanged sizes" if is_plain else "perhaps exchanged"
                problem = f"{one.text} and {other.text} changed places"
                yield Suspicion(rule, "measurement", problem, source, passage, holding(cues))


def _kinship(given: Measure, source: Passage, said: Measure, passage: Passage) -> int:
    """How alike the statements are that hold the two."""
    was, now = (
        [s for s in one.statements if "modifier" not in s.roles and any(m is measure for m in s.measures)]
        for one, measure in ((source, given), (passage, said))
    )
    scores = (
        max(relation(new, old) - DESCRIBES, 0)
        + (nearness(whereabouts(new), whereabouts(old)) == THERE)
        + sum(new.attributes[axis] == old.attributes.get(axis) for axis in new.attributes.keys() - new.inherited)
        for old in was
        for new in now
    )
    return max(scores, default=0)


def _address(measure: Measure, passage: Passage) -> set[object]:
    """The side, level and so on of the statement that has no other size."""
    owner = next((s for s in passage.statements if len(s.measures) == 1 and s.measures[0] is measure), None)
    return (
        {(axis, owner.attributes[axis]) for axis in LISTING & owner.attributes.keys() - owner.inherited}
        if owner
        else set()
    )


def _own(passage: Passage) -> list[Measure]:
    """Those that the sentence holds itself. "It measures 3 cm" lends its size to the sentence before."""
    is_apart = any(statement.roles & {"continues", "respectively"} for statement in passage.statements)
    return [] if is_apart else passage.measures


def _moved(dictation: list[Passage], findings: Matching) -> Iterator[Suspicion]:
    """A size that was dictated once names its finding, which must then keep its side and level."""
    sized = [s for passage in dictation for s in passage.statements if s.positive and len(s.measures) == 1]
    for claim in (
        claim
        for claim in findings.claims
        if len(claim.measures) == 1 and claim.roles.isdisjoint(("respectively", "dimension distance"))
    ):
        size = claim.measures[0]
        owners = [
            given for given in sized if given.measures[0].values == size.values and given.measures[0].kind == size.kind
        ]
        for axis in ("side", "level") if owners and size.kind == "length" and not size.prior else ():
            said = claim.attributes.get(axis) if axis not in claim.inherited else None
            given = [owner.attributes.get(axis) if axis not in owner.inherited else None for owner in owners]
            if said and all(values and said.isdisjoint(reach(axis, values)) for values in given):
                was = spell(axis, owners[0].attributes[axis])
                problem = f"the {size.text} finding was {was}, and became {spell(axis, said)}"
                yield Suspicion("moved size", axis, problem, owners[0], claim)


def _turned_in_time(dictation: list[Passage], section: list[Passage]) -> Iterator[Suspicion]:
    """Today's size is given as the earlier one, and the earlier one as today's."""
    for source in (passage for passage in dictation if any(measure.prior for measure in passage.measures)):
        was, now = _by_time(source)
        for passage in section:
            said_was, said_now = _by_time(passage)
            is_turned = shared(said_was, now) and shared(said_now, was)
            if is_turned and not shared(said_was, was) and not shared(said_now, now):
                yield Suspicion(
                    "turned in time", "measurement", f"{now[0].text} and {was[0].text} changed places", source, passage
                )


def _by_time(passage: Passage) -> tuple[list[Measure], list[Measure]]:
    return [m for m in passage.measures if m.prior], [m for m in passage.measures if not m.prior]

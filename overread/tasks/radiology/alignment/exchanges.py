"""Two dictated measurements, each of which now stands where the other belongs."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from overread.tasks.radiology.alignment.attributes import LISTING, agrees
from overread.tasks.radiology.alignment.likeness import DESCRIBES, THERE, nearness, relation, whereabouts
from overread.tasks.radiology.alignment.suspicion import Suspicion, holding
from overread.text.labels import likeness
from overread.text.numerals import Measure
from overread.text.statements import Passage, Statement

_MOST_COMPARED = 40  # Keeps the cost linear.
_SLACK, _CONVINCING = 0.25, 0.6


class _Size(NamedTuple):
    order: int
    measure: Measure
    passage: Passage
    owners: list[Statement]


def exchanged(dictation: list[Passage], findings: list[Passage]) -> Iterator[Suspicion]:
    written, found = _sizes(findings), []
    for given in _sizes(dictation):
        same = [said for said in written if _is_the_same(said.measure, given.measure)]
        if same:
            found.append((given, max(same, key=lambda said: likeness(given.measure, said.measure))))
    for (one, one_now), (other, other_now) in combinations(found, 2):
        times = [size.measure.prior for size in (one, one_now, other, other_now)]
        is_dated_alike = times[0] == times[1] != times[2] == times[3]
        is_comparable = one_now.measure.kind == other_now.measure.kind
        if is_comparable and one_now.measure.values != other_now.measure.values and not is_dated_alike:
            yield from _if_exchanged(one, other, one_now, other_now)


def _if_exchanged(one: _Size, other: _Size, one_now: _Size, other_now: _Size) -> Iterator[Suspicion]:
    """Each gain is how much better a reported size fits the other's place than its own."""
    gains = (_fit(other, one_now) - _fit(one, one_now), _fit(one, other_now) - _fit(other, other_now))
    kinships = (
        _kinship(other, one_now) - _kinship(one, one_now),
        _kinship(one, other_now) - _kinship(other, other_now),
    )
    is_turned = other_now.order < one_now.order
    is_plain = min(gains) > -_SLACK and sum(gains) > _CONVINCING and sum(kinships) >= 0
    if is_plain or sum(kinships) > 1 or sum(gains) > (-_SLACK if is_turned else 0):
        cues = {
            "order turned": is_turned,
            "one source": one.passage is other.passage,
            "one sentence": one_now.passage is other_now.passage,
            "an earlier size": one.measure.prior or other.measure.prior,
            "both owners gain": min(kinships) > 0,
            **{f"owners gain over {step}": sum(kinships) > step for step in (-2, -1, 0, 2, 4)},
            **{f"gain over {step}": sum(gains) > step for step in (0, 0.3, 1, 2, 4)},
            **{f"least gain over {step}": min(gains) > step for step in (-0.5, 0, 0.3, 1)},
        }
        rule = "exchanged sizes" if is_plain else "perhaps exchanged"
        problem = f"{one.measure.text} and {other.measure.text} changed places"
        yield Suspicion(rule, "measurement", problem, one.passage, one_now.passage, holding(cues))


def _sizes(passages: list[Passage]) -> list[_Size]:
    """Those that each sentence holds itself. "It measures 3 cm" lends its size to the sentence before."""
    own = (p for p in passages if not any(s.roles & {"continues", "respectively"} for s in p.statements))
    found = [(measure, passage) for passage in own for measure in passage.measures][:_MOST_COMPARED]
    return [
        _Size(order, measure, passage, [s for s in passage.statements if any(m is measure for m in s.measures)])
        for order, (measure, passage) in enumerate(found)
    ]


def _is_the_same(said: Measure, given: Measure) -> bool:
    return len(said.values) == len(given.values) and all(agrees(value, said.kind, [given]) for value in said.values)


def _fit(given: _Size, said: _Size) -> float:
    """How alike the words around the two are."""
    return likeness(given.measure, said.measure) + len(_address(given) & _address(said))


def _address(size: _Size) -> set[object]:
    """The side, level and so on of the statement that has no other size."""
    alone = [owner for owner in size.owners if len(owner.measures) == 1][:1]
    return {(axis, s.attributes[axis]) for s in alone for axis in LISTING & s.attributes.keys() - s.inherited}


def _kinship(given: _Size, said: _Size) -> int:
    """How alike the statements are that hold the two."""
    scores = (
        max(relation(new, old) - DESCRIBES, 0)
        + (nearness(whereabouts(new), whereabouts(old)) == THERE)
        + sum(new.attributes[axis] == old.attributes.get(axis) for axis in new.attributes.keys() - new.inherited)
        for old in given.owners
        for new in said.owners
        if "modifier" not in old.roles | new.roles
    )
    return max(scores, default=0)

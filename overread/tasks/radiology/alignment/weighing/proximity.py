"""Cues in how near a value's word stands to the finding that it was taken to be said of."""

from collections.abc import Iterator

from overread.tasks.radiology.alignment.weighing.form import at_least
from overread.text.statements import Statement


def of_value(statement: Statement, axis: str) -> Iterator[str]:
    passage, own = statement.passage, statement.attributes.get(axis)
    places = [at for at, values in passage.valued if own and not own.isdisjoint(values.get(axis, ()))]
    if not places:
        return
    distance = _distance(statement, places)
    yield "is next to its value" if distance < 3 else "is apart from its value"
    yield from at_least("words from its value", distance, 5, 9)
    others = (one for one in passage.statements if one.findings and one.term != statement.term)
    yield from ["another finding is nearer to its value"] * any(_distance(one, places) < distance for one in others)
    rivals = [at for at, values in passage.valued if axis in values and at not in places]
    yield from ["another value is nearer to it"] * (bool(rivals) and _distance(statement, rivals) < distance)


def _distance(statement: Statement, places: list[int]) -> int:
    """In tokens, from the words that name it."""
    stems = statement.passage.sentence.stems
    span = range(statement.start, statement.end)
    named = [at for at in span if stems[at] in statement.term] or span
    return min((abs(at - place) for at in named for place in places), default=0)

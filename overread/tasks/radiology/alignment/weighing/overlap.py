"""How much of a statement one sentence has, however that sentence was parsed."""

from collections.abc import Iterator

from overread.tasks.radiology.alignment.digest import Digest, short
from overread.tasks.radiology.alignment.weighing.form import at_least
from overread.text.statements import Passage, Statement

Mark = tuple[str, object]
"""An axis, "finding", "site", "size" or "word", and its value."""
_MOST_SENTENCES = 40  # Keeps the cost linear.
_UNMARKED = frozenset(("stability", "number", "nature", "echo", "fit", "dominant"))


def marks(statement: Statement) -> set[Mark]:
    """What it says in its own words."""
    found: set[Mark] = {("finding", finding.name) for finding in statement.findings[:1]}
    found |= {("word", root) for root in short(statement.unknown)}
    found |= {("size", value) for measure in statement.measures for value in measure.values}
    for start, _, sites in statement.passage.spans:
        if statement.start <= start < statement.end and (own := [site for site in sites if site in statement.sites]):
            found.add(("site", own[0].name))
    for axis in statement.attributes.keys() - statement.inherited - _UNMARKED:
        found |= {(axis, value) for value in statement.attributes[axis]}
    return found


def answers(passage: Passage) -> set[Mark]:
    """The marks that agree with something in the sentence."""
    found: set[Mark] = {("word", root) for root in short(passage.sentence.stems)}
    found |= {("size", value) for measure in passage.measures for value in measure.values}
    sites = passage.sites[:]
    for statement in passage.statements:
        found |= {(axis, value) for axis, values in statement.attributes.items() for value in values}
        sites += statement.location
        for finding in statement.findings if statement.positive else ():
            found |= {("finding", name) for name in finding.kinds | finding.like | finding.signs}
    found |= {(axis, value) for axis, values in passage.attributes.items() for value in values}
    return found | {("site", name) for site in sites for name in (*site.within, *site.near)}


class Overlap:
    def __init__(self) -> None:
        self._answers: dict[Passage, set[Mark]] = {}

    def cues(self, statement: Statement, other: Digest, partner: Passage | None) -> Iterator[str]:
        """What the other text's closest sentence lacks of it. `partner` is the sentence that it was set against."""
        own, passages = marks(statement), (other.affirming if statement.positive else other).passages[:_MOST_SENTENCES]
        if not own or not passages:
            return
        lacks = {passage: own - self._answers_of(passage) for passage in passages}
        best = min(lacks, key=lambda passage: (len(lacks[passage]), passage is not partner))
        nowhere = own.intersection(*lacks.values())
        yield f"closest sentence lacks {min(len(lacks[best]), 3)}"
        yield from at_least("closest sentence has", len(own) - len(lacks[best]), 1, 2, 3, 4)
        yield from (f"closest sentence lacks its {_sort(axis)}" for axis, _ in lacks[best])
        yield from ["closest sentence is another"] * (partner is not None and best is not partner)
        yield from [f"no sentence has its {_sort(axis)}" for axis, _ in nowhere] or ["all of it is somewhere"]

    def _answers_of(self, passage: Passage) -> set[Mark]:
        if passage not in self._answers:
            self._answers[passage] = answers(passage)
        return self._answers[passage]


def _sort(axis: str) -> str:
    return axis if axis in ("finding", "site", "size", "word", "side", "level", "grade") else "qualifier"

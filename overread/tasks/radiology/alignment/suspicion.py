"""What a rule has noticed, before it is weighed."""

from dataclasses import dataclass

from overread.tasks.radiology.alignment.attributes import KINDS
from overread.text.statements import Passage, Statement

Subject = Statement | Passage | None


@dataclass(eq=False, slots=True)
class Suspicion:
    rule: str
    """What noticed it."""
    kind: str
    """The kind of conflict that it would be."""
    problem: str
    dictated: Subject = None
    reported: Subject = None
    cues: tuple[str, ...] = ()
    """What only its rule knows about it."""
    quotes: tuple[str, str] | None = None
    """The dictated and the reported words, where they are not those of the two sentences."""
    axis: str = ""
    """The axis on which the two statements differ."""

    @property
    def source(self) -> Passage | None:
        return _sentence_of(self.dictated)

    @property
    def passage(self) -> Passage | None:
        return _sentence_of(self.reported)

    @property
    def texts(self) -> tuple[str, str]:
        source, passage = self.source, self.passage
        return self.quotes or (source.text if source else "", passage.text if passage else "")


def _sentence_of(subject: Subject) -> Passage | None:
    return subject.passage if isinstance(subject, Statement) else subject


def axis_cue(axis: str) -> str:
    return f"axis: {axis if axis in KINDS else 'class'}"


def holding(cues: dict[str, bool]) -> tuple[str, ...]:
    return tuple(cue for cue, holds in cues.items() if holds)

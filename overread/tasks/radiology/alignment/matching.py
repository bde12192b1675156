"""One section of a report, paired with the dictation."""

from dataclasses import dataclass, field
from functools import cached_property

from overread.tasks.radiology.alignment.digest import Digest
from overread.tasks.radiology.alignment.likeness import (
    KIN,
    all_roots,
)
from overread.tasks.radiology.alignment.pairs import Pair
from overread.text.lexicon import Finding
from overread.text.negation import NEGATED
from overread.text.statements import Passage, Statement


@dataclass
class Matching:
    """One section of a report against the dictation."""

    passages: list[Passage]
    claims: list[Statement]
    """Its affirmed and uncertain statements."""
    denials: list[Statement]
    """Its negated and normal statements."""
    denied: set[Finding] = field(default_factory=set)
    candidates: dict[Statement, list[Pair]] = field(default_factory=dict)
    """For each claim, every dictated statement that it could be about, the likeliest first."""
    chosen: dict[Statement, Pair] = field(default_factory=dict)
    covered: set[Statement] = field(default_factory=set)
    """The dictated statements that the section carries, rightly or wrongly."""
    about: dict[Statement, list[Pair]] = field(default_factory=dict)
    """For a dictated statement, the first few of the chosen pairs that hold it."""
    named: set[Statement] = field(default_factory=set)
    """The dictated statements that it has by name, without conflict."""
    described: set[Statement] = field(default_factory=set)
    """Those that some claim could be a description of."""
    sure: set[Passage] = field(default_factory=set)
    """The sentences that name a dictated finding at its own site."""
    homes: dict[Passage, set[Passage]] = field(default_factory=dict)
    """For a dictated sentence, the sentences that name one of its findings without conflict."""

    @cached_property
    def digest(self) -> Digest:
        return Digest(self.passages)

    @cached_property
    def _places(self) -> dict[Passage, int]:
        return {passage: place for place, passage in enumerate(self.passages)}

    def neighbours(self, passage: Passage) -> tuple[Passage | None, Passage | None]:
        """The sentences before and after it."""
        place = self._places.get(passage, 0)
        return self.passages[place - 1] if place else None, next(iter(self.passages[place + 1 : place + 2]), None)

    def has_words_of(self, given: Statement) -> bool:
        """A sentence affirms something in the words that name it, whatever the reader made of them there."""
        words = {stem[:6] for stem in given.term if len(stem) > 3}
        return bool(words) and any(words <= roots for roots in self._affirmed_roots)

    @cached_property
    def _affirmed_roots(self) -> list[set[str]]:
        affirming = ([s for s in passage.statements if s.polarity != NEGATED] for passage in self.passages)
        return [{root for s in statements for root in all_roots(s)} for statements in affirming if statements]

    def is_loose(self, pair: Pair) -> bool:
        """Only a likeness ties the two, and the dictated sentence has been written out somewhere else."""
        homes = self.homes.get(pair.dictated.passage, ())
        is_at_home = pair.reported.passage in homes
        if pair.relation == KIN and "modifier" in pair.dictated.roles - pair.reported.roles:
            is_elsewhere = len(homes) > is_at_home
        else:
            is_elsewhere = pair.relation < KIN and bool(homes) and not is_at_home
        return is_elsewhere and not pair.shares_a_value and (pair.dictated in self.named or not pair.is_placed)

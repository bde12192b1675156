"""What a text is read into."""

from dataclasses import dataclass, field

from overread.text.lexicon import SIGN, Finding, Site
from overread.text.negation import AFFIRMED, UNCERTAIN
from overread.text.numerals import Measure
from overread.text.tokens import Sentence
from overread.text.vocabulary import Values

NORMAL = "normal"
POSITIVE = (AFFIRMED, UNCERTAIN)


@dataclass(eq=False, slots=True)
class Passage:
    """One sentence, with everything that it names."""

    sentence: Sentence
    section: str
    statements: list["Statement"] = field(default_factory=list)
    sites: list[Site] = field(default_factory=list)
    attributes: dict[str, Values] = field(default_factory=dict)
    measures: list[Measure] = field(default_factory=list)
    spans: list[tuple[int, int, tuple[Site, ...]]] = field(default_factory=list)
    """The tokens that name each site."""
    contrast: list[str] = field(default_factory=list)
    """The words that speak of contrast as given, outside advice."""
    dominant: Values = frozenset()
    """The side on which it finds more."""
    denied: frozenset[int] = frozenset()
    """The tokens that a cue denies."""
    valued: list[tuple[int, dict[str, Values]]] = field(default_factory=list)
    """The first token of each term that gives a side, a grade or the like."""
    previous: "Passage | None" = None
    """The sentence before it on the same line."""
    sequel: "Passage | None" = None
    """The next sentence, where that only adds a size or a category to this one's finding."""

    @property
    def text(self) -> str:
        return self.sentence.quote()


@dataclass(eq=False, slots=True)
class Statement:
    passage: Passage
    start: int
    end: int
    polarity: str
    """Affirmed, uncertain, negated or normal."""
    findings: tuple[Finding, ...] = ()
    """The senses of one term. Empty where the statement is normal, gives only a value, or is in unknown words."""
    term: list[str] = field(default_factory=list)
    """The stems that name the finding."""
    parts: set[str] = field(default_factory=set)
    """The findings that those words name one by one: necrosis, in "necrotizing pancreatitis"."""
    kinds: frozenset[str] = frozenset()
    """The findings and all that they are kinds of. For a normal statement, what it denies; empty for everything."""
    rank: int = SIGN
    sites: list[Site] = field(default_factory=list)
    attributes: dict[str, Values] = field(default_factory=dict)
    """Side, level, grade, category and so on, by axis."""
    inherited: set[str] = field(default_factory=set)
    """The axes, and "site", that come from a heading or a neighbour."""
    measures: list[Measure] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    """The stems of words that no list has."""
    roles: set[str] = field(default_factory=set)
    """Such as advice, history, rest, inferred, and modifier for "hypoechoic" in "hypoechoic nodule"."""

    @property
    def text(self) -> str:
        return self.passage.sentence.quote(self.start, self.end)

    @property
    def positive(self) -> bool:
        return self.polarity in POSITIVE

    def has(self, axis: str, value: str) -> bool:
        """That value on that axis, and no other."""
        return self.attributes.get(axis) == frozenset((value,))

    @property
    def is_inference(self) -> bool:
        return "inferred" in self.roles or self.polarity == UNCERTAIN

    @property
    def location(self) -> list[Site]:
        """The sites that it names, or else those that its finding implies."""
        named = [site for site in self.sites if not site.tissue]
        return named or [site for finding in self.findings for site in finding.at] or self.sites

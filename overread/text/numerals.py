"""What every reader of numbers needs: the words around them, and lists such as "4, 5 and 7"."""

from dataclasses import dataclass, field
from typing import NamedTuple

from overread.text.dates import dates
from overread.text.tokens import Sentence, tokenizer
from overread.text.vocabulary import Values
from overread.text.wordlists import word_lists
from overread.text.words import fold

_NUMERALS = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
ELAPSED = "elapsed"
"""The axis of a patient's age, or of the time since an event."""
ROMAN = {numeral: str(number) for number, numeral in enumerate(_NUMERALS, 1)}


@dataclass(slots=True)
class Measure:
    kind: str
    values: tuple[float, ...]
    """One for each dimension, in the kind's smallest usual unit."""
    text: str
    prior: bool = False
    """It was measured in an earlier exam."""
    label: dict[object, float] = field(default_factory=dict)
    """What the words around it say that it measures, each with a weight."""


class Quantity(NamedTuple):
    start: int
    end: int
    axis: str
    values: Values
    measure: Measure | None = None


class Numerals:
    def __init__(self, locale: str) -> None:
        lists = word_lists(locale, "numbers")
        self._is = {heading: frozenset(map(fold, terms)) for heading, terms in lists.items()}
        self._units = {
            word: (heading.split()[1], float(heading.split()[2]))
            for heading, words in self._is.items()
            if heading.startswith("unit ")
            for word in words
        }
        self._stem = tokenizer(locale).stem
        self._ordinals = {self._stem(fold(word)): number for number, word in enumerate(lists["ordinals"], 1)}
        self._lists = frozenset((",", "/", "+", *word_lists(locale, "grammar")["and"]))
        self._fillers, self._dates = tokenizer(locale).fillers, dates(locale)
        self._between_numbers = self._is["range"] | self._fillers | frozenset(word_lists(locale, "grammar")["of"])
        self._leads = self._is["scale"] | self._is["segment"] | self._is["counted"] | self._is["sides of a level"]
        self._leads |= self._is["station"]

    def _numbers(self, sentence: Sentence, start: int) -> tuple[list[int], int, bool]:
        """A list or range of small whole numbers, where it ends, and whether one is written as an ordinal."""
        words, numbers = sentence.words, list[int]()
        index, end, marked, spanning = start, start, False, False
        while index < len(words):
            word = words[index]
            parts = [ROMAN.get(part, part) for part in (word.rstrip("ab") or word).split(",")]
            if sentence.stems[index] in self._ordinals:
                new, marked = [self._ordinals[sentence.stems[index]]], True
            elif all(part.isdigit() and len(part) < 3 for part in parts):
                new = [int(part) for part in parts]
            elif numbers and index - end < 2 and (word in self._lists or word in self._between_numbers):
                spanning |= word in self._is["range"]
                index += 1
                continue
            else:
                break
            if index + 1 < len(words) and (words[index + 1] in self._units or words[index + 1] in self._is["by"]):
                break
            if numbers[-1:] == [10] and marked and index == end and new[0] < 3:
                numbers.pop()  # "décima segunda"
                new = [10 + new[0]]
            if numbers and (spanning or (index == end and is_joined(sentence, index))):
                numbers += range(numbers[-1] + 1, new[0])
            numbers += new
            marked |= sentence.source.startswith(("°", "º", "ª"), sentence.ends[index])
            index += 1
            if index < len(words) and sentence.starts[index] == sentence.ends[index - 1] and words[index].isalpha():
                marked |= words[index] in self._is["ordinal suffix"]
                index += 1
            end, spanning = index, False
        return numbers, end, marked

    def _nth(self, sentence: Sentence, start: int) -> Quantity | None:
        """“5th to 7th ribs”, “do 4º ao 6º arcos”. The counted noun is left for the lexicon."""
        numbers, end, marked = self._numbers(sentence, start)
        counted = not self._is["counted"].isdisjoint(sentence.words[end : end + 4])
        if numbers and counted and (marked or len(numbers) > 1):
            return Quantity(start, end, "ordinal", frozenset(numbers))
        return None


def to_number(word: str) -> float | None:
    if not word or not (word[0].isdigit() or word[0] == ".") or len(word) > 12:
        return None
    return float(word.replace(",", "."))


def is_joined(sentence: Sentence, index: int) -> bool:
    """A hyphen ties this token to the one before."""
    return index < len(sentence.words) and "-" in fold(
        sentence.source[sentence.ends[index - 1] : sentence.starts[index]]
    )

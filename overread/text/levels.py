"""Vertebral levels, however they are spelled."""

import re

from overread.text.numerals import Numerals, Quantity, is_joined
from overread.text.tokens import Sentence
from overread.text.vocabulary import Values

_VERTEBRA = re.compile(r"([ctdls])(\d\d?)(?:([ctdls])(\d\d?))?$")
_SPINES = {"c": (0, 8), "t": (7, 12), "d": (7, 12), "l": (19, 6), "s": (24, 5)}  # Vertebrae above it, and in it.


def level_name(point: int) -> str:
    """A level is a point on the spine: even for a vertebra, odd for the disc below it."""
    if point % 2:
        return f"{level_name(point - 1)}-{level_name(point + 1)}"
    letter = next(letter for letter in "sltc" if point // 2 > _SPINES[letter][0])
    return f"{letter.upper()}{point // 2 - _SPINES[letter][0]}"


class Levels(Numerals):
    def _spelled_level(self, sentence: Sentence, start: int) -> Quantity | None:
        """“The third lumbar vertebra”, “entre a 4ª e a 5ª vértebras lombares”."""
        if (self._is["vertebra"] | self._is["segment"]).isdisjoint(sentence.words[start + 1 : start + 9]):
            return None
        numbers, end, marked = self._numbers(sentence, start)
        after = sentence.words[end : end + 3]
        letter = next((letter for letter in "ctls" if not self._is[f"spine {letter}"].isdisjoint(after)), None)
        found = [vertebra for number in numbers if (vertebra := _vertebra(f"{letter}{number}"))]
        if not marked or not found:
            return None
        is_disc = len(found) == 2 and not self._is["sides of a level"].isdisjoint(
            sentence.words[max(start - 2, 0) : start]
        )
        return Quantity(
            start, end, "level", _span(*found) if is_disc else frozenset(2 * vertebra for vertebra in found)
        )

    def _between(self, sentence: Sentence, index: int) -> Quantity | None:
        pair = [_vertebra(word) for word in sentence.words[index + 1 : index + 4 : 2]]
        if len(pair) == 2 and pair[0] and pair[1] and sentence.words[index + 2] in self._lists:
            return Quantity(index, index + 4, "level", _span(pair[0], pair[1]))
        return None

    def _level(self, sentence: Sentence, start: int) -> Quantity | None:
        words = [*sentence.words[start : start + 6], "", "", "", "", ""]
        match = _VERTEBRA.match(words[0])
        if not match or not (first := _vertebra(match[1] + match[2])):
            return None
        last, size = _vertebra(f"{match[3]}{match[4]}"), 1
        if not last:
            while size < 4 and words[size] in self._is["range"] | self._is["over"] | {"/", "-"}:
                size += 1
            short = words[size].isdigit() and words[size + 1] not in self._units and words[size + 1] != "x"
            short = short and (words[1] in self._is["over"] | {"/", "-"} or is_joined(sentence, start + 1))
            last = _vertebra(words[0][0] + words[size] if short else words[size])
            last = last if size > 1 or (last and is_joined(sentence, start + 1)) else None
            size = size + 1 if last else 1
        if {words[0], words[size - 1]} <= {"t1", "t2"} and self._is_sequence(sentence, start, size):
            return None
        return Quantity(start, start + size, "level", _span(first, last) if last else frozenset((2 * first,)))

    def _is_sequence(self, sentence: Sentence, start: int, size: int) -> bool:
        near = sentence.words[max(start - 6, 0) : start + size + 4]
        return not self._is["sequence"].isdisjoint(near)


def _vertebra(word: str) -> int | None:
    match = _VERTEBRA.match(word)
    if not match or match[3]:
        return None
    above, count = _SPINES[match[1]]
    return above + int(match[2]) if 1 <= int(match[2]) <= count else None


def _span(first: int, last: int) -> Values:
    """The discs between two vertebrae."""
    low, high = sorted((first, last))
    return frozenset(range(2 * low + 1, 2 * high, 2) or (2 * low,))

"""Numbers in a sentence: measurements, vertebral levels, categories, segments, ordinals and clock positions."""

import re
from functools import cache

from overread.text.levels import Levels
from overread.text.numerals import ELAPSED, ROMAN, Quantity
from overread.text.scales import UNNAMED, Scales, scale_names
from overread.text.sizes import Sizes
from overread.text.tokens import Sentence

_STATION = re.compile(r"(?:i|ii|v)[ab]$")
_has_digit = re.compile(r"\d").search


class Quantities(Sizes, Levels, Scales):
    def __init__(self, locale: str) -> None:
        super().__init__(locale)
        self._triggers = self._leads | self._scale_words | self._is["vertebra"] | self._is["node"]

    def find(self, sentence: Sentence) -> list[Quantity]:
        words = sentence.words
        has_digit = _has_digit(sentence.source, sentence.starts[0], sentence.ends[-1])
        if not has_digit and self._triggers.isdisjoint(words):
            return []
        found = [] if self._scale_words.isdisjoint(words) else list(filter(None, self._categories(sentence)))
        taken = {index for quantity in found for index in range(quantity.start, quantity.end)}
        index = 0
        while index < len(words):
            word, quantity = words[index], None
            if index in taken:
                pass
            elif word[0].isdigit() or word[0] == ".":
                quantity = self._spelled_level(sentence, index) or self._elapsed(sentence, index)
                quantity = quantity or self._earlier_size(sentence, index, found)
                quantity = quantity or self._measure(sentence, index)
                quantity = quantity or self._clock(sentence, index) or self._nth(sentence, index)
            elif word[-1].isdigit() or (len(word) > 2 and word[-2].isdigit()):
                quantity = (
                    self._stage(sentence, index)
                    or self._level(sentence, index)
                    or self._fused_category(sentence, index)
                )
            elif _STATION.match(word) and not self._is["node"].isdisjoint(words):
                quantity = Quantity(index, index + 1, "station", frozenset((int(ROMAN[word[:-1]]),)))
            elif word in self._leads:
                quantity = self._led(sentence, index)
            elif sentence.stems[index] in self._ordinals:
                quantity = self._spelled_level(sentence, index) or self._nth(sentence, index)
            if quantity is None and (found or word in ROMAN):
                quantity = self._as_before(sentence, index, found)
            if quantity:
                found.append(quantity)
            index = quantity.end if quantity else index + 1
        return sorted(found, key=lambda quantity: quantity.start)

    def _as_before(self, sentence: Sentence, index: int, found: list[Quantity]) -> Quantity | None:
        """A numeral whose name is left out: "segment VI 22 mm and II 13 mm", "grade 4 SST, 2 IST", "nodes R III"."""
        words, word = sentence.words, sentence.words[index]
        if word not in ROMAN and not (len(word) == 1 and word.isdigit()):
            return None
        last = next((q for q in reversed(found) if q.end <= index and q.axis not in ("", "level", ELAPSED)), None)
        is_roman = word in ROMAN and sentence.quote(index, index + 1).isupper()
        is_listed = not self._lists.isdisjoint(words[max(index - 1 - is_roman, 0) : index])
        if last is not None and is_listed and last.axis in ("segment", "station") and is_roman:
            return Quantity(index, index + 1, last.axis, frozenset((int(ROMAN[word]),)))
        if last is not None and is_listed and last.axis in scale_names() and index - last.end < 4:
            is_alike = is_roman == (words[last.end - 1] in ROMAN) and words[last.end - 1][0] in "012345iv"
            if is_alike and index > last.end + 1 and (is_roman or word.isdigit()):
                return Quantity(index, index + 1, last.axis, frozenset((ROMAN.get(word, word),)))
        if is_roman and len(word) > 1 and not self._is["node"].isdisjoint(words[:index]):
            return Quantity(index, index + 1, "station", frozenset((int(ROMAN[word]),)))
        return None

    def _elapsed(self, sentence: Sentence, index: int) -> Quantity | None:
        """“28F”, “3wk post CABG”, “Tosse há 2 meses”."""
        words = sentence.words
        unit = words[index + 1] if index + 1 < len(words) else ""
        is_age = index == 0 and unit in self._is["age"] and words[index].isdigit() and not self._nth(sentence, 0)
        if (is_age and (len(words) > 2 or unit not in self._units)) or unit in self._is["elapsed"]:
            return Quantity(index, index + 2, ELAPSED, frozenset())
        return None

    def _clock(self, sentence: Sentence, index: int) -> Quantity | None:
        words = [*sentence.words[index : index + 3], "", ""]
        size = 2 if words[1] in self._is["clock"] else 3 if words[1] == ":" and words[2] in ("00", "30") else 0
        if size and words[0].isdigit() and 1 <= int(words[0]) <= 12:
            return Quantity(index, index + size, "clock", frozenset((int(words[0]),)))
        return None

    def _led(self, sentence: Sentence, index: int) -> Quantity | None:
        """What follows "segment", "ribs" or "grade"."""
        words = sentence.words
        if words[index] in self._is["sides of a level"]:
            return self._between(sentence, index)
        if words[index] in self._is["scale"]:
            lettered = words[index] in self._is["lettered scale"]
            values, end = self._classes(sentence, index + 1, letters=lettered)
            return Quantity(index, end, UNNAMED, values) if values else None
        start = index + 1
        while start < len(words) - 1 and start < index + 3 and words[start] in self._is["between name and number"]:
            start += 1
        numbers, end, _ = self._numbers(sentence, start)
        axis = next((name for name in ("segment", "station") if words[index] in self._is[name]), "ordinal")
        return Quantity(start, end, axis, frozenset(numbers)) if numbers else None

    def eponymous(self, sentence: Sentence, index: int) -> Quantity | None:
        """A scale that no list has, from its capital and the class that follows it: "Vancouver B2"."""
        if index + 2 < len(sentence.words) and sentence.words[index + 1] in self._is["scale"]:
            values, end = self._classes(sentence, index + 2, letters=True)
            name = sentence.quote(index, index + 1)
            return Quantity(index, end, name.title(), values) if values and index and name[0].isupper() else None
        if index + 1 == len(sentence.words) or len(sentence.words[index + 1]) > 4 or len(sentence.words[index]) < 3:
            return None
        name, value = sentence.quote(index, index + 1), sentence.quote(index + 1, index + 2)
        if self._fused_category(sentence, index + 1) and sentence.words[index] in self._is["scale link"]:
            return None  # "ACR TR4"
        if not name[0].isupper() or value in ("D", "E") or not (value[0].isupper() or value.isdigit()):
            return None
        values, end = self._classes(sentence, index + 1, letters=True)
        is_class = values and not self._level(sentence, index + 1) and not self._measure(sentence, index + 1)
        return (
            Quantity(index, end, name.title(), values)
            if is_class and (not value.isdigit() or end == len(sentence.words) or (index and len(name) > 3))
            else None
        )


@cache
def quantities(locale: str) -> Quantities:
    return Quantities(locale)

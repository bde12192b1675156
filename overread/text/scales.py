"""Classes on a scale: BI-RADS 4A, grade II, stage T3b."""

import re
from functools import cache

from overread.text.numerals import ROMAN, Numerals, Quantity, is_joined
from overread.text.phrases import Phrases
from overread.text.tokens import Sentence
from overread.text.vocabulary import Values
from overread.text.wordlists import DATA, read_lists

_CLASS = re.compile(r"(?!is$|vid$|vie$|id$)(\d\d?|viii|vii|vi|iv|v|iii|ii|i)([abcdefxs]?|(?<=[iv])[abc]\d)$")
_TNM = re.compile(r"(?:c|p|yp|mr|ymr|r)?([tnm])([0-4][a-d]?)(?:n[0-3x][a-c]?)?(?:m[01x][a-c]?)?$")
_FUSED = re.compile(r"([a-z]{1,6})(\d[a-cx]?)$")
_LEVEL = re.compile(r"[ctl]\d")
_LETTERS = frozenset("abcdefm")
UNNAMED = "class"
"""The axis of "grade 2" and "type A", where no scale is named."""


class Scales(Numerals):
    def __init__(self, locale: str) -> None:
        super().__init__(locale)
        self._scales: Phrases[str] = Phrases(locale, exact=True)
        self._fused: dict[str, str] = {}
        for heading, terms in read_lists(DATA / "scales.txt").items():
            for term in terms:
                self._fused[term] = term.title() if heading == "named" else heading
                self._scales.add(term, self._fused[term])
        self._scale_words = frozenset(term.split()[-1] for term in self._fused)

    def _stage(self, sentence: Sentence, index: int) -> Quantity | None:
        """TNM. A bare "T3" is a vertebra, unless the sentence speaks of staging."""
        match = _TNM.match(word := sentence.words[index])
        if (match and word not in ("m1", "m2", "m3", "m4")) and (
            len(word) > 2
            or word[0] != "t"
            or (index > 0 and sentence.words[index - 1] in self._is["staging"])
            or (index > 0 and sentence.words[index - 1] in self._is["staged"])
            or _stands_as_a_stage(sentence.words, index)
            or (word > "t2" and not self._is["staging"].isdisjoint(sentence.words))
        ):
            return Quantity(index, index + 1, f"{match[1].upper()} stage", frozenset((match[2],)))
        return None

    def _fused_category(self, sentence: Sentence, index: int) -> Quantity | None:
        """“TR4”, and the “A3” of a fracture's class."""
        match = _FUSED.match(sentence.words[index])
        if match and match[1] in self._fused:
            return Quantity(index, index + 1, self._fused[match[1]], frozenset((match[2],)))
        if (
            match and match[1] in ("v", "m") and match[2] in "1234"
        ):  # Segments of the vertebral and middle cerebral arteries
            return Quantity(index, index + 1, "segment", frozenset((match[0].upper(),)))
        if match and match[1] in ("a", "b") and index and sentence.quote(index - 1, index) == "AO":
            return Quantity(index, index + 1, "AO", frozenset((match[0],)))
        return None

    def _categories(self, sentence: Sentence) -> list[Quantity | None]:
        return [self._category(sentence, start, end, names[0]) for start, end, names in self._scales.find(sentence)]

    def _category(self, sentence: Sentence, start: int, end: int, scale: str) -> Quantity | None:
        """“Bosniak category IIF”, or with the value first: “categoria IIF de Bosniak”."""
        words, links = sentence.words, self._is["scale link"] | self._is["scale"]
        index = end
        while index < len(words) and index < end + 5 and words[index] in links - {"a", ","}:
            index += 1
        values, stop = self._classes(sentence, index, letters=True)
        if values:
            return Quantity(start, stop, scale, values)
        for index in range(start - 1, max(start - 8, -1), -1):
            if words[index] in self._is["scale"] or index == 0:
                values, stop = self._classes(sentence, index + (words[index] in self._is["scale"]), letters=index > 0)
                if values and all(word in links for word in words[stop:start]):
                    return Quantity(index, end, scale, values)
        return None

    def _classes(self, sentence: Sentence, start: int, *, letters: bool) -> tuple[Values, int]:
        """“4A”, “IIF”, “B” or “II-III”, as {“4a”}, {“2f”}, {“b”} and {“2”, “3”}."""
        words = [*sentence.words[start : start + 6], "", "", ""]
        fused = _FUSED.match(words[0])
        match = _CLASS.match(fused[2] if fused and fused[1] in self._fused else words[0])
        if match and words[1] not in self._units:
            value, size = ROMAN.get(match[1], match[1]) + match[2], 1
            if len(words[1]) == 1 and words[1] in "abcdefxs" and not match[2]:
                written = sentence.quote(start + 1, start + 2)
                if sentence.starts[start + 1] == sentence.ends[start] or written in "ABCFXS":
                    value, size = value + words[1], 2
            gap = 1 if words[size] in self._is["range"] | {"/"} else 0
            other = _CLASS.match(words[size + gap])
            if other and words[size + gap + 1] not in self._units and (gap or is_joined(sentence, start + size)):
                return frozenset((value, ROMAN.get(other[1], other[1]) + other[2])), start + size + gap + 1
            return frozenset((value,)), start + size
        if (
            letters
            and words[0][:1] in _LETTERS
            and (len(words[0]) == 1 or words[0][1:] in ("0", "1", "2", "3", "4", "5", "6"))
        ):
            plain_word = words[0] in self._fillers | self._lists and sentence.quote(start, start + 1) not in "ABCDE"
            if not plain_word or words[1] in ("", ",", ")", ";"):
                return frozenset((words[0],)), start + 1
        return frozenset(), start


def _stands_as_a_stage(words: list[str], index: int) -> bool:
    """“T2 N1”, and a “T3” that closes a sentence by itself, with no other vertebra before it."""
    following = words[index + 1] if index + 1 < len(words) else ""
    if following[:1] == "n" and following[1:2].isdigit():
        return True
    is_apart = index > 2 and words[index - 1] in (",", "(") and following in ("", ")")
    return is_apart and not any(_LEVEL.match(word) for word in words[:index])


@cache
def scale_names() -> frozenset[str]:
    lists = read_lists(DATA / "scales.txt")
    return frozenset(lists.keys() - {"named"} | {term.title() for term in lists["named"]})

"""Whether a phrase is dated to an earlier exam: "8 mm in 2023", "absent on the prior film", "2 cm three months ago"."""

import re
from functools import cache

from overread.text.wordlists import word_lists
from overread.text.words import fold

_YEAR = re.compile(r"(19[89]|20[0-4])\d$")
_REACH = 7


class Dates:
    def __init__(self, locale: str) -> None:
        lists = {heading: frozenset(map(fold, terms)) for heading, terms in word_lists(locale, "numbers").items()}
        self._earlier, self._opens, self._ends = lists["earlier"], lists["opens a date"], lists["ends a date"]
        self._spans, self._counts = lists["elapsed"] | lists["span"], lists["cardinals"]
        self._relatives = lists["relative"]
        self._ago, self._exams, self._positions = lists["ago"], lists["exam"], lists["also a position"]

    def is_earlier(self, words: list[str], start: int) -> bool:
        """The words from `start` on say when, and it is not now."""
        if words[start : start + 1] == [","] and "," in words[start + 2 : start + 6]:
            start = words.index(",", start + 2) + 1  # "Not seen, even in retrospect, in 2022"
        following = words[start : start + _REACH]
        if not following or not self._may_open(following):
            return False
        for at, word in enumerate(following):
            is_hyphenated = word + "".join(following[at + 1 : at + 2])[:2] in self._earlier  # "Pré-operatório"
            if word in self._earlier or is_hyphenated or is_a_year(word):
                return True
            if word in self._positions:  # "No exame anterior", but not "na parede anterior"
                return at > 1 and following[at - 1] in self._exams
            if word in self._ago:
                return not self._spans.isdisjoint(following[max(at - 1, 0) : at + 4])
            is_counted = not self._spans.isdisjoint(following[at + 1 : at + 2])
            if word in self._ends or not (word.isalpha() or is_counted):
                return False
        return False

    def names_a_time(self, words: list[str]) -> bool:
        return any(word in self._earlier or word in self._ago or is_a_year(word) for word in words)

    def leads_up(self, words: list[str], end: int) -> bool:
        """The words before `end` say when, and it is not now: "(five days ago, 12 mm)"."""
        before = words[max(end - _REACH, 0) : end]
        opens = max((at for at, word in enumerate(before) if word in ("(", ";", *self._relatives)), default=len(before))
        return (len(before) > 1 and "".join(before[-2:]) in self._earlier) or self.is_earlier(before, opens + 1)

    def is_another_exam(self, words: list[str], start: int) -> bool:
        """As in "free air, not seen on the radiograph"."""
        following = words[start : start + 3]
        return bool(following) and following[0] in self._opens and not self._exams.isdisjoint(following)

    def _may_open(self, following: list[str]) -> bool:
        first = following[0]
        is_counted = (first.isdigit() or first in self._counts) and not self._spans.isdisjoint(following[1:2])
        return is_counted or first in self._opens or first in self._earlier or first in self._ago


def is_a_year(word: str) -> bool:
    return bool(_YEAR.match(word))


@cache
def dates(locale: str) -> Dates:
    return Dates(locale)

"""A class or a grade that an earlier exam gave is none of today's: "BI-RADS 2, down from BI-RADS 3"."""

from overread.text.dates import dates
from overread.text.numerals import Measure
from overread.text.scales import UNNAMED
from overread.text.tagging import Tag
from overread.text.vocabulary import Meaning
from overread.text.wordlists import word_lists
from overread.text.words import fold

_PLAIN = Meaning(roles=frozenset(("plain",)))
_REACH = 5


class EarlierValues:
    def __init__(self, locale: str) -> None:
        lists = {heading: frozenset(map(fold, terms)) for heading, terms in word_lists(locale, "grammar").items()}
        self._formerly, self._was, self._now = lists["formerly"], lists["was"], lists["now"]
        self._since, self._toward = lists["changes from"], lists["changes to"]
        self._superseded, self._dates = lists["superseded"], dates(locale)
        self._comparing = lists["than"] | lists["alike"] | lists["as"]
        self._ends, self._against = {";", ")", *lists["and"]}, lists["compared"]

    def drop(self, words: list[str], tags: list[Tag]) -> list[Tag]:
        """The tags, with each such value made a word that claims nothing."""
        rated = [(start, end, axis) for start, end, meaning in tags if (axis := _rating(meaning))]
        past, after = set(), 0
        for number, (start, end, axis) in enumerate(rated):
            others = [other[0] for at, other in enumerate(rated) if at != number and other[2] == axis]
            before = _clause(words[max(start - _REACH, after) : start])
            follows = any(other < start for other in others) and self._follows_the_past(words, tags, after, start)
            if self._now.isdisjoint(before) and (follows or self._is_past(words, before, end, axis, others)):
                past.add((start, end))
            after = end
        if len(past) == len(rated) > 1:
            return tags  # It is all told in the past tense.
        return [(*tag[:2], _PLAIN) if tag[:2] in past and _rating(tag[2]) else tag for tag in tags] if past else tags

    def is_dated(self, words: list[str], start: int, end: int) -> bool:
        """The phrase says when, and it is not now: "intact in 2022", "which were patent ten days ago"."""
        phrase = words[start:end]
        is_compared = not self._comparing.isdisjoint(phrase) or not self._now.isdisjoint(phrase)
        return not is_compared and any(self._dates.is_earlier(words[:end], at) for at in range(start + 1, end))

    def _follows_the_past(self, words: list[str], tags: list[Tag], after: int, start: int) -> bool:
        """Nothing new is named between it and an earlier size or exam: "grade 3, was 22% (grade 1)"."""
        for at, _, meaning in reversed([tag for tag in tags if max(after, start - _REACH - 2) <= tag[0] < start]):
            if isinstance(meaning, Measure):
                return meaning.prior or not self._against.isdisjoint(words[max(at - 2, 0) : at])
            if words[at] in self._ends or (meaning and (meaning.findings or meaning.sites or meaning.attributes)):
                return False
        return False

    def _is_past(self, words: list[str], before: list[str], end: int, axis: str, others: list[int]) -> bool:
        """`others` are where the sentence has another value of the same sort."""
        is_class = axis == UNNAMED
        if is_class and (not self._formerly.isdisjoint(before) or not self._was.isdisjoint(before[-2:])):
            return True
        if not others:
            return False
        has_moved = not self._toward.isdisjoint(words[end : end + 1]) and any(end < at < end + 4 for at in others)
        if has_moved and not self._since.isdisjoint(before[-2:]):
            return is_class or end + 2 == len(words)  # "From mild to moderate stenosis" may be a range.
        near = before if is_class else before[-1:]
        is_dated = self._dates.is_earlier(words, end) or (not is_class and self._is_dated_after_noun(words, end))
        return is_dated or not (self._superseded | self._formerly | self._was).isdisjoint(near)

    def _is_dated_after_noun(self, words: list[str], end: int) -> bool:
        return "".join(words[end : end + 1]).isalpha() and self._dates.is_earlier(words, end + 1)


def _rating(meaning: object) -> str | None:
    if not isinstance(meaning, Meaning) or not meaning.attributes or meaning.findings:
        return None
    if UNNAMED in meaning.attributes or any(axis[0].isupper() for axis in meaning.attributes):
        return UNNAMED
    return "grade" if meaning.attributes.keys() == {"grade"} else None


def _clause(words: list[str]) -> list[str]:
    """Those after the last punctuation."""
    marks = [at for at, word in enumerate(words) if word in (",", ";", "(", ")", ":")]
    return words[marks[-1] + 1 :] if marks else words

"""Text to sentences of tokens, each with its place in the text."""

import re
from dataclasses import dataclass
from functools import cache

from overread.text.wordlists import word_lists
from overread.text.words import STEMMERS, fold

_TOKEN = re.compile(
    r"""
      [a-z]/[a-z](?![a-z0-9]) | [scpw]/     # w/o, b/l, s/
    | x(?=\d)                               # 3x2
    | \b[ctls]-\d\d?(?![.,]?\d|\s?[cm]m)    # T-12
    | [a-z][a-z0-9]*(?:'[a-z]+)?
    | \d+(?:[.,]\d+)? | (?<![\w.])\.\d+
    | [,;:()/%+=<>?.!\n&] | (?<=\s)-(?=\s)
    """,
    re.VERBOSE,
)
_ENDS = frozenset(".!\n?")
# A run-on "sentence" is cut here, so that no rule's cost can grow with the square of an answer's length.
LONGEST_SENTENCE = 160
_LONGEST_CLIPPED, _SHORTEST_WHOLE = 7, 5
_BEFORE_SMALL = re.compile(r"\b(\w{1,30})\. (?=[a-zà-ú]{2})")


@dataclass(slots=True)
class Sentence:
    source: str
    """The whole text that the sentence is part of."""
    words: list[str]
    """Folded words, numbers and punctuation. Hyphens and the closing full stop are left out."""
    stems: list[str]
    starts: list[int]
    ends: list[int]

    @property
    def has_shorthand(self) -> bool:
        """Some word was written as "L" or "w/". An acronym of three letters or more, as reports have too, is not."""
        written = (self.source[start:end].lower() for start, end in zip(self.starts, self.ends, strict=True))
        return any(
            (len(text) < 3 and text.isalpha() and len(word) > 3) or (len(text) == 2 and text[1] == "/")
            for text, word in zip(written, self.words, strict=True)
        )

    def quote(self, start: int = 0, end: int | None = None) -> str:
        """The original text of tokens `start` to `end`, exclusive."""
        return self.source[self.starts[start] : self.ends[(len(self.words) if end is None else end) - 1]]


class Tokenizer:
    def __init__(self, locale: str) -> None:
        self.locale = locale
        self.stem = STEMMERS[locale]
        self.known_stems: dict[str, str] = {}
        """The stems of the words in our own lists, which spares stemming most of a text."""
        lists = word_lists(locale, "grammar")
        self._clipped = frozenset(map(fold, lists["clipped"]))
        self._accented = {fold(word): word for word in lists["distinct accents"]}
        self.fillers = frozenset(map(fold, lists["filler"]))

    def sentences(self, text: str, *, terse: bool = False) -> list[Sentence]:
        """`terse` text clips any word, so a full stop before a small letter may end no sentence."""
        found = []
        words: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        accented, is_small = self._accented, terse and self._has_small_initials(text)
        for match in _TOKEN.finditer(fold(text)):
            word = match[0] if len(match[0]) < 3 else match[0].replace("-", "")
            start, end = match.span()
            if word in accented and text[start:end].lower() == accented[word]:
                word = accented[word]
            if word not in _ENDS or word == "?":
                words.append(word)
                starts.append(start)
                ends.append(end)
            is_last = bool(words) and word in _ENDS
            if is_last and word == "?":
                is_last = len(words) > 1 and _ends_a_question(text, end, is_small)
            elif is_last and word == ".":
                is_last = self._closes(text, end, words, terse and not is_small and text[starts[0]].isupper())
            if is_last or len(words) >= LONGEST_SENTENCE:
                found.append(Sentence(text, words, self.stems(words), starts, ends))
                words, starts, ends = [], [], []
        if words:
            found.append(Sentence(text, words, self.stems(words), starts, ends))
        return found

    def _has_small_initials(self, text: str) -> bool:
        """Its writer starts sentences with a small letter: the first, or one after a word that is surely whole."""
        opens_small = text[:2].isalpha() and text[:2].islower()
        return opens_small or any(self._is_whole(word) for word in _BEFORE_SMALL.findall(text))

    def _is_whole(self, written: str) -> bool:
        word, is_acronym = fold(written), len(written) > 2 and written.isupper()
        is_listed = len(word) >= _SHORTEST_WHOLE and self.known_stems.get(word) is not None
        return word not in self._clipped and (is_listed or is_acronym or word[0].isdigit())

    def _closes(self, text: str, end: int, words: list[str], clips: bool) -> bool:
        following = text[end : end + 4].lstrip(" ")
        if following[:2].isalpha() and following[:2].islower() and clips:
            is_value = any(word[0].isdigit() for word in words[-2:])
            return is_value or len(words[-1]) > _LONGEST_CLIPPED  # "Calcif. vasculares"
        if words[-1] not in self._clipped or (len(words[-1]) == 1 and text[end - 2].isupper()):
            return True
        return following[:1].isupper() and words[-1] != "st" and (following[1:2].isalpha() or len(words[-1]) == 1)

    def stems(self, words: list[str]) -> list[str]:
        known, stem = self.known_stems.get, self.stem
        return [known(word) or stem(word) for word in words]

    def term(self, term: str) -> list[str]:
        """The words of an entry in a word list."""
        if term in self._accented.values():
            return [term]
        folded = fold(term)
        accented = self._accented
        return [
            accented[m[0]] if m[0] in accented and term[m.start() : m.end()] == accented[m[0]] else m[0]
            for m in _TOKEN.finditer(folded)
            if m[0] != "."
        ]


def _ends_a_question(text: str, end: int, is_small: bool) -> bool:
    """“?fracture” doubts what follows, and “Pneumothorax? No” is answered by it."""
    following = text[end : end + 4].lstrip(" ")
    is_apart = is_small and text[end : end + 1] == " " and text[end - 2] != " " and following[:1].isalpha()
    return (following[:1].isupper() or is_apart) and fold(following).rstrip(". ") not in ("no", "nao")


def splice(sentence: Sentence, changes: list[tuple[int, int, list[str]]], using: Tokenizer) -> Sentence:
    """Put other words in place of each run of tokens. They keep that run's place in the text."""
    words, stems, starts, ends = sentence.words[:], sentence.stems[:], sentence.starts[:], sentence.ends[:]
    for start, end, new in reversed(changes):
        words[start:end], stems[start:end] = new, using.stems(new)
        starts[start:end], ends[start:end] = [starts[start]] * len(new), [ends[end - 1]] * len(new)
    return Sentence(sentence.source, words, stems, starts, ends)


@cache
def tokenizer(locale: str) -> Tokenizer:
    return Tokenizer(locale)


def sentences(text: str, locale: str) -> list[Sentence]:
    return tokenizer(locale).sentences(text)

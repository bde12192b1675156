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
_LONGEST_CLIPPED = 7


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
        accented = self._accented
        for match in _TOKEN.finditer(fold(text)):
            word = match[0] if len(match[0]) < 3 else match[0].replace("-", "")
            start, end = match.span()
            if word in accented and text[start:end].lower() == accented[word]:
                word = accented[word]
            if word not in _ENDS or word == "?":
                words.append(word)
                starts.append(start)
                ends.append(end)
            if words and (
                len(words) >= LONGEST_SENTENCE
                or (word in _ENDS and self._closes(text, end, word, words, terse and text[starts[0]].isupper()))
            ):
                found.append(Sentence(text, words, self.stems(words), starts, ends))
                words, starts, ends = [], [], []
        if words:
            found.append(Sentence(text, words, self.stems(words), starts, ends))
        return found

    def _closes(self, text: str, end: int, mark: str, words: list[str], clips: bool) -> bool:
        following = text[end : end + 4].lstrip(" ")
        if mark == "?":  # "?fracture" doubts what follows; "Pneumothorax? No" is answered by it.
            return len(words) > 1 and following[:1].isupper() and fold(following).rstrip(". ") not in ("no", "nao")
        if mark == "." and following[:2].isalpha() and following[:2].islower() and clips:
            is_value = any(word[0].isdigit() for word in words[-2:])
            return is_value or len(words[-1]) > _LONGEST_CLIPPED  # "Calcif. vasculares"
        if mark != "." or words[-1] not in self._clipped or (len(words[-1]) == 1 and text[end - 2].isupper()):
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

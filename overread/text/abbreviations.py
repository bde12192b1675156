"""Spell out abbreviations in place, so that the rest of the reader sees words only."""

import re
from collections.abc import Collection, Container, Iterator, Mapping
from dataclasses import dataclass

from overread.text.tokens import Sentence, splice, tokenizer
from overread.text.wordlists import DATA, has_root, read_lists, word_lists
from overread.text.words import fold

_NUMERAL = re.compile(r"[iv]+[abc]?$")
_PUNCTUATION = frozenset(",;:()/<>=+-?")


@dataclass(slots=True)
class _Abbreviation:
    words: list[str]
    expansion: list[str]
    regions: frozenset[str]
    """The exams in which it means this; empty for all."""
    capitals: bool
    """It is also an ordinary word, so only capitals make it an abbreviation."""
    dotted: bool


class Abbreviations:
    def __init__(self, locale: str, ordinary: Container[str], extra: Mapping[str, str]) -> None:
        """`ordinary` holds the stems of whole words. `extra` entries come before the bundled ones."""
        self._tokenizer = tokenizer(locale)
        numbers, grammar = word_lists(locale, "numbers"), word_lists(locale, "grammar")
        self._scales = frozenset(map(fold, numbers["lettered scale"]))
        self._units = frozenset(fold(t) for heading, terms in numbers.items() if "unit" in heading for t in terms)
        self._before_numeral = frozenset(fold(t) for name in ("scale", "segment", "station") for t in numbers[name])
        self._before_numeral |= {
            term.split()[-1] for terms in read_lists(DATA / "scales.txt").values() for term in terms
        }
        self._nodes = frozenset(map(fold, numbers["node"]))
        self._and = frozenset(grammar["and"])
        self._toward = frozenset(map(fold, grammar["toward"]))
        self._asides = frozenset(map(fold, (*grammar["preposition"], *grammar.get("opens an aside", ()))))
        self._treated = frozenset(grammar.get("before a therapy", ()))
        self._by_first: dict[str, list[_Abbreviation]] = {}
        for short, long in [*extra.items(), *_bundled(locale[:2])]:
            words = self._tokenizer.term(short)
            long, _, regions = long.partition("@")
            capitals = short.isupper() and len(words) == 1 and self._tokenizer.stem(words[0]) in ordinary
            where = frozenset(regions.replace("@", ",").replace(",", " ").split())
            entry = _Abbreviation(words, self._tokenizer.term(long), where, capitals, short.endswith("."))
            if words and entry.expansion:
                self._by_first.setdefault(words[0], []).append(entry)
        for entries in self._by_first.values():
            entries.sort(key=lambda entry: (-len(entry.words), len(entry.regions) or 99))
        self._first = frozenset(self._by_first)

    def expand(self, sentence: Sentence, regions: Collection[str]) -> Sentence:
        if self._first.isdisjoint(sentence.words):
            return sentence
        found, done = [], 0
        for index, word in enumerate(sentence.words):
            if word in self._first and index >= done and (entry := self._meaning(sentence, index, regions)):
                done = index + len(entry.words)
                found.append((index, done, entry.expansion))
        return splice(sentence, found, self._tokenizer) if found else sentence

    def _meaning(self, sentence: Sentence, index: int, regions: Collection[str]) -> _Abbreviation | None:
        words = sentence.words
        before = words[index - 1] if index else ""
        if before[:1].isdigit() and (words[index] in self._units or sentence.ends[index - 1] == sentence.starts[index]):
            return None
        if words[index + 1 : index + 2] == ["rads"]:
            return None
        if _NUMERAL.match(words[index]) and self._is_a_numeral(sentence, index):
            return None  # "Level IIA" is no internal iliac artery.
        if self._is_a_therapy(sentence, index):
            return None
        for entry in self._by_first[words[index]]:
            if entry.dotted and not sentence.source.startswith(".", sentence.ends[index]):
                continue
            if entry.dotted and sentence.quote(index, index + 1).isupper() and index + 1 == len(words):
                continue  # "Weber A."
            if words[index : index + len(entry.words)] != entry.words:
                continue
            if entry.regions and entry.regions.isdisjoint(regions) and (regions or len(words[index]) < 3):
                continue
            if len(words[index]) == 1 and not entry.dotted and len(entry.words) == 1:
                if self._is_side(sentence, index):
                    return entry
            elif not entry.capitals or self._stands_out(sentence, index):
                return entry
        return None

    def _is_a_therapy(self, sentence: Sentence, index: int) -> bool:
        """In "laryngectomy + RT", it is radiotherapy and no side."""
        words = sentence.words
        return (
            words[index] == "rt"
            and index > 0
            and words[index - 1] in self._treated
            and self._stands_out(sentence, index)
        )

    def _is_a_numeral(self, sentence: Sentence, index: int) -> bool:
        words = sentence.words
        if index and words[index - 1] in self._before_numeral:
            return True
        is_named = index > 1 and len(words[index - 1]) > 4 and sentence.quote(index - 1, index).istitle()
        is_nodal = words[index] in ("ia", "ib", "iia", "iib") and not self._nodes.isdisjoint(words)
        return (is_named and sentence.quote(index, index + 1)[0].isupper()) or is_nodal

    def _stands_out(self, sentence: Sentence, index: int) -> bool:
        shouting = len(sentence.words) > 2 and sentence.quote().isupper()
        return sentence.quote(index, index + 1).isupper() and not shouting

    def _is_side(self, sentence: Sentence, index: int) -> bool:
        """One letter is a side, but for "type D", "L-shaped", and the Portuguese "e" that joins two words."""
        words = sentence.words
        before = words[index - 1] if index else ""
        if (before in self._scales and words[index] not in ("r", "l")) or words[index + 1 : index + 2] == ["shaped"]:
            return False
        if words[index] not in self._and:
            return True
        closing = index + 1 == len(words) or words[index + 1] in _PUNCTUATION - {"/", "("}
        is_aside = words[index + 1 : index + 2] == [","] and not self._asides.isdisjoint(words[index + 2 : index + 3])
        is_aside = is_aside and "," in words[index + 3 : index + 9]  # "Mede 7 cm e, portanto, aumentou"
        is_spelled = has_root(words, "root side")  # A writer who spells one side out does not shorten another.
        is_toward = before in self._toward and not "".join(words[max(index - 2, 0) : index - 1]).isdigit()  # "2ª e 3ª"
        return self._stands_out(sentence, index) or (not is_spelled and ((closing and not is_aside) or is_toward))


def _bundled(language: str) -> Iterator[tuple[str, str]]:
    for path in sorted((DATA / "abbreviations").glob("*.txt"), key=lambda path: (path.stem != "general", path)):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith(language + " "):
                short, _, long = line[3:].partition(" = ")
                yield short.strip(), long

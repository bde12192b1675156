"""Every term of one locale, and what it means."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from overread.text.abbreviations import Abbreviations
from overread.text.lexicon import Finding, Lexicon, Site
from overread.text.tokens import tokenizer
from overread.text.wordlists import expand, word_lists
from overread.text.words import fold

MEANING = ""  # No stem is empty, so this key is free for what a node of the trie means.
Values = frozenset[Any]
_WHOLE = ("infers", "joins", "correlative")


@dataclass(eq=False, slots=True)
class Meaning:
    """All that one term can mean. The sentence and the exam decide among the senses."""

    findings: tuple[Finding, ...] = ()
    sites: tuple[Site, ...] = ()
    attributes: dict[str, Values] = field(default_factory=dict)
    """Values by axis: side, grade, height and so on."""
    property: tuple[Finding, Finding] | None = None
    """The findings that more and less of it are."""
    change: int | None = None
    """An index into a property."""
    normal: frozenset[str] | None = None
    """The findings that it denies; empty for all."""
    roles: frozenset[str] = frozenset()
    inner: "Meaning | None" = None
    """What it still means as one word of a longer term. "Small bowel" has no grade, but "upper lobe" has a height."""


_CONTRAST = Meaning(roles=frozenset(("contrast",)))


class Vocabulary:
    def __init__(self, locale: str, lexicon: Lexicon, abbreviations: Mapping[str, str] | None = None) -> None:
        self.locale, self.lexicon = locale, lexicon
        self._tokenizer = tokenizer(locale)
        self.trie: dict[str, Any] = {}
        self.exact: dict[str, Meaning] = {}
        """Words whose stem is another word's: those listed as `=word`, and homonyms in the lexicon."""
        self._eponyms: dict[str, dict[Finding | Site, None]] = {}
        self._spelled: dict[str, set[Finding | Site | None]] = {}
        lists = word_lists(locale, "radiology")
        for name, entry in lexicon.finding_entries.items():
            for term in expand(entry.terms.get(locale[:2], "")):
                meaning = self._meaning(term)
                self._note(term, lexicon.findings[name])
                meaning.findings = tuple(dict.fromkeys((*meaning.findings, lexicon.findings[name])))
                meaning.inner = _CONTRAST if name == "enhancement" else meaning.inner
        for name, entry in lexicon.site_entries.items():
            for term in expand(entry.terms.get(locale[:2], "")):
                meaning = self._meaning(term)
                self._note(term, lexicon.sites[name])
                meaning.sites = tuple(dict.fromkeys((*meaning.sites, lexicon.sites[name])))
        for heading, terms in lists.items():
            for term in terms:
                self._define(self._meaning(term, whole=heading in _WHOLE), *heading.split())
                if heading in ("plain", "aspect"):
                    self._note(term, None)
        self._part_homonyms()
        for word in word_lists(locale, "grammar")["verb"]:
            self._meaning(word)
        sides = [term for heading, terms in lists.items() if heading.startswith(("side", "both")) for term in terms]
        self.skipped = frozenset(self._tokenizer.stem(word) for word in (*sides, *self._tokenizer.fillers))
        """Stems that may stand inside a term: "lobe of the right lung"."""
        self._shorten_eponyms()
        self.spelling = {stem: word for word, stem in self._tokenizer.known_stems.items()}
        """A word for each stem."""
        self.known = frozenset(s for s, node in self.trie.items() if MEANING in node)
        """The stems that mean something alone."""
        self.abbreviations = Abbreviations(locale, self.known, abbreviations or {})

    def _meaning(self, term: str, *, whole: bool = False) -> Meaning:
        """`whole` keeps a closing filler, without which "signs of" would be "signs"."""
        words = self._tokenizer.term(term)
        if term[0] == "=":
            return self.exact.setdefault(words[1], Meaning())
        stems, fillers, node = self._tokenizer.known_stems, self._tokenizer.fillers, self.trie
        for index, word in enumerate(words):
            if index and word in fillers and (index < len(words) - 1 or (len(word) > 1 and not whole)):
                continue
            if word not in stems:
                stems[word] = self._tokenizer.stem(word)
            node = node.setdefault(stems[word], {})
        if MEANING not in node:
            node[MEANING] = Meaning()
        meaning: Meaning = node[MEANING]
        return meaning

    def _note(self, term: str, named: Finding | Site | None) -> None:
        if term.isalpha():
            self._spelled.setdefault(fold(term), set()).add(named)
        elif named is not None and not term.islower():
            eponym = " ".join(
                word for word in term.split() if word[0].isupper() and not word.isupper() and len(word) > 3
            )
            self._eponyms.setdefault(eponym, {})[named] = None

    def _shorten_eponyms(self) -> None:
        """A dictation says "Hill-Sachs" for the lesion, and "Douglas" for the pouch."""
        for eponym, named in self._eponyms.items():
            if eponym and len(named) < 3 and self.look_up(self._tokenizer.stems(self._tokenizer.term(eponym))) is None:
                meaning = self._meaning(f"={eponym}" if eponym.isalpha() else eponym)
                meaning.roles = frozenset(("eponym",))
                meaning.sites = tuple(one for one in named if isinstance(one, Site))
                meaning.findings = () if meaning.sites else tuple(one for one in named if isinstance(one, Finding))

    def _part_homonyms(self) -> None:
        """Two listed words with one stem keep their own senses: the conus is not "coning", nor "tuba" a "tubo"."""
        for word, own in self._spelled.items():
            shared = self.trie.get(self._tokenizer.known_stems.get(word, ""), {}).get(MEANING)
            if shared is not None and not own.issuperset((*shared.findings, *shared.sites)):
                findings, sites = (
                    tuple(f for f in shared.findings if f in own),
                    tuple(s for s in shared.sites if s in own),
                )
                roles = shared.roles if None in own else shared.roles - {"plain", "aspect"}
                self.exact.setdefault(word, replace(shared, findings=findings, sites=sites, roles=roles))
                if word + "s" not in self._spelled:
                    self.exact.setdefault(word + "s", self.exact[word])

    def look_up(self, stems: list[str]) -> Meaning | None:
        node = self.trie
        for stem in stems:
            node = node.get(stem, node if stem in self.skipped else {})
        return node.get(MEANING)

    def _define(self, meaning: Meaning, kind: str, *values: str) -> None:
        if kind in ("side", "qualifier", "position"):
            axis, given = ("side", values) if kind == "side" else (values[0], values[1:])
            meaning.attributes[axis] = meaning.attributes.get(axis, frozenset()) | frozenset(given)
            if kept := {a: v for a, v in meaning.attributes.items() if a != "grade"}:
                meaning.inner = Meaning(attributes=kept)
        elif kind == "property":
            meaning.property = (self.lexicon.findings[values[0]], self.lexicon.findings[values[1]])
        elif kind == "change":
            meaning.change = ("more", "less").index(values[0])
        elif kind == "normal":
            meaning.normal = frozenset(values)
        else:
            meaning.roles |= {" ".join((kind, *values))}
            meaning.inner = _CONTRAST if kind == "contrast" else meaning.inner

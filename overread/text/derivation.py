"""What the form of an unlisted word gives away: "noncalcified", "osteosclerosis", "transphyseal", "narrowings"."""

import re

from overread.text.lexicon import INCIDENTAL, SIGNIFICANT, Finding, Site
from overread.text.tokens import tokenizer
from overread.text.vocabulary import Meaning, Vocabulary
from overread.text.wordlists import word_lists
from overread.text.words import fold

UNLISTED = "?"
"""Starts the name of a disease that only its ending gives away."""
_SHORTEST_WORD, _SHORTEST_PART, _LONGEST_WORD = 5, 6, 40
_PLAIN = Meaning(roles=frozenset(("plain",)))
_DERIVED = frozenset(("derived",))


class Derivation:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        grammar = word_lists(vocabulary.locale, "grammar")
        self.endings = (*grammar["disease ending"], *grammar["surgery ending"])
        self._surgical = tuple(grammar["surgery ending"])
        self._no_disease = frozenset(map(fold, grammar["no disease"]))
        self._prefixes = frozenset(grammar["site prefix"])
        self._stem = tokenizer(vocabulary.locale).stem
        self._verb_root = re.compile(f"(?<=.{{5}})(?:{'|'.join(map(fold, grammar['verb form']))})$")
        self._adverb = re.compile(f"(?:{'|'.join(grammar['adverb ending'])})$")
        self._verbs = {
            root: meaning
            for key, word in vocabulary.spelling.items()
            if (root := self._verb_root.sub("", word)) != word
            and (meaning := vocabulary.look_up([key]))
            and (meaning.findings or (meaning.normal is not None and "noun first" in grammar))
        }

    def meaning(self, word: str, stem: str) -> Meaning | None:
        if not _SHORTEST_WORD <= len(word) <= _LONGEST_WORD:
            return None
        if word.startswith("non") and (rest := self._look_up(word[3:])) and rest.findings:
            return Meaning(findings=rest.findings, roles=frozenset(("lacking",)))
        if word.startswith("un") and word.endswith("ed") and (rest := self._look_up(word[2:])) and rest.findings:
            return Meaning(findings=rest.findings, roles=frozenset(("lacking",)))  # "undisplaced"
        if (adjective := self._adverb.sub("", word)) != word and (meaning := self._look_up(adjective)):
            return meaning if meaning.attributes or meaning.normal is not None else _PLAIN
        if (root := self._verb_root.sub("", word)) != word:
            if (verb := self._vocabulary.look_up([root])) and "plain" in verb.roles:
                return verb
            if root in self._verbs:
                return self._verbs[root]
        if word.endswith(self.endings) and word not in self._no_disease:
            return Meaning(findings=(self._disease(word, UNLISTED + stem),))
        return Meaning(sites=sites, roles=_DERIVED) if (sites := self._sites(word)) else None

    def _look_up(self, word: str) -> Meaning | None:
        return self._vocabulary.exact.get(word) or self._vocabulary.look_up([self._stem(word)])

    def _disease(self, word: str, name: str) -> Finding:
        """It is a kind of what it ends with."""
        if word.endswith(self._surgical):
            return Finding(name, INCIDENTAL, frozenset((name, "postoperative")))
        tails = (self._look_up(word[at:]) for at in range(3, len(word) - _SHORTEST_PART + 1))
        wider = next((tail.findings[0] for tail in tails if tail and tail.findings and not tail.findings[0].at), None)
        if wider is None:
            return Finding(name, SIGNIFICANT, frozenset((name,)))
        return Finding(name, SIGNIFICANT, wider.kinds | {name}, signs=wider.signs, sign_kinds=wider.sign_kinds)

    def _sites(self, word: str) -> tuple[Site, ...]:
        """Those of "perisplenic", and of "ileosigmoid"."""
        for at in range(3, len(word) - _SHORTEST_PART + 1):
            head = word[:at].removesuffix(word[at]) if word[at] in "rs" else word[:at]  # "perirrenal"
            if (head in self._prefixes or head[-1] == "o") and (tail := self._look_up(word[at:])) and tail.sites:
                first = None if head in self._prefixes else self._look_up(head) or self._look_up(head[:-1])
                return (*(first.sites if first else ()), *tail.sites)
        return ()

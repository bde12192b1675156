"""What an exam descriptor or a title says: modality, regions, side and contrast."""

import re
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

from overread.text.lexicon import Entry, read_entries
from overread.text.phrases import Phrases
from overread.text.tokens import Sentence, sentences
from overread.text.wordlists import expand, read_lists, shared_words

DATA = Path(__file__).parent / "data"
_CAPITAL_E = re.compile(r"(?<=[a-zà-ú] )E(?= )")  # "us mama E puérpera"
_UNENHANCED = ("US", "XR", "MG")
_NOT_PLACES = frozenset(("vein", "artery"))


@dataclass(frozen=True)
class Exam:
    modalities: tuple[str, ...]
    """CT, MRI, US, XR, MG or angiography. Empty where the words name none."""
    regions: tuple[str, ...]
    sites: frozenset[str]
    """The sites of the lexicon that the regions span."""
    sides: frozenset[str]
    contrast: bool | None
    """None where the words leave it open."""
    angiographic: bool
    stems: frozenset[str] = field(default=frozenset(), compare=False)
    """All its words, which may say why it was asked for."""
    locale: str = "en-US"

    @property
    def places(self) -> frozenset[str]:
        return self.sites - _NOT_PLACES

    def structures(self) -> list[tuple[str, ...]]:
        """What a report should cover. Each item is a choice of sites."""
        keys = [*(["angio"] if self.angiographic else []), *self.modalities, "covers"]
        lists = [
            next((links[k] for k in keys if k in links), []) for links in (_regions()[r].links for r in self.regions)
        ]
        return list(dict.fromkeys(tuple(item.split("/")) for items in lists for item in items if item != "none"))


@cache
def listed(heading: str) -> frozenset[str]:
    """A list in `processes.txt`."""
    return frozenset(read_lists(DATA / "processes.txt")[heading])


@cache
def _regions() -> dict[str, Entry]:
    return {entry.name: entry for entry in read_entries(DATA / "regions.txt")}


@cache
def _phrases(locale: str) -> list[Phrases[str]]:
    """One list for each thing that is asked, since one word can answer several: "CTPA"."""
    by_topic: dict[str, Phrases[str]] = {}
    for heading, terms in read_lists(DATA / "exams.txt").items():
        topic = heading.removeprefix("no ").split()[0]
        for term in terms:
            by_topic.setdefault(topic, Phrases(locale)).add(term, heading)
    regions: Phrases[str] = Phrases(locale)
    for name, entry in _regions().items():
        for term in expand(entry.terms.get("en", "") + ";" + entry.terms.get(locale[:2], "")):
            regions.add(term, f"region {name}")
    return [*by_topic.values(), regions]


@lru_cache(maxsize=256)
def read_exam(text: str, locale: str) -> Exam:
    said: dict[str, list[str]] = {}
    found = sentences(text.replace(".", " "), locale)
    for sentence in found:
        for phrases in _phrases(locale):
            for match in phrases.find(sentence):
                for value in match.values:
                    topic, _, rest = value.partition(" ")
                    if topic == "region" and topic in said and _is_of_a_cancer(sentence.words, match.start, match.end):
                        continue
                    said.setdefault(topic, []).append(rest)
    modalities = tuple(dict.fromkeys(said.get("modality") or said.get("likely", [])[:1]))
    hidden = {other for name in said.get("region", ()) for other in _regions()[name].links.get("over", ())}
    named = list(dict.fromkeys(said.get("region", ())))
    sides = {side for value in said.get("side", ()) for side in value.split()}
    if locale == "pt-BR" and (
        any(map(_ends_in_left, found)) or (_CAPITAL_E.search(text) and not text.isupper() and len(named) == 1)
    ):
        sides.add("left")
    contrast = said.get("contrast", [])
    if not contrast and ("seldom" in said or any(map(_ends_in_with, found))):
        contrast = ["with"]
    unenhanced = bool(contrast or said.get("usually")) or (
        bool(modalities) and all(modality in _UNENHANCED for modality in modalities)
    )
    return Exam(
        modalities=modalities,
        regions=tuple(name for name in named if name not in hidden),
        sites=frozenset(site for name in named for site in _regions()[name].links["sites"]),
        sides=frozenset(sides),
        contrast=True if "with" in contrast else False if unenhanced else None,
        angiographic="angio" in said,
        stems=frozenset(stem for sentence in found for stem in sentence.stems),
        locale=locale,
    )


def _is_of_a_cancer(words: list[str], start: int, end: int) -> bool:
    """In "rx bacia ca próstata", the prostate is why the exam was asked for, and no part of it."""
    before = [word for word in words[:start] if word not in ("de", "of")][-1:]
    return not shared_words("cancer").isdisjoint((*before, *words[end : end + 1]))


def _ends_in_left(sentence: Sentence) -> bool:
    """“RM ombro E sc”: the letter is a side where no region or view follows for it to join."""
    words = [*sentence.words, ""]
    closers = ("", ",", "-", "(", "sc", "cc", "s/", "c/", "s/c", "c/c", "ap", "com", "sem")
    return any(
        word == "e" and words[i + 1] in closers and words[i - 1] not in closers[1:] for i, word in enumerate(words[:-1])
    )


def _ends_in_with(sentence: Sentence) -> bool:
    """“CT A/P w”, “TC abdome c/, urgência”."""
    return any(
        word in ("w", "w/", "with", "c/", "com") and after in ("", ",", "(", "-")
        for word, after in pairwise([*sentence.words, ""])
    )

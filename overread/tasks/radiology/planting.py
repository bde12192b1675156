"""Plant one error of each kind in a right report, for `overread selfcheck`."""

import html
import itertools
import re
import tomllib
from collections.abc import Iterator
from functools import cache
from typing import Any

from overread.files import compose
from overread.tasks.radiology.alignment.attributes import shared
from overread.tasks.radiology.alignment.conclusions import urgency
from overread.tasks.radiology.alignment.omissions import is_required
from overread.tasks.radiology.alignment.pairs import Pair
from overread.tasks.radiology.exam import DATA
from overread.tasks.radiology.report import Report
from overread.text.levels import level_name
from overread.text.lexicon import SIGN, SIGNIFICANT
from overread.text.numerals import Measure
from overread.text.scales import scale_names
from overread.text.statements import Statement

_ENTITY = re.compile(r"&(?!lt;|gt;|amp;)#?\w+;")
_LEVEL = re.compile(r"\b[CTDLS]\d\d?(?:\s?[-–/]\s?[CTDLS]?\d\d?)?\b")
_NUMBER = re.compile(r"\d+")
_CLASS = re.compile(r"(?<![A-Za-z])(\d|IV|I{1,3})(?![\d.,]\d|[a-z]{2}|\s?[cm]m|[IV])")
_OTHER_CLASS = {"1": "4", "2": "4", "I": "IV", "II": "IV", "III": "I", "IV": "I"}
_AXES = {"laterality_swap": {"side"}, "severity_changed": {"grade", "extent"}}


def plant(report: Report) -> Iterator[tuple[str, str]]:
    planter = Planter(report)
    planted = {
        **{kind: planter.swap_word(kind) for kind in ("laterality_swap", "severity_changed", "wrong_site")},
        "level_swap": planter.move_level(),
        "measurement_changed": planter.change_size(),
        "attribute_swap": planter.exchange_sizes(),
        "category_changed": planter.change_category(),
        "negation_flip": planter.deny(),
        "omitted_finding": planter.omit(),
        "invented_finding": planter.invent(),
        "contrast_hallucination": planter.append(planter.words["contrast"]) if report.is_unenhanced else None,
        "conclusion_contradiction": planter.conclude_normal(),
    }
    return ((kind, text) for kind, text in planted.items() if text is not None and text != planter.source)


@cache
def _words(locale: str) -> dict[str, Any]:
    words: dict[str, Any] = tomllib.loads((DATA / "planting.toml").read_text(encoding="utf-8"))[locale]
    return words


class Planter:
    """Each method returns the report with one error, or None where the report has no place for it."""

    def __init__(self, report: Report) -> None:
        self.words = _words(report.house.locale)
        self.source = _ENTITY.sub(lambda match: html.unescape(match[0]), compose(report.html))
        self._report, self._alignment = report, report.alignment
        pairs = self._alignment.findings.chosen.values()
        self._pairs = [p for p in pairs if p.is_firm and is_required(p.dictated) and p.reported.text in self.source]

    def edited(self, statement: Statement, new: str) -> str | None:
        passage = statement.passage.text
        changed = passage.replace(statement.text, new, 1)
        return self.source.replace(passage, changed, 1) if changed != passage and passage in self.source else None

    def _having(self, axes: set[str]) -> Iterator[Pair]:
        return (p for p in self._pairs if axes & (p.reported.attributes.keys() & p.dictated.attributes.keys()))

    def swap_word(self, kind: str) -> str | None:
        for pair in self._having(_AXES[kind]) if kind in _AXES else self._pairs:
            for old, new in (words[::step] for words in self.words[kind] for step in (1, -1)):
                is_dictated = kind in _AXES or any(word.startswith(old[:6]) for word in _dictated_words(pair))
                changed = re.sub(rf"\b{old}", new, pair.reported.text, count=1, flags=re.IGNORECASE)
                if is_dictated and changed != pair.reported.text:
                    return self.edited(pair.reported, changed)
        return None

    def move_level(self) -> str | None:
        for pair in self._having({"level"}):
            point = min(pair.reported.attributes["level"])
            if _LEVEL.search(pair.reported.text):
                other = level_name(point - 4 if point > 8 else point + 4)
                return self.edited(pair.reported, _LEVEL.sub(other, pair.reported.text, count=1))
        return None

    def _sizes(self) -> list[tuple[Statement, Measure]]:
        dictated = [measure for passage in self._report.dictation for measure in passage.measures]
        claims = self._alignment.findings.claims
        sizes = {id(m): (claim, m) for claim in claims for m in claim.measures if m.text in claim.passage.text}
        return [(claim, m) for claim, m in sizes.values() if m.kind == "length" and shared([m], dictated)]

    def change_size(self) -> str | None:
        for claim, measure in self._sizes():
            larger = _NUMBER.sub(lambda number: str(2 * int(number[0]) + 3), measure.text, count=1)
            return self.source.replace(claim.passage.text, _with(claim.passage.text, {measure.text: larger}), 1)
        return None

    def exchange_sizes(self) -> str | None:
        sizes = self._sizes()
        for (first, one), (second, other) in itertools.pairwise(sizes):
            if one.values != other.values:
                swaps, source = {one.text: other.text, other.text: one.text}, self.source
                for passage in dict.fromkeys((first.passage.text, second.passage.text)):
                    source = source.replace(passage, _with(passage, swaps), 1)
                return source
        return None

    def change_category(self) -> str | None:
        scales = {scale for passage in self._report.dictation for scale in passage.attributes.keys() & scale_names()}
        for passage in self._alignment.findings.passages + self._alignment.conclusion.passages:
            for scale in sorted(scales & passage.attributes.keys()):
                start = passage.text.lower().find(scale.lower())
                if start >= 0 and (found := _CLASS.search(passage.text, start + len(scale))):
                    changed = (
                        passage.text[: found.start()] + _OTHER_CLASS.get(found[1], "1") + passage.text[found.end() :]
                    )
                    return self.source.replace(passage.text, changed, 1)
        return None

    def main(self) -> Pair | None:
        named = [p for p in self._pairs if p.dictated.rank > SIGN and p.dictated.polarity == "affirmed"]
        return max(named, key=lambda pair: pair.dictated.rank, default=None)

    def deny(self) -> str | None:
        if (pair := self.main()) is None:
            return None
        sentence, term = pair.reported.passage.sentence, pair.reported.term
        start = next(
            (i for i in range(len(sentence.stems)) if term and sentence.stems[i : i + len(term)] == term), None
        )
        if start is None or "composed" in pair.reported.roles:  # "Increased" names nothing without its property.
            return None
        denial = self.words["denial"].format(sentence.quote(start, start + len(term)).lower())
        return self.source.replace(pair.reported.passage.text, denial, 1)

    def omit(self) -> str | None:
        if (pair := self.main()) is None:
            return None
        source = self.source
        for part in (self._alignment.findings, self._alignment.conclusion):
            about = [p.reported.passage for p in part.chosen.values() if p.dictated.passage is pair.dictated.passage]
            for passage in dict.fromkeys(about):
                # An empty conclusion would fail for being empty, and prove nothing.
                left = (
                    self.words["normal"][:-1] if part is self._alignment.conclusion and len(part.passages) == 1 else ""
                )
                source = re.sub(re.escape(passage.text) + r"\.?" * (not left), left, source, count=1)
        return source

    def invent(self) -> str | None:
        kinds = {kind for given in self._alignment.dictated for kind in given.kinds}
        first, second = self.words["invented"]
        return self.append(second if kinds & {"lysis", "metastasis"} else first)

    def append(self, line: str) -> str | None:
        passages = self._alignment.findings.passages
        if not passages or (at := self.source.find(passages[-1].text)) < 0:
            return None
        end = at + len(passages[-1].text)
        end += self.source.startswith(".", end)
        return self.source[:end] + ("\n" if self._report.house.plain_text else "<br>") + line + self.source[end:]

    def conclude_normal(self) -> str | None:
        passages = self._alignment.conclusion.passages
        is_abnormal = any(is_required(given) and urgency(given) >= SIGNIFICANT for given in self._alignment.dictated)
        if not passages or not is_abnormal or (start := self.source.rfind(passages[0].text)) < 0:
            return None
        return self.source[:start] + str(self.words["normal"])


def _dictated_words(pair: Pair) -> list[str]:
    return pair.dictated.passage.sentence.words


def _with(text: str, swaps: dict[str, str]) -> str:
    pattern = "|".join(map(re.escape, sorted(swaps, key=len, reverse=True)))
    return re.sub(rf"(?<![\d.,])(?:{pattern})", lambda match: swaps[match[0]], text)

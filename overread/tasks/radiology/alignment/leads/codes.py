"""Classes on scales that no list has: "F3", "UTD P1", "mrTRG 3", "estágio II de Eichenholtz"."""

import re
from collections.abc import Iterator

from overread.tasks.radiology.alignment.digest import ROOT
from overread.tasks.radiology.alignment.suspicion import Suspicion
from overread.text.numerals import ROMAN
from overread.text.statements import Passage

_FUSED = re.compile(r"([A-Za-z]{1,5})(\d[a-c]?)")
_VALUE = re.compile(r"(\d|[IV]{1,3}|[A-D])([a-cA-C]?)")
_REACH = 2
Codes = dict[str, dict[str, Passage]]


def other_codes(dictation: list[Passage], report: list[Passage]) -> Iterator[Suspicion]:
    """A name that has one value in the dictation, and only another in the report."""
    given = _codes(dictation)
    said = _codes(report) if given else {}
    for name in sorted(given.keys() & said.keys()):
        for new in sorted(said[name].keys() - given[name].keys()):
            gone = sorted(given[name].keys() - said[name].keys())
            was = (gone or sorted(given[name]))[0]
            cues = ("the value is gone",) * bool(gone) + ("the code is one word",) * name.isupper()
            problem = f"{was.upper()} became {new.upper()}"
            yield Suspicion("other code", "category", problem, given[name][was], said[name][new], cues)


def _codes(passages: list[Passage]) -> Codes:
    found: Codes = {}
    for passage in passages:
        for name, value in _named_values(passage):
            found.setdefault(name, {}).setdefault(value, passage)
    return found


def _named_values(passage: Passage) -> Iterator[tuple[str, str]]:
    sentence = passage.sentence
    names = {
        word for statement in passage.statements for word in (*statement.unknown, *statement.term) if len(word) > 2
    }
    sizes = " ".join(measure.text for measure in passage.measures)
    for index, word in enumerate(sentence.words):
        if len(word) > 6 or not (names or word[-1].isdigit()):
            continue
        written = sentence.quote(index, index + 1)
        if (fused := _FUSED.fullmatch(written)) and _is_a_code(fused[1].upper(), passage):
            yield fused[1].upper(), fused[2]
        elif names and (value := _VALUE.fullmatch(written)) and written not in sizes and (index or written != "A"):
            for name in names.intersection(sentence.stems[max(index - _REACH, 0) : index + _REACH + 1]):
                yield name[:ROOT], ROMAN.get(value[1].lower(), value[1].lower()) + value[2].lower()


def _is_a_code(letters: str, passage: Passage) -> bool:
    """And no vertebra. A dictation's bare "T3" may be a stage, where the report has one."""
    if letters == "T":
        return passage.section == "dictation" or "T stage" in passage.attributes
    return letters not in ("C", "D", "L", "S", "X")

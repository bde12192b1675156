"""A case, and a report as the checks see it."""

from dataclasses import dataclass
from functools import cached_property

from overread.files import compose
from overread.tasks.base import Case
from overread.tasks.radiology.alignment.conflict import Conflict
from overread.tasks.radiology.alignment.whole import Alignment
from overread.tasks.radiology.coverage import Coverage, coverage
from overread.tasks.radiology.exam import Exam, read_exam
from overread.tasks.radiology.house import House
from overread.tasks.radiology.markup import plain_lines, visible_lines
from overread.tasks.radiology.sections import lay_out
from overread.tasks.radiology.wording import Watched, watched
from overread.text.statements import Passage


@dataclass(kw_only=True)
class RadiologyCase(Case):
    exam: str
    findings: str
    """The dictation."""


class Report:
    """An answer, read once. What needs the reader is worked out when a check first asks for it."""

    def __init__(self, case: RadiologyCase, html: str, house: House) -> None:
        self.html, self.house, self._case = html, house, case
        composed = compose(html)
        self.lines = plain_lines(composed) if house.plain_text else visible_lines(composed)
        layout = lay_out(self.lines, house.headings)
        self.title = layout.title
        self._lines = layout.sections
        self.sections = {name: "\n".join(lines).strip() for name, lines in layout.sections.items()}
        """The text of "technique", "findings" and "conclusion", where the report has them, in its order."""

    @property
    def text(self) -> str:
        """All that a reader of the report sees."""
        return "\n".join(line.text for line in self.lines).strip()

    @cached_property
    def exam(self) -> Exam:
        """The exam that was asked for."""
        return read_exam(self._case.exam, self._case.locale)

    @cached_property
    def titled(self) -> Exam:
        """The exam that the title names."""
        return read_exam(self.title.text if self.title else "", self._case.locale)

    @property
    def _sites(self) -> frozenset[str]:
        return self.exam.sites if self.exam.places else self.exam.sites | self.titled.sites

    @cached_property
    def passages(self) -> dict[str, list[Passage]]:
        """Each section's sentences. A report without a findings heading is still read, as if it had one."""
        lines = {name: lines for name, lines in self._lines.items() if name != "aside"}
        if "findings" not in lines:
            untitled = [self.title.text] if self.title and not self.titled.modalities else []
            lines["findings"] = untitled + lines.pop("preamble", []) + lines.pop("technique", [])
        return {name: self.house.reader.read(text, name, self._sites) for name, text in lines.items()}

    @cached_property
    def dictation(self) -> list[Passage]:
        lines = compose(self._case.findings).splitlines()
        written_out = [p.sentence for name in ("findings", "conclusion") for p in self.passages.get(name, ())]
        return self.house.reader.read_dictation(lines, self._sites, written_out)

    @property
    def is_unenhanced(self) -> bool:
        """The exam says so; or it leaves that open, and neither the dictation nor the technique speaks of contrast."""
        dictated = [passage for passage in self.dictation if passage.contrast]
        if self.exam.modalities == ("US",):  # Where "enhancement" may be of sound.
            dictated = [passage for passage in dictated if any("contrast" in s.roles for s in passage.statements)]
        if self.exam.contrast or dictated:
            return False
        if self.exam.contrast is False:
            return True
        technique = [*self.passages.get("preamble", ()), *self.passages.get("technique", ())]
        is_stated = self.exam.angiographic or self.titled.contrast or any(passage.contrast for passage in technique)
        return bool(self.exam.modalities) and not is_stated

    @property
    def with_contrast(self) -> list[Passage]:
        """The sentences that speak of contrast as given. In an ultrasound, "hypovascular" speaks of Doppler."""
        found = [passage for section in self.passages.values() for passage in section if passage.contrast]
        if self.exam.modalities != ("US",):
            return found
        return [
            p
            for p in found
            if not any("vascular" in words for words in p.contrast) or any("contrast" in s.roles for s in p.statements)
        ]

    @cached_property
    def alignment(self) -> Alignment:
        return Alignment(self.exam, self.dictation, self.passages)

    @cached_property
    def coverage(self) -> Coverage:
        return coverage(self.exam, self.passages["findings"])

    @cached_property
    def watched(self) -> list[Watched]:
        """The terms of the house style's lists that the report uses."""
        return watched([p for passages in self.passages.values() for p in passages], self.house)

    def conflicts(self, case: RadiologyCase, *kinds: str) -> list[Conflict]:
        """Where the report departs from the case's dictation, in the given ways or in any."""
        report = self if case is self._case else Report(case, self.html, self.house)
        return [conflict for conflict in report.alignment.conflicts if not kinds or conflict.kind in kinds]

"""Write and grade radiology reports in process, for the tests of this folder."""

import re
from dataclasses import dataclass, replace
from functools import cache

from overread.grading.rubric import load_rubric

EN, PT = "en-US", "pt-BR"
HEADINGS = {EN: ("Technique", "Findings", "Impression"), PT: ("Técnica", "Análise", "Conclusão")}


@cache
def rubric():
    return load_rubric("radiology")


def grade(row, output):
    return rubric().grade(rubric().task.case(row), output)


def failed(record):
    """The evidence of each failed check."""
    assert record.error is None
    return {failure.check: failure.evidence for failure in record.failed}


def quotes(evidence):
    return re.findall("“(.+?)”", evidence, re.DOTALL)


def edited(text, edits):
    for old, new in edits:
        assert old in text, f"nothing to edit: {old!r}"
        text = text.replace(old, new)
    return text


@dataclass(frozen=True)
class Example:
    """A case with a report. Sections hold one line of the report on each of theirs."""

    locale: str
    exam: str
    dictation: str
    title: str
    technique: str
    findings: str
    conclusion: str

    @property
    def row(self):
        return {"id": "example", "locale": self.locale, "exam": self.exam, "findings": self.dictation}

    @property
    def html(self):
        sections = zip(HEADINGS[self.locale], (self.technique, self.findings, self.conclusion), strict=True)
        parts = [f"<b>{heading}</b>\n{text.strip()}".replace("\n", "<br>") for heading, text in sections if text]
        return "<br><br>".join([f"<center><b>{self.title}</b></center>", *parts])

    def but(self, **changes):
        return replace(self, **changes)

    def adding(self, line):
        return self.but(findings=f"{self.findings.strip()}\n{line}")

    def grade(self, *edits):
        """Each edit is (old, new), and is made throughout the report."""
        return grade(self.row, edited(self.html, edits))


def brief(locale, exam, dictation, findings, conclusion):
    return Example(locale, exam, dictation, exam.upper(), "", findings, conclusion)


def critical(record):
    return {failure.check for failure in record.failed if failure.severity == "critical"}

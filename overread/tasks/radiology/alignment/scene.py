"""A dictation and a report, paired, for the rules to look at."""

from dataclasses import dataclass

from overread.tasks.radiology.alignment.digest import Digest
from overread.tasks.radiology.alignment.matching import Matching
from overread.tasks.radiology.exam import Exam
from overread.text.lexicon import Site
from overread.text.statements import Passage, Statement


@dataclass
class Scene:
    exam: Exam
    dictation: Digest
    places: dict[Statement, list[Site]]
    """Where each dictated claim is."""
    findings: Matching
    conclusion: Matching

    def part_with(self, passage: Passage | None) -> Matching:
        return self.conclusion if passage and passage.section == "conclusion" else self.findings

    def other_part(self, part: Matching) -> Matching:
        return self.findings if part is self.conclusion else self.conclusion

"""A whole report against its dictation."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain, takewhile
from typing import NamedTuple

from overread.tasks.radiology.alignment import changes
from overread.tasks.radiology.alignment.anchoring import is_implied
from overread.tasks.radiology.alignment.categories import categories
from overread.tasks.radiology.alignment.choosing import match
from overread.tasks.radiology.alignment.conclusions import shortcomings
from overread.tasks.radiology.alignment.conflict import Conflict
from overread.tasks.radiology.alignment.denials import denied_by_report, denied_diagnoses
from overread.tasks.radiology.alignment.digest import Digest
from overread.tasks.radiology.alignment.flips import turned_words
from overread.tasks.radiology.alignment.history import complete
from overread.tasks.radiology.alignment.inventions import Support
from overread.tasks.radiology.alignment.leads import leads
from overread.tasks.radiology.alignment.likeness import whereabouts
from overread.tasks.radiology.alignment.measurements import measurements
from overread.tasks.radiology.alignment.omissions import omissions
from overread.tasks.radiology.alignment.resolutions import is_about_what_has_gone
from overread.tasks.radiology.alignment.rivals import rivals
from overread.tasks.radiology.alignment.scene import Scene
from overread.tasks.radiology.alignment.substitutions import addresses, substitutions
from overread.tasks.radiology.alignment.suspicion import Suspicion
from overread.tasks.radiology.alignment.weighing.cues import Cues
from overread.tasks.radiology.alignment.weighing.weights import ALSO, STRICT, SURE, UNSURE, family, points_of
from overread.tasks.radiology.exam import Exam
from overread.text.statements import Passage, Statement

_DROPPED = "dropped"


class Weighed(NamedTuple):
    suspicion: Suspicion
    points: int
    reasons: dict[str, int]
    """The points of each cue."""


class Alignment:
    def __init__(self, exam: Exam, dictation: list[Passage], report: dict[str, list[Passage]]) -> None:
        self._exam, self._dictation = exam, dictation
        complete(dictation, exam)
        self.dictated = [s for passage in dictation for s in passage.statements if s.positive]
        """The dictation's affirmed and uncertain statements."""
        self._claims = {given: whereabouts(given) for given in self.dictated}
        self.findings = match(report.get("findings", []), self._claims)
        self.conclusion = match(report.get("conclusion", []), self._claims)
        self._elsewhere = match(report.get("preamble", []) + report.get("technique", []), self._claims)
        self._scene = Scene(exam, Digest(dictation), self._claims, self.findings, self.conclusion)
        self._support = Support(dictation, self._claims)
        found: dict[object, Suspicion] = {}
        for one in chain(self._presence(), self._details(), self._summary(), leads(self._scene)):
            is_excused = one.kind == "invented" and is_implied(one.reported, self._scene)
            if is_excused or is_about_what_has_gone(one, self._scene):
                continue
            first = found.setdefault((family(one), one.kind, one.problem, one.texts, one.rule in STRICT), one)
            if first.rule != one.rule:
                first.cues += (ALSO + one.rule, *one.cues)
        self.suspicions = [one for one in found.values() if one.kind != _DROPPED]
        """All that the rules have noticed."""
        self._dropped = [one for one in found.values() if one.kind == _DROPPED]
        self.cues = Cues(self._scene, self.suspicions)

    @cached_property
    def weighed(self) -> list[Weighed]:
        """The suspicions, the gravest first."""
        found = ((one, points_of(one, self.cues.of(one))) for one in self.suspicions)
        return sorted((Weighed(one, sum(why.values()), why) for one, why in found), key=lambda one: -one.points)

    @cached_property
    def conflicts(self) -> list[Conflict]:
        """Several rules may notice one fault: two sentences conflict once a kind, and are then not doubted too."""
        found: dict[object, Conflict] = {}
        faulted: set[Passage | None] = set()
        flipped = {one.reported for one, points, _ in self.weighed if points > SURE and one.kind == "negation"}
        for one, points, _ in takewhile(lambda weighed: weighed.points > UNSURE, self.weighed):
            if one.kind == "invented" and one.reported in flipped:
                continue
            dictated, reported = one.texts
            if not dictated and isinstance(one.reported, Statement):
                dictated = self._support.nearest(one.reported)
            if points > SURE:
                key = (one.kind, one.source, one.passage or one.problem)
                found.setdefault(key, Conflict(one.kind, one.problem, dictated, reported))
            elif faulted.isdisjoint({one.source, one.passage} - {None}):
                found[one] = Conflict("unsure", f"unsure, but perhaps {one.problem}", dictated, reported)
            faulted |= {one.source, one.passage}
        return [*found.values(), *(Conflict(one.kind, one.problem, *one.texts) for one in self._dropped)]

    def _presence(self) -> Iterator[Suspicion]:
        """Whether each finding is there, and nothing else."""
        for part in (self.findings, self.conclusion):
            yield from denied_by_report(part, self.dictated, self._dictation)
            yield from turned_words(self._dictation, part.passages)
        for part in (self.findings, self.conclusion, self._elsewhere):
            yield from self._support.inventions(part)
        yield from omissions(self.dictated, self.findings, self.conclusion)

    def _details(self) -> Iterator[Suspicion]:
        """Whether each has its side, level, site, grade, category and size."""
        findings, conclusion, dictation = self.findings, self.conclusion, self._scene.dictation
        for part in (findings, conclusion):
            yield from changes.changed(part, findings)
            yield from substitutions(dictation, part)
            yield from rivals(dictation, part)
        yield from addresses(dictation, findings.digest)
        yield from changes.narrowed(findings, conclusion, self._exam.sides)
        yield from categories(self._dictation, findings.passages, conclusion.passages)
        yield from measurements(self._dictation, findings, conclusion)

    def _summary(self) -> Iterator[Suspicion]:
        yield from denied_diagnoses(self.conclusion, self._claims)
        yield from shortcomings(self.conclusion, self.dictated)

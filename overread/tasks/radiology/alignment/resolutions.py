"""A follow-up's dictation names the disease that was, and a report may rightly say that it has gone."""

from overread.tasks.radiology.alignment.likeness import KIN, relation
from overread.tasks.radiology.alignment.scene import Scene
from overread.tasks.radiology.alignment.suspicion import Suspicion
from overread.text.statements import Passage, Statement
from overread.text.wordlists import has_root


def is_about_what_has_gone(suspicion: Suspicion, scene: Scene) -> bool:
    given, said = suspicion.dictated, suspicion.reported
    if not isinstance(given, Statement):
        return False
    is_over = speaks_of_resolution(given.passage) and all(measure.prior for measure in given.measures)
    if given.positive:
        is_misread = is_over and len(given.passage.statements) == 1
        is_lacking = suspicion.kind in ("negation", "conclusion", "omitted", "urgent")
        return is_lacking and (is_misread or _has_gone(given, scene))
    if not is_over or not isinstance(said, Statement) or suspicion.kind != "negation":
        return False
    is_receding = said.passage.attributes.get("trend") == frozenset(("better",))
    return is_receding or "past" in said.roles or speaks_of_resolution(said.passage)


def _has_gone(given: Statement, scene: Scene) -> bool:
    """The dictation speaks of resolution and gives it no present state, and the report has it only as resolved."""
    is_present = not given.attributes.keys().isdisjoint(("trend", "grade"))
    is_present = is_present or (any(not m.prior for m in given.measures) and not speaks_of_resolution(given.passage))
    is_named = any(p.is_firm and p.reported.rank >= given.rank for p in scene.findings.about.get(given, ()))
    is_present = is_present or (is_named and not speaks_of_resolution(given.passage))
    if is_present or given.passage is not scene.dictation.passages[0]:
        return False
    denials = (*scene.findings.denials, *scene.conclusion.denials)
    is_resolved = any(relation(one, given) >= KIN and speaks_of_resolution(one.passage) for one in denials)
    return is_resolved and any(map(speaks_of_resolution, scene.dictation.passages))


def speaks_of_resolution(passage: Passage) -> bool:
    return has_root(passage.sentence.words, "root resolve")

"""A phrase that one text only denies and another only affirms, word for word and however it was parsed."""

from collections.abc import Iterator
from typing import NamedTuple

from overread.tasks.radiology.alignment.digest import Digest
from overread.tasks.radiology.alignment.leads.oppositions import AFFIRMS, DENIES
from overread.tasks.radiology.alignment.likeness import ELSEWHERE, nearness, whereabouts
from overread.tasks.radiology.alignment.scene import Scene
from overread.tasks.radiology.alignment.scope import sides_fit
from overread.tasks.radiology.alignment.suspicion import Suspicion, holding
from overread.text.negation import NEGATED
from overread.text.statements import Statement
from overread.text.wordlists import shared_words

_MOST = 60  # Keeps the cost linear.
_ROOT = 9
_LACKS = frozenset(("absence", "absent_flow", "incompressibility"))
"""Findings that are affirmed in the words of a denial."""
_OBLIQUE = frozenset(("advice", "history", "past", "contralateral", "called normal"))


class _Wording(NamedTuple):
    denied: dict[Statement, set[str]]
    affirmed: dict[Statement, set[str]]
    """The roots of the words that each statement has in that way."""


def turned_phrases(scene: Scene) -> Iterator[Suspicion]:
    dictation, findings, conclusion = map(_wording, (scene.dictation, scene.findings.digest, scene.conclusion.digest))
    for section, kind in ((findings, "negation"), (conclusion, "conclusion")):
        for denial, claim, cues in _turned(dictation, section):
            yield Suspicion("phrase affirmed", "negation", AFFIRMS, denial, claim, cues)
        for denial, claim, cues in _turned(section, dictation):
            yield Suspicion("phrase denied", kind, DENIES, claim, denial, cues)
    for denial, claim, cues in _turned(findings, conclusion):
        if not _having(findings.denied[denial], dictation.affirmed):
            problem = f"{AFFIRMS} in the findings: “{denial.passage.text}”"
            yield Suspicion("body's phrase affirmed", "conclusion", problem, None, claim, cues)
    for denial, claim, cues in _turned(conclusion, findings):
        if (pair := scene.findings.chosen.get(claim)) and not _having(conclusion.denied[denial], dictation.denied):
            yield Suspicion("body's phrase denied", "conclusion", DENIES, pair.dictated, denial, cues)


def _wording(text: Digest) -> _Wording:
    found, idle = _Wording({}, {}), shared_words("beside a denial") | shared_words("preposition")
    for statement in (*text.claims[:_MOST], *text.denials[:_MOST]):
        passage = statement.passage
        for at in range(statement.start, statement.end):
            word, is_denied = passage.sentence.words[at], at in passage.denied
            if len(word) > 2 and word not in idle and (is_denied or statement.positive):
                side = found.denied if is_denied else found.affirmed
                side.setdefault(statement, set()).add(passage.sentence.stems[at][:_ROOT])
    return found


def _having(roots: set[str], statements: dict[Statement, set[str]]) -> list[Statement]:
    return [statement for statement, own in statements.items() if roots <= own]


def _turned(denying: _Wording, affirming: _Wording) -> Iterator[tuple[Statement, Statement, tuple[str, ...]]]:
    for denial, roots in denying.denied.items():
        if denial.polarity != NEGATED or not denial.roles.isdisjoint(_OBLIQUE) or _having(roots, denying.affirmed):
            continue
        if len(roots) == 1 and not (denial.findings or denial.unknown):
            continue  # "A non-bony coalition" denies nothing of the bone.
        claims = [claim for claim in _having(roots, affirming.affirmed) if _may_be_meant(claim, denial)]
        noun = {stem[:_ROOT] for stem in denial.term} & roots or roots
        if claims and not _having(noun, affirming.denied):
            cues = {
                "the phrase has several words": len(roots) > 1,
                "both affirm its noun": bool(_having(noun, denying.affirmed)),
            }
            yield denial, claims[0], holding(cues)


def _may_be_meant(claim: Statement, denial: Statement) -> bool:
    here = denial.sites or [site for site in denial.passage.sites if not site.tissue]
    is_there = nearness(here, whereabouts(claim)) != ELSEWHERE
    is_there = is_there and claim.kinds.isdisjoint(_LACKS)
    return is_there and claim.roles.isdisjoint(_OBLIQUE) and sides_fit(denial, claim)

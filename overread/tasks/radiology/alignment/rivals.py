"""One kind of a finding in place of another: subdural for subarachnoid, extrusion for protrusion, valgus for varus."""

from collections.abc import Iterator
from functools import cache

from overread.tasks.radiology.alignment.attributes import shared
from overread.tasks.radiology.alignment.digest import Digest, short
from overread.tasks.radiology.alignment.likeness import ELSEWHERE, nearness, whereabouts
from overread.tasks.radiology.alignment.matching import Matching
from overread.tasks.radiology.alignment.suspicion import Suspicion
from overread.tasks.radiology.exam import DATA
from overread.text.lexicon import Finding
from overread.text.negation import AFFIRMED
from overread.text.statements import Passage, Statement
from overread.text.wordlists import has_root, read_lists


@cache
def exclusions() -> dict[str, set[str]]:
    """For a finding, those that exclude it."""
    found: dict[str, set[str]] = {}
    for line in (line for lines in read_lists(DATA / "rivals.txt").values() for line in lines):
        for name in line.split():
            found.setdefault(name, set()).update(set(line.split()) - {name})
    return found


def rivals(dictation: Digest, part: Matching) -> Iterator[Suspicion]:
    """The dictated kind is nowhere in the section, and one that excludes it, and was never dictated, has its place."""
    excluded, written = exclusions(), part.digest.kinds
    for claim in part.claims:
        if claim.polarity != AFFIRMED or not claim.roles.isdisjoint(("advice", "caveat", "past")):
            continue
        for said in (f for f in claim.findings if f.name in excluded and f.name not in dictation.kinds):
            for given in dictation.claims:
                gone = [f for f in given.findings if not f.kinds.isdisjoint(excluded[said.name] - written)]
                is_spelled = bool(given.term) and short(given.term) <= short(claim.passage.sentence.stems)
                is_guessed = said is not claim.findings[0] and shared(claim.measures, given.measures)
                is_guessed |= any(said.name in finding.like for finding in given.findings[:1])
                is_guessed |= "composed" in claim.roles and "better" in given.attributes.get(
                    "trend", ()
                )  # It has shrunk.
                if gone and not is_spelled and not is_guessed and _is_about(claim, given, part):
                    yield _conflict(gone[0], said, given, claim)
        if "absent_flow" in claim.kinds and "absent_flow" not in dictation.kinds:
            yield from _lost_flow(claim, dictation.passages, part)


def _is_about(claim: Statement, given: Statement, part: Matching) -> bool:
    """Its sentence is about the dictated sentence, or about nothing else."""
    sources = {pair.dictated.passage for s in claim.passage.statements if (pair := part.chosen.get(s))}
    is_free = claim not in part.chosen and nearness(whereabouts(claim), whereabouts(given)) != ELSEWHERE
    return "history" not in given.roles and (given.passage in sources or not sources or is_free)


def _conflict(gone: Finding, said: Finding, given: Statement, claim: Statement) -> Suspicion:
    problem = f"{gone.name} became {said.name}".replace("_", " ")
    return Suspicion("rival", "grade", problem, given, claim)


def speaks_of_flow(passage: Passage) -> bool:
    return has_root(passage.sentence.words, "root flow")


def _lost_flow(claim: Statement, dictation: list[Passage], part: Matching) -> Iterator[Suspicion]:
    """A dictation says "with flow" or "vascular", which name no finding of their own."""
    for source in dictation:
        is_plain = all(s.positive and s.kinds.isdisjoint(("occlusion", "thrombosis")) for s in source.statements)
        if speaks_of_flow(source) and is_plain and claim.passage in part.homes.get(source, ()):
            yield Suspicion("lost flow", "negation", "denies the flow that was dictated", source, claim)

"""What a dictation leaves to be understood from its order: that it opens with history, and that a side carries on."""

from itertools import pairwise

from overread.tasks.radiology.alignment.likeness import touching
from overread.tasks.radiology.exam import Exam
from overread.text.derivation import UNLISTED
from overread.text.lexicon import INCIDENTAL
from overread.text.negation import UNCERTAIN
from overread.text.scales import UNNAMED
from overread.text.statements import Passage, Statement

_MECHANISMS = frozenset(("injury", "sprain"))
_AFTER = frozenset(("post", "pos", "apos", "after"))
_OBSERVED = frozenset(("level", "grade", "segment", "clock", UNNAMED))


def mark_history(dictation: list[Passage], exam: Exam) -> None:
    """“Breast cancer, on chemotherapy.” need not be in the report of a leg's veins."""
    for passage in dictation[: min(2, len(dictation) - 1)]:
        claims = passage.statements
        if any(measure.kind not in ("number", "weeks") for measure in passage.measures) or not _OBSERVED.isdisjoint(
            passage.attributes
        ):
            return
        if not any(_is_clinical(claim, exam, first=passage is dictation[0]) for claim in claims):
            return
        words = passage.sentence.words
        for claim in claims:
            if ":" not in words or claim.start < words.index(":"):
                claim.roles.add("history")


def _is_clinical(claim: Statement, exam: Exam, *, first: bool) -> bool:
    if "symptom" in claim.roles or (claim.roles & {"history", "advice", "past"} and first):
        return True
    if not first or not claim.positive:
        return False
    if "postoperative" in claim.kinds and not _AFTER.isdisjoint(claim.passage.sentence.words):
        return True
    if all(other.polarity == UNCERTAIN and not other.attributes for other in claim.passage.statements):
        return True  # The question that was asked
    if not claim.findings:
        return bool(claim.unknown) and (not claim.sites or not claim.attributes)
    if claim.findings[0].name[0] == UNLISTED:
        return claim.findings[0].name.endswith("emi")  # Of the blood, which no scan shows.
    sites = [site for site in claim.location if not site.tissue]
    if sites and exam.places and all(site.within.isdisjoint(exam.places) for site in sites):
        return "malignancy" in claim.kinds
    if "injury" in claim.parts and len(claim.passage.sentence.words) < 3 and not claim.sites and not claim.attributes:
        return True
    if any(finding.clinical or finding.name == "malignancy" for finding in claim.findings):
        return (
            claim is claim.passage.statements[0]
            and not claim.attributes
            and (not claim.sites or "malignancy" in claim.kinds)
        )
    return claim.findings[0].name in _MECHANISMS and all(not site.parents for site in claim.sites)


def carry_sides(dictation: list[Passage]) -> None:
    """In "Left ovary enlarged, without flow. Torsion.", the torsion is on the left."""
    for before, passage in pairwise(dictation):
        sides = before.attributes.get("side", frozenset())
        sources = [s for s in before.statements if s.positive and s.findings and "history" not in s.roles]
        if len(sides) == 1 and sources and passage.statements and "side" not in passage.attributes:
            claim = passage.statements[0]
            is_there = not claim.location or touching(claim.location, [site for s in sources for site in s.location])
            if claim.positive and claim.rank > INCIDENTAL and not claim.sites and not claim.measures and is_there:
                claim.attributes["side"] = sides
                claim.inherited.add("side")

"""What a dictation leaves to be understood from its order: that it opens with history, and that a side carries on."""

from itertools import pairwise, takewhile

from overread.tasks.radiology.alignment.likeness import DESCRIBES, is_unlisted, is_wide, relation, touching
from overread.tasks.radiology.exam import Exam
from overread.text.dates import is_a_year
from overread.text.derivation import UNLISTED
from overread.text.lexicon import INCIDENTAL
from overread.text.negation import AFFIRMED, UNCERTAIN
from overread.text.scales import UNNAMED
from overread.text.statements import NORMAL, Passage, Statement
from overread.text.wordlists import shared_words

_MECHANISMS = frozenset(("injury", "sprain"))
_KNOWN = _MECHANISMS | {"postoperative", "device", "malignancy"}
_REMEMBERED = 20
_OBSERVED = frozenset(("level", "grade", "segment", "clock", UNNAMED))


def complete(dictation: list[Passage], exam: Exam) -> None:
    _mark_history(dictation, exam)
    _mark_reasons(dictation)
    _mark_questions(dictation)
    _carry_sides(dictation)
    _carry_sites(dictation)
    claims = [statement for passage in dictation for statement in passage.statements if statement.positive]
    for given in claims if len(exam.sides) == 1 else ():
        if "side" not in given.attributes and "contralateral" not in given.roles:
            given.attributes["side"] = exam.sides
            given.inherited.add("side")
    if any(map(_calls_all_normal, dictation)):
        if _calls_all_normal(dictation[min(1, len(dictation) - 1)]) and not dictation[0].measures:
            for given in dictation[0].statements if "side" not in dictation[0].attributes else ():
                given.roles |= {"history"} if given.positive else set()  # "Macrocephaly. Normal exam."
        for given in claims:  # "Normal. Right kidney 10 cm."
            given.roles |= set() if given.findings else {"called normal"}


def _calls_all_normal(passage: Passage) -> bool:
    return len(passage.statements) == 1 and all(
        s.polarity == NORMAL and not (s.sites or s.kinds or s.attributes or "rest" in s.roles)
        for s in passage.statements
    )


def _mark_history(dictation: list[Passage], exam: Exam) -> None:
    """“Breast cancer, on chemotherapy.” need not be in the report of a leg's veins."""
    for passage in dictation[: min(2, len(dictation) - 1)]:
        claims, first = passage.statements, passage is dictation[0]
        is_a_complaint = (
            first and any("symptom" in claim.roles for claim in claims) and "side" not in passage.attributes
        )
        is_observed = not is_a_complaint and not _OBSERVED.isdisjoint(passage.attributes)
        found = (size for claim in claims if claim.findings or "symptom" not in claim.roles for size in claim.measures)
        if is_observed or any(measure.kind not in ("number", "weeks") for measure in found):
            return
        if not any(_is_clinical(claim, exam, first=first) for claim in claims):
            return
        words = passage.sentence.words
        for claim in (claims[0], *takewhile(lambda claim: not _is_observed(claim), claims[1:])):
            if ":" not in words or claim.start < words.index(":"):
                claim.roles.add("history")


def _mark_questions(dictation: list[Passage]) -> None:
    """What "s/p fusion, r/o loosening" asks about, a report may deny or leave out."""
    for passage in dictation[: min(2, len(dictation) - 1)]:
        words = passage.sentence.words
        cue = next((at for at, word in enumerate(words) if word in shared_words("asks")), len(words))
        is_doubt = not shared_words("cannot").isdisjoint(words[max(cue - 3, 0) : cue])
        asked = [] if is_doubt else [s for s in passage.statements if s.end > cue and s.polarity == UNCERTAIN]
        if words[-1] == "?" and passage is dictation[0] and not passage.measures:
            asked += passage.statements[-1:]
        for claim in (claim for claim in asked if all(measure.kind == "weeks" for measure in claim.measures)):
            claim.roles.add("history")


def _mark_reasons(dictation: list[Passage]) -> None:
    """In "hepatectomy for metastases", the metastases are gone."""
    for passage in dictation:
        for operation, claim in pairwise(passage.statements):
            before = passage.sentence.words[max(claim.start - 1, 0) : claim.start + 1]
            is_done = "postoperative" in operation.kinds or (
                "device" in operation.kinds and "history" in operation.roles
            )
            if is_done and not claim.measures and not shared_words("reason").isdisjoint(before):
                claim.roles.add("history")


def _is_observed(claim: Statement) -> bool:
    """In "s/p CABG, second wire fractured", the history has ended."""
    is_found = claim.polarity == AFFIRMED and bool(claim.findings) and claim.roles.isdisjoint(("symptom", "history"))
    is_known = not claim.kinds.isdisjoint(_KNOWN) or any(finding.clinical for finding in claim.findings)
    is_listed = claim.passage.sentence.words[claim.start - 1] == ","
    return is_found and is_listed and not is_known


def _is_clinical(claim: Statement, exam: Exam, *, first: bool) -> bool:
    if "symptom" in claim.roles or (claim.roles & {"history", "advice", "past"} and first):
        return True
    if not first or not claim.positive:
        return False
    if _is_background(claim):
        return True
    is_asked = claim.passage.sentence.words[-1] == "?" and not claim.passage.attributes
    if is_asked or all(other.polarity == UNCERTAIN and not other.attributes for other in claim.passage.statements):
        return True  # The question that was asked
    if not claim.findings:
        return bool(claim.unknown) and (not claim.sites or not claim.attributes)
    if claim.findings[0].name[0] == UNLISTED:
        return claim.findings[0].name.endswith("emi")  # Of the blood, which no scan shows.
    sites = [site for site in claim.location if not site.tissue]
    if sites and exam.places and all(site.within.isdisjoint(exam.places) for site in sites):
        return not claim.kinds.isdisjoint(("malignancy", "postoperative"))
    if "injury" in claim.parts and len(claim.passage.sentence.words) < 3 and not claim.sites and not claim.attributes:
        return True
    if any(finding.clinical or finding.name == "malignancy" for finding in claim.findings):
        return (
            (claim is claim.passage.statements[0] or not (claim.passage.sites or claim.passage.statements[0].location))
            and claim.attributes.keys() <= {"age"}
            and (not claim.sites or "malignancy" in claim.kinds)
        )
    return claim.findings[0].name in _MECHANISMS and all(not site.parents for site in claim.sites)


def _is_background(claim: Statement) -> bool:
    """“Staging”, “paralysis after aortic repair”, “seminoma, orchiectomy” and “pelvic trauma, unstable”."""
    words, others = claim.passage.sentence.words, claim.passage.statements
    is_timed = any(measure.kind == "weeks" for measure in claim.passage.measures)
    is_sequel = is_timed or "postoperative" in claim.kinds or is_unlisted(claim) or not claim.passage.sites
    is_sequel = is_sequel and not shared_words("after").isdisjoint(words)
    is_treated = "malignancy" in claim.kinds and any("postoperative" in other.kinds for other in others)
    is_mechanism = any(f.name in _MECHANISMS for f in claim.findings[:1]) and any(map(is_wide, claim.sites[:1]))
    is_dated = any(map(is_a_year, words[claim.start : claim.end + 1])) and claim.attributes.keys() <= {"side", "plane"}
    is_dated = is_dated and len(words) < 8 and shared_words("than").isdisjoint(words)  # "DVT in 2021"
    is_unqualified = claim.attributes.keys() <= {"stability"}
    return (
        is_sequel
        or is_dated
        or not shared_words("follow up").isdisjoint(words)
        or (is_unqualified and (is_treated or is_mechanism))
    )


def _carry_sides(dictation: list[Passage]) -> None:
    """In "Left ovary enlarged, without flow. Torsion.", the torsion is on the left."""
    earlier: list[Statement] = []
    for passage in dictation:
        claim = passage.statements[0] if passage.statements and "side" not in passage.attributes else None
        if claim and claim.positive and claim.rank > INCIDENTAL and _is_a_bare_name(claim):
            there = [s for s in earlier[-_REMEMBERED:] if not claim.location or touching(claim.location, s.location)]
            signs = [source for source in there if relation(claim, source) >= DESCRIBES]
            signs = signs or ([] if "grade" in claim.attributes else there)
            if (
                "free_fluid" not in claim.kinds
                and len(sides := frozenset().union(*(source.attributes["side"] for source in signs))) == 1
            ):
                claim.attributes["side"] = sides
                claim.inherited.add("side")
                claim.roles.add("sided by its signs")
        earlier += (
            s
            for s in passage.statements
            if s.positive and s.findings and "side" in s.attributes and "history" not in s.roles
            if "displacement" not in s.kinds or "dislocation" in s.kinds  # A stalk is pushed away from its tumour.
        )


def _is_a_bare_name(claim: Statement) -> bool:
    return not ((claim.sites and "site" not in claim.inherited) or claim.measures or "rest" in claim.roles)


def _carry_sites(dictation: list[Passage]) -> None:
    """In "Ring-enhancing frontal lesion. Abscess.", the abscess is frontal."""
    for before, passage in pairwise(dictation):
        claim = passage.statements[0] if len(passage.statements) == 1 else None
        if claim and claim.positive and claim.rank > INCIDENTAL and not (claim.location or claim.measures):
            signs = [s for s in before.statements if s.positive and "history" not in s.roles and s.sites]
            for sign in [s for s in signs if "lesion" in s.kinds and relation(claim, s) >= DESCRIBES][:1]:
                claim.sites = sign.sites[:]
                claim.inherited.add("site")

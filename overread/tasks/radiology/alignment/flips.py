"""What the report affirms although the dictation denied it."""

from collections.abc import Iterator

from overread.tasks.radiology.alignment.likeness import (
    DESCRIBES,
    LIKE,
    SAME,
    THERE,
    touching,
)
from overread.tasks.radiology.alignment.matching import Matching
from overread.tasks.radiology.alignment.pairs import Pair
from overread.tasks.radiology.alignment.scope import PARTIAL, SOFT, denies, qualifiers_fit, reaches
from overread.tasks.radiology.alignment.suspicion import Suspicion
from overread.text.lexicon import SIGN
from overread.text.negation import AFFIRMED, NEGATED
from overread.text.statements import NORMAL, Passage, Statement


def denial_of(claim: Statement, denials: list[Statement], matching: Matching) -> Statement | None:
    """The dictated denial that a reported claim goes against."""
    pair = matching.chosen.get(claim)
    is_dictated = pair is not None and pair.relation == SAME and not pair.conflicts and not pair.is_doubtful
    if pair is not None and "history" in pair.dictated.roles and "history" not in claim.roles:
        pair, is_dictated = None, False  # What was asked, or once was, stands against no denial of it.
    if claim.kinds == {"contact"}:
        denials = [denial for denial in denials if denial.polarity != NORMAL]  # What is touched may be intact.
    if not claim.findings or not claim.roles.isdisjoint(SOFT):
        return None
    if (
        pair is not None
        and pair.nearness != THERE
        and (denial := next((d for d in denials if _is_word_for_word(d, claim, matching)), None))
    ):
        return denial
    if is_dictated:
        return None
    for denial in denials:
        if _is_of_another(denial, claim, matching):
            continue
        if _is_its_opposite(denial, claim, matching):
            return denial
        if pair is None:
            goes_against = _spells(denial, claim) or (
                denies(denial, claim, strictly=False) and _is_within(denial, claim)
            )
            if goes_against and not _is_hearsay(denial, claim):
                return denial
        elif denial.polarity == NORMAL:
            if (
                pair.relation >= DESCRIBES
                and pair.dictated not in matching.named
                and pair.dictated.rank > SIGN
                and not pair.conflicts
            ):
                continue  # It is all that the section says of a dictated finding.
            is_apart = set(denial.sites).isdisjoint(pair.dictated.sites) and "site" not in claim.inherited
            is_apart = is_apart and denial.attributes.keys() <= claim.attributes.keys() and pair.relation < SAME
            if (
                (not pair.is_firm or is_apart)
                and (claim.rank > SIGN or "abnormality" in claim.kinds or not denial.kinds.isdisjoint(claim.kinds))
                and denies(denial, claim, strictly=True)
            ):
                return denial
        elif _is_turned(denial, pair, matching) or (not pair.is_another and _is_direct(denial, claim, pair.dictated)):
            return denial
    return None


def _is_turned(denial: Statement, pair: Pair, matching: Matching) -> bool:
    """The very words of the denial are affirmed, and the section denies them nowhere."""
    claim = pair.reported
    if not denial.findings or denial.findings[0] not in claim.findings or "rest" in denial.roles:
        return False
    if (
        pair.is_firm
        and not pair.is_doubtful
        and all(p is pair or p.relation < pair.relation for p in matching.about[pair.dictated])
    ):
        return False
    if (
        "narrowing" in denial.roles - claim.roles
        or not denial.attributes.keys() - denial.inherited <= claim.attributes.keys()
    ):
        return False
    is_there = "site" in denial.inherited or reaches(denial, claim, False)
    return is_there and qualifiers_fit(denial, claim, False) and denial.findings[0] not in matching.denied


def _is_direct(denial: Statement, claim: Statement, supported_by: Statement) -> bool:
    if not any(finding.name in claim.kinds | claim.parts for finding in denial.findings) and not _spells(denial, claim):
        return False
    if "age" in denial.attributes and "age" not in claim.attributes:
        return False
    if "described" in claim.roles and supported_by.findings and claim.findings[0].name in supported_by.kinds:
        return False
    if any(finding.name in supported_by.kinds | supported_by.parts for finding in denial.findings):
        return False  # "A nodule. No other lesion."
    return (
        reaches(denial, claim, False)
        and qualifiers_fit(denial, claim, False)
        and ("narrowing" not in denial.roles - claim.roles)
    )


def _is_hearsay(denial: Statement, claim: Statement) -> bool:
    """The denial is too narrow to touch the claim: it is of one spot, or it calls that very thing normal."""
    if denial.polarity == NORMAL:
        return not set(denial.unknown).isdisjoint(claim.term)
    return any(not s.positive and s.findings == denial.findings for s in claim.passage.statements)


def _spells(denial: Statement, claim: Statement) -> bool:
    """The denied word, which no list has, is in the claim's name: "no instability", "no itis"."""
    return not denial.findings and any(
        stem.endswith(word) for word in denial.unknown if len(word) > 2 for stem in claim.term
    )


def _is_within(denial: Statement, claim: Statement) -> bool:
    if denial.polarity == NORMAL or any(finding.name in claim.kinds for finding in denial.findings):
        return True
    return claim.rank > SIGN and any(finding.name in denial.kinds for finding in claim.findings)


def turned_words(dictation: list[Passage], section: list[Passage]) -> Iterator[Suspicion]:
    """Words that name no listed finding, denied in one text and affirmed in the other: "no solid component"."""
    said, given = _by_words(section, SOFT | PARTIAL), _by_words(dictation, SOFT | {"history"})
    for own, other, is_dictated in ((given, said, True), (said, given, False)):
        for words, statements in own.items():
            denial = next((s for s in statements if s.polarity == NEGATED and not s.findings), None)
            having = [s for theirs, claims in other.items() if words <= theirs for s in claims] if denial else []
            if denial is None or not having or any(claim.polarity != AFFIRMED for claim in having):
                continue
            is_also_affirmed = any(s.positive for theirs, claims in own.items() if words <= theirs for s in claims)
            if not is_also_affirmed and qualifiers_fit(denial, having[0], strictly=False):
                source, passage = (denial, having[0]) if is_dictated else (having[0], denial)
                yield Suspicion(
                    "turned word",
                    "negation",
                    "affirms what was denied" if is_dictated else "denies what was dictated",
                    source,
                    passage,
                )


def _by_words(passages: list[Passage], ignored: frozenset[str]) -> dict[frozenset[object], list[Statement]]:
    found: dict[frozenset[object], list[Statement]] = {}
    for statement in (s for passage in passages for s in passage.statements if s.polarity != NORMAL):
        qualities = [item for item in statement.attributes.items() if item[0] in ("texture", "stability", "activity")]
        is_bare = not (statement.findings or (statement.positive and statement.measures))
        sites = statement.sites if is_bare and "site" not in statement.inherited else ()
        words = frozenset((*(word[:7] for word in statement.unknown if len(word) > 3), *qualities, *sites))
        if words and statement.roles.isdisjoint(ignored):
            found.setdefault(words, []).append(statement)
    return found


def _is_of_another(denial: Statement, claim: Statement, matching: Matching) -> bool:
    """A fracture was dictated without displacement, and it is a fat pad that the report has displaced."""
    homes = matching.homes.get(denial.passage, ())
    is_a_detail = denial.rank == SIGN == claim.rank and ("site" in denial.inherited or "modifier" in denial.roles)
    has_a_subject = "modifier" in claim.roles or (bool(claim.sites) and not touching(claim.sites, denial.sites))
    return (
        is_a_detail
        and has_a_subject
        and bool(homes)
        and claim.passage not in homes
        and claim.passage.previous not in homes
    )


def _is_its_opposite(normal: Statement, claim: Statement, matching: Matching) -> bool:
    """A finding was dictated as homogeneous, and its sentence in the report has it heterogeneous."""
    name = claim.findings[0].name
    is_alone = len(normal.passage.statements) == 1 and not normal.sites  # "Flow preserved."
    is_about = is_alone or claim.passage in matching.homes.get(normal.passage, ())
    if normal.polarity != NORMAL or name not in normal.kinds or not is_about:
        return False
    is_kept = any(s.polarity == NORMAL and name in s.kinds for s in claim.passage.statements)
    is_dictated = any(pair.relation >= LIKE for pair in matching.candidates[claim])
    is_elsewhere = bool(claim.sites and normal.sites) and not touching(claim.sites, normal.sites)
    return not (is_kept or is_dictated or is_elsewhere) and qualifiers_fit(normal, claim, strictly=False)


def _is_word_for_word(denial: Statement, claim: Statement, matching: Matching) -> bool:
    """The same finding at the same named site, which the section does not deny anywhere."""
    if denial.polarity != NEGATED or denial.findings != claim.findings or denial.roles & {"rest", "narrowing"}:
        return False
    is_there = "site" not in denial.inherited | claim.inherited and bool(claim.sites) and denial.sites == claim.sites
    is_kept = any(other.findings == denial.findings and other.sites == denial.sites for other in matching.denials)
    return is_there and not is_kept and qualifiers_fit(denial, claim, strictly=False)

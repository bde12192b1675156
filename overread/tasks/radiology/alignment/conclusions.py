"""Whether the conclusion carries what matters in the dictation."""

from collections.abc import Iterator

from overread.tasks.radiology.alignment.attributes import KINDS, spell
from overread.tasks.radiology.alignment.likeness import ELSEWHERE, SAME, is_wide, nearness, whereabouts
from overread.tasks.radiology.alignment.matching import Matching
from overread.tasks.radiology.alignment.omissions import is_required
from overread.tasks.radiology.alignment.suspicion import Suspicion, holding
from overread.text.lexicon import INCIDENTAL, SIGN, SIGNIFICANT, URGENT
from overread.text.negation import AFFIRMED
from overread.text.statements import NORMAL, Statement

_SLIGHT_IF_MILD = frozenset(("degeneration", "stenosis", "bulging", "atherosclerosis", "free_fluid"))
HARMLESS = frozenset(("variant", "postoperative", "device"))


def urgency(statement: Statement) -> int:
    """The lexicon's rank, one lower for what is old, benign, or mild wear."""
    attributes = statement.attributes
    is_old = statement.has("age", "chronic") or statement.has("nature", "benign")
    is_mild = max(attributes.get("grade", "9")) <= "1" and not statement.kinds.isdisjoint(_SLIGHT_IF_MILD)
    is_calcified = "nodule" in statement.kinds and any("calcification" in s.kinds for s in statement.passage.statements)
    return statement.rank - (statement.rank >= SIGNIFICANT and (is_old or is_mild or is_calcified))


def shortcomings(conclusion: Matching, dictated: list[Statement]) -> Iterator[Suspicion]:
    if not conclusion.passages:
        return
    yield from reversed_trend(conclusion, dictated)
    yield from called_benign(conclusion, dictated)
    yield from called_malignant(conclusion, dictated)
    opening = conclusion.passages[0]
    findings = [s for s in dictated if is_required(s) and s.polarity == AFFIRMED and "modifier" not in s.roles]
    is_all_harmless = all(not given.kinds.isdisjoint(HARMLESS) for given in findings)
    is_reassuring = any(denial.polarity == NORMAL and "rest" not in denial.roles for denial in conclusion.denials)
    covered = [given for given in conclusion.covered if given.findings or not is_reassuring]
    carried = {given.passage for given in covered if is_all_harmless or _tells(given)}
    for given in findings:
        is_secondary = _is_named(given, conclusion) or (
            given.passage in carried and (given is not given.passage.statements[0] or _is_implied(given, conclusion))
        )
        is_secondary = is_secondary or any(_goes_on(given, other) for other in conclusion.named)
        if urgency(given) == URGENT and given not in conclusion.covered and not is_secondary:
            cues = _told_instead(given, conclusion)
            yield Suspicion("urgent", "urgent", f"the conclusion lacks “{given.text}”", given, opening, cues)
    significant = [given for given in findings if urgency(given) >= SIGNIFICANT]
    if len({given.findings[0] for given in findings if given.rank == SIGN and not given.findings[0].ordinary}) > 2:
        significant = significant or findings  # Three signs are a disease, though the dictation does not name it.
    is_summed_up = any(given.passage in carried for given in significant) or any(
        claim.rank >= SIGNIFICANT
        or (pair.is_firm and pair.dictated in findings[:1] and "lesion" in claim.kinds)
        or is_suspect(claim)
        or not (pair.dictated.findings or is_reassuring)
        for claim, pair in conclusion.chosen.items()
    )
    if (
        significant
        and not is_summed_up
        and not (significant[0].rank == SIGN and any(c.findings for c in conclusion.claims))
    ):
        yield Suspicion(
            "unconcluded", "unconcluded", "the conclusion has none of the findings", significant[0], opening
        )
    rated = [v for given in dictated for axis, v in given.passage.attributes.items() if axis.endswith("RADS")]
    is_negative = any("BI-RADS" in given.passage.attributes for given in dictated) and all("1" in v for v in rated)
    for passage in () if is_negative else conclusion.passages:
        normal = passage.statements[0] if passage.statements else None
        if (
            normal is not None
            and _is_general(normal)
            and all(not s.positive or not s.findings for s in passage.statements)
        ):
            against = _against(normal, findings, bool(carried))
            if against is not None:
                yield Suspicion("called normal", "conclusion", "the exam is called normal", against, passage)


def is_reserved(normal: Statement) -> bool:
    """“No acute abnormality” leaves room for something incidental."""
    return "age" in normal.attributes or "narrowing" in normal.roles


def _is_general(statement: Statement) -> bool:
    if statement.polarity != NORMAL or statement.kinds or statement.roles & {"rest", "contralateral", "advice"}:
        return False
    return all(is_wide(site) and not site.tissue for site in statement.sites)


def _against(normal: Statement, findings: list[Statement], has_findings: bool) -> Statement | None:
    """“No acute abnormality” goes against what is urgent; “normal exam” against any disease."""
    if sides := normal.attributes.get("side"):
        findings = [s for s in findings if not sides.isdisjoint(s.attributes.get("side", ())) and not has_findings]
    if is_reserved(normal) or (normal.sites and has_findings):
        return next((s for s in findings if urgency(s) == URGENT and not normal.sites), None)
    if has_findings:
        return next((s for s in findings if urgency(s) >= SIGNIFICANT and not normal.unknown), None)
    return next((s for s in findings if s.kinds.isdisjoint(HARMLESS) and not may_be_ordinary(s)), None)


def may_be_ordinary(given: Statement) -> bool:
    """A mammogram's "fatty" names no site, and is ordinary at one."""
    finding = given.findings[0]
    return finding.ordinary or (finding.rank == SIGN and not given.sites and any(f.ordinary for f in finding.at_sites))


def _told_instead(given: Statement, conclusion: Matching) -> tuple[str, ...]:
    """It may be a mere sign of another emergency, which the conclusion does name."""
    grave = [claim for claim in conclusion.claims if claim.rank == URGENT]
    organs = {organ for site in whereabouts(given) for organ in site.organs}
    cues = {
        "another emergency is told": bool(grave),
        "another emergency of its organ is told": any(
            site.organs & organs for one in grave for site in whereabouts(one)
        ),
        "an emergency that was not dictated by name is told": any(
            one not in conclusion.chosen or conclusion.chosen[one].relation < SAME for one in grave
        ),
    }
    return holding(cues)


def _goes_on(given: Statement, other: Statement) -> bool:
    """A flap in the next vessel is the same dissection."""
    return "dissection" in given.kinds & other.kinds and "side" not in given.attributes.keys() & other.attributes.keys()


def _is_implied(given: Statement, conclusion: Matching) -> bool:
    return any(pair.dictated is given for pairs in conclusion.candidates.values() for pair in pairs)


def _is_named(given: Statement, conclusion: Matching) -> bool:
    pairs = (pair for pairs in conclusion.candidates.values() for pair in pairs)
    return any(pair.dictated is given and pair.is_firm and not pair.is_another for pair in pairs)


def reversed_trend(conclusion: Matching, dictated: list[Statement]) -> Iterator[Suspicion]:
    """The conclusion says worse, where all that the dictation compares is better; or the other way round."""
    trends = [given for given in dictated if "trend" in given.attributes]
    given = frozenset().union(*(one.attributes["trend"] for one in trends))
    new = [one for one in trends if "new" in one.attributes["trend"]]
    for denial in conclusion.denials if new else ():
        is_general = not denial.kinds or "lesion" in (finding.name for finding in denial.findings[:1])
        if (
            "new" in denial.attributes.get("trend", ()) and is_general and not denial.roles & {"rest", "contralateral"}
        ) and (nearness(whereabouts(denial), whereabouts(new[0])) != ELSEWHERE):
            yield Suspicion("nothing new", "conclusion", "denies what is new", new[0], denial)
    for claim in conclusion.claims:
        said = claim.attributes.get("trend", frozenset())
        pair = conclusion.chosen.get(claim)
        is_its_own = (
            pair is not None and pair.is_firm and pair.dictated.passage is trends[0].passage if trends else False
        )
        is_opposed = "stable" not in said | given or (is_its_own and len(given) == 1 and "trend" not in claim.inherited)
        if given and said and said.isdisjoint(given) and is_opposed and claim.findings:
            problem = f"{spell('trend', given)} became {spell('trend', said)}"
            yield Suspicion("turned trend", "conclusion", problem, trends[0], claim)


def called_benign(conclusion: Matching, dictated: list[Statement]) -> Iterator[Suspicion]:
    """The one lesion that was dictated is suspect, and the conclusion calls it benign."""
    suspect = [given for given in dictated if is_suspect(given)]
    if not suspect or any(map(is_suspect, conclusion.claims)):
        return
    others = {g.passage for g in dictated if g.rank >= SIGNIFICANT and "history" not in g.roles and g not in suspect}
    for claim, pair in conclusion.chosen.items():
        is_benign = claim.has("nature", "benign") and "nature" not in pair.dictated.attributes
        if is_benign and others <= {pair.dictated.passage} and urgency(pair.dictated) != INCIDENTAL:
            yield Suspicion("called benign", "conclusion", "a suspect finding is called benign", suspect[0], claim)


def called_malignant(conclusion: Matching, dictated: list[Statement]) -> Iterator[Suspicion]:
    """Nothing suspect was dictated, and the conclusion makes a cancer of a lesion that was named as harmless."""
    if any(map(is_suspect, dictated)):
        return
    for claim, pair in conclusion.chosen.items():
        if (
            "malignancy" in claim.kinds
            and claim.polarity == AFFIRMED
            and pair.relation < SAME
            and claim.roles.isdisjoint(("advice", "history"))
        ):
            source = pair.dictated.passage
            harmless = [
                s
                for s in source.statements
                if s.positive
                and (
                    s.has("nature", "benign")
                    or (s.rank == INCIDENTAL and "lesion" in s.kinds and "lymphadenopathy" not in pair.dictated.kinds)
                )
            ]
            if harmless and not any(p.dictated in harmless and p.relation == SAME for p in conclusion.chosen.values()):
                yield Suspicion(
                    "called malignant", "conclusion", "a harmless finding is called malignant", source, claim
                )
            elif not claim.is_inference and all(
                s.findings[0].name in ("nodule", "lesion") for s in source.statements if s.findings
            ):
                yield Suspicion("unsure of cancer", "conclusion", "nothing dictated supports a cancer", source, claim)


def is_suspect(statement: Statement) -> bool:
    rated = any(axis.endswith("RADS") and max(values)[0] in "456" for axis, values in statement.attributes.items())
    is_quiet = statement.rank == INCIDENTAL or "stable" in statement.passage.attributes.get("trend", ())
    if is_quiet and not statement.inherited.isdisjoint(statement.attributes.keys() - KINDS.keys()):
        rated = False  # The exam's category happens to follow it.
    is_doubted = statement.polarity != AFFIRMED and statement.findings[:1] and statement.findings[0].name == "neoplasm"
    is_named = bool(is_doubted) or "malignancy" in statement.kinds or statement.has("nature", "suspicious")
    return (rated or is_named) and "history" not in statement.roles


def _tells(given: Statement) -> bool:
    """A prosthesis in a conclusion says nothing of what is wrong around it."""
    return given.kinds.isdisjoint(HARMLESS - {"variant"}) or given.rank >= SIGNIFICANT

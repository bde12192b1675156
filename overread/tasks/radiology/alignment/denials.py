"""What the report denies, or calls normal, although it was dictated."""

from collections.abc import Iterator

from overread.tasks.radiology.alignment.attributes import LISTING, shared
from overread.tasks.radiology.alignment.digest import UNCLAIMED
from overread.tasks.radiology.alignment.likeness import (
    KIN,
    THERE,
    nearness,
    whereabouts,
)
from overread.tasks.radiology.alignment.matching import Matching
from overread.tasks.radiology.alignment.scope import PARTIAL, SOFT, denies, qualifiers_fit
from overread.tasks.radiology.alignment.suspicion import Suspicion
from overread.text.lexicon import SIGN, SIGNIFICANT, URGENT, Finding, Site
from overread.text.negation import AFFIRMED, NEGATED
from overread.text.statements import NORMAL, Passage, Statement

_SIGNS_THAT_TELL = 3
_RARE = 6  # A sign that fewer diseases than this list counts double.


def denied_by_report(matching: Matching, dictated: list[Statement], dictation: list[Passage]) -> Iterator[Suspicion]:
    """Each dictated finding that the section denies."""
    own = [s for passage in dictation for s in passage.statements if s.polarity == NEGATED and s.findings]
    denials = [denial for denial in matching.denials if not any(_repeats(denial, other) for other in own)]
    firm = {
        pair.dictated
        for claim, pairs in matching.candidates.items()
        for pair in pairs
        if pair.relation >= KIN
        and (pair.nearness == THERE or matching.chosen.get(claim, pair) is pair or not matching.chosen[claim].is_placed)
    }
    for claim in dictated if denials else ():
        if claim.findings and claim.roles.isdisjoint(UNCLAIMED):
            # What was dictated as possible may be called normal-looking, but not ruled out by name.
            against = (
                denials if claim.polarity == AFFIRMED else [d for d in denials if d.findings[:1] == claim.findings[:1]]
            )
            against = _within_reach(against, claim)
            denial = next((one for one in against if _goes_against(one, claim, matching, claim in firm)), None)
            if denial is not None:
                kind = "negation" if denial.passage.section == "findings" else "conclusion"
                problem = "a dictated finding is denied" if denial.polarity == NEGATED else "its site is called normal"
                yield Suspicion("denied", kind, problem, claim, denial)


def _within_reach(denials: list[Statement], claim: Statement) -> list[Statement]:
    """A quick sieve: most of a report's denials are of other findings, or of other places."""
    names = claim.kinds.union(*(finding.like | finding.signs for finding in claim.findings))
    around = {name for site in (*whereabouts(claim), *claim.sites) for name in site.within}
    return [
        denial
        for denial in denials
        if (
            not names.isdisjoint(denial.kinds)
            if denial.kinds
            else denial.polarity != NORMAL
            or any(site.name in around or not site.parents.isdisjoint(around) for site in denial.sites)
        )
    ]


def _goes_against(denial: Statement, claim: Statement, matching: Matching, is_named: bool) -> bool:
    if (
        "unspoken" in claim.roles
        and set(denial.sites).isdisjoint(claim.sites)
        and "lymphadenopathy" not in denial.kinds
    ):
        return False
    is_a_variant = not claim.kinds.isdisjoint(("variant", "malformation")) and claim in matching.named
    is_a_variant = is_a_variant and "aspect" in denial.roles
    if denial.polarity == NORMAL and (is_a_variant or _is_said_of_a_finding(denial)):
        return False
    if "lacking" in denial.roles and not _is_about(denial, claim, matching):
        return False
    is_carried = claim in matching.covered or (
        denial.polarity == NORMAL and claim in matching.described and denial.passage.section == "findings"
    )
    # Without the finding by name, its outright denial by name stands, whatever else might describe it.
    if denial.polarity == NORMAL and not is_named and claim.findings[0].name in denial.kinds and claim.rank == SIGN:
        is_there = not set(denial.sites).isdisjoint(claim.sites) if denial.sites else "absent_flow" in claim.kinds
        if is_there and "rest" not in denial.roles and len(denial.kinds) <= 2:
            return qualifiers_fit(denial, claim, strictly=False)  # "Flow is preserved" for "no flow"
    by_name = denial.polarity == NEGATED and not is_named and _same(denial, claim)
    homes = matching.homes.get(claim.passage, ())
    if "modifier" in claim.roles and homes and denial.passage not in homes and denial.passage.previous not in homes:
        by_name, is_carried = False, True  # "No calcification" elsewhere says nothing of a calcified cyst's rim.
    is_summary = not is_carried and denial.passage.section == "conclusion" and not _is_sweeping(denial, claim, matching)
    strictly = not by_name and (is_carried or is_summary)
    if not denies(denial, claim, strictly=strictly):
        return False
    if strictly and any(pair.reported.passage is denial.passage for pair in matching.about.get(claim, ())):
        return False
    if denial.polarity == NEGATED:
        return not (by_name and is_carried and ("rest" in denial.roles or "narrowing" in denial.roles - claim.roles))
    if (
        (is_carried or denial.passage.section == "findings")
        and denial.kinds.isdisjoint(claim.kinds)
        and _finds_fault(denial, claim, matching)
    ):
        return False
    return _is_at_fault(denial, claim, matching, is_carried)


def _is_said_of_a_finding(normal: Statement) -> bool:
    """“An intact aneurysm” calls no aorta normal."""
    others = (s for s in normal.passage.statements if s.start == normal.start and s.positive)
    return not normal.kinds and any(other.rank >= SIGNIFICANT for other in others)


def _is_at_fault(normal: Statement, claim: Statement, matching: Matching, is_carried: bool) -> bool:
    """Where the section has the finding, its own sentence must put it at the site that is called normal."""
    if normal.kinds and "site" in claim.inherited and claim in matching.covered and claim.rank > SIGN:
        return False  # "A mass is centered in the frontal lobe" denies no midline shift.
    is_pointed = bool(normal.kinds) or (bool(claim.sites) and "site" not in normal.inherited)
    if ("rest" in normal.roles or not is_pointed) and shared(normal.measures, claim.measures):
        return False  # "A 2 cm ring in the adnexa, separate from the normal ovary"
    if "rest" in claim.roles and len(claim.sites) > 1:
        return False  # "Adnexal mass, separate from the ovary"
    if claim not in matching.covered and _is_the_only_one(claim, matching) and matching.has_words_of(claim):
        return False
    if not is_carried:
        return "rest" not in normal.roles or not set(normal.sites).isdisjoint(whereabouts(claim))
    if claim not in matching.covered:
        return not set(normal.sites).isdisjoint(claim.sites)
    placed = [whereabouts(pair.reported) for pair in matching.about.get(claim, ())]
    return not normal.sites or any(not sites or not set(normal.sites).isdisjoint(sites) for sites in placed)


def _is_about(denial: Statement, claim: Statement, matching: Matching) -> bool:
    """In "noncalcified plaque", only that plaque lacks calcium."""
    nouns = [other for other in denial.passage.statements if other.positive and other.start == denial.start]
    rivals = {
        pair.dictated.passage
        for noun in nouns
        for pair in matching.candidates[noun]
        if pair.is_firm and not pair.conflicts
    }
    return not nouns or rivals == {claim.passage}


def _is_the_only_one(claim: Statement, matching: Matching) -> bool:
    """No other dictated finding of that name accounts for its words in the section."""
    return all(other.term != claim.term for other in matching.covered)


def _finds_fault(normal: Statement, claim: Statement, matching: Matching) -> bool:
    """The same sentence finds something wrong there too."""
    others = [statement for statement in normal.passage.statements if statement.positive and statement.findings]
    is_about = any(pair.dictated is claim for other in others for pair in matching.candidates[other])
    is_there = any(not set(normal.sites).isdisjoint(other.sites) for other in others)
    return is_about or is_there or any(other not in matching.chosen for other in others)


def _repeats(denial: Statement, dictated: Statement) -> bool:
    """The dictation denies the same, and says no more of where."""
    is_unplaced = not dictated.sites and LISTING.isdisjoint(dictated.attributes)
    return (
        is_unplaced
        and denial.findings[:1] == dictated.findings[:1]
        and not dictated.roles & {"rest", "narrowing"}
        and (dictated.attributes.keys() <= denial.attributes.keys())
    )


def _is_sweeping(denial: Statement, claim: Statement, conclusion: Matching) -> bool:
    """It denies the claim's whole kind, without reserve: "no degenerative change" against osteoarthritis."""
    if denial.polarity == NORMAL:
        return (
            (not conclusion.covered or claim.rank >= SIGNIFICANT)
            and denial.attributes.items() <= claim.attributes.items()
            and not denial.roles & {"rest", "narrowing"}
        )
    is_at_its_site = claim.rank >= SIGNIFICANT and not set(denial.sites).isdisjoint(claim.sites)
    is_plain = denial.polarity == NEGATED and not denial.unknown and not denial.roles & {"rest", "narrowing"}
    return (
        is_plain
        and any(f.name in claim.kinds and (f.rank > SIGN or is_at_its_site) for f in denial.findings)
        and (denial.attributes.keys() <= claim.attributes.keys())
    )


def _same(denial: Statement, claim: Statement) -> bool:
    if set(denial.findings).isdisjoint(claim.findings):
        return claim.rank == SIGN == denial.rank and any(finding.name in denial.kinds for finding in claim.findings)
    is_pointed = "trend" in denial.attributes or (bool(denial.sites) and "site" not in denial.inherited)
    return is_pointed or claim.rank > SIGN or "lesion" not in denial.kinds


def denied_diagnoses(conclusion: Matching, dictated: dict[Statement, list[Site]]) -> Iterator[Suspicion]:
    """The conclusion rules out the very disease whose signs were dictated."""
    for denial in conclusion.denials:
        if denial.polarity != NEGATED or denial.rank < SIGNIFICANT or denial.roles & (SOFT | PARTIAL | {"narrowing"}):
            continue
        last = denial.findings[-1]
        is_open = last.rank == URGENT and (not denial.sites or "site" in denial.inherited)  # "No torsion"
        for finding in [last] if last.at else last.at_sites if is_open else []:
            signs = _signs_of(finding, dictated)
            if signs and all(qualifiers_fit(denial, sign, strictly=False) for sign in signs):
                problem = "denies what the dictated signs amount to"
                yield Suspicion("denied diagnosis", "conclusion", problem, signs[0], denial)


def _signs_of(finding: Finding, dictated: dict[Statement, list[Site]]) -> list[Statement]:
    """The dictated signs of a disease, if they are enough to tell and nothing else there explains them."""
    there = [given for given, at in dictated.items() if given.findings and nearness(finding.at, at) == THERE]
    signs = [given for given in there if not given.kinds.isdisjoint(finding.signs)]
    is_explained = any(g.rank >= SIGNIFICANT and g not in signs for g in there)
    is_telling = any(map(is_telling_sign, signs))
    return (
        signs
        if len({given.findings[0] for given in signs}) >= _SIGNS_THAT_TELL - is_telling and not is_explained
        else []
    )


def is_telling_sign(given: Statement) -> bool:
    return given.rank == SIGN and given.findings[0].signs_of < _RARE

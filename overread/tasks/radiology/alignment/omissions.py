"""Dictated findings that the report lacks."""

from collections.abc import Iterator

from overread.tasks.radiology.alignment.attributes import shared
from overread.tasks.radiology.alignment.likeness import (
    THERE,
    all_roots,
    is_a_thing,
    is_unlisted,
    is_wide,
    narrowest,
    nearness,
    roots,
    touching,
    whereabouts,
)
from overread.tasks.radiology.alignment.matching import Matching
from overread.tasks.radiology.alignment.suspicion import Suspicion
from overread.text.ellipsis import IDENTIFYING
from overread.text.lexicon import INCIDENTAL, SIGN, Site
from overread.text.statements import NORMAL, Statement

_ASIDES = frozenset(("advice", "caveat", "history", "continues"))


def omissions(dictated: list[Statement], findings: Matching, conclusion: Matching) -> Iterator[Suspicion]:
    # A conclusion's "fractures" covers every dictated fracture, but stands in for none that the findings lack.
    summed_up = {pair.dictated for pair in conclusion.chosen.values()}
    is_lost = {
        given
        for given in conclusion.covered - summed_up
        if given is given.passage.statements[0] and (is_a_thing(given) or "level" in given.attributes)
    }
    carried = findings.covered | (
        conclusion.covered - {given for given in is_lost if given.attributes.keys() - given.inherited}
    )
    for given in dictated:
        if given in carried:
            kind = "omitted" if _has_lost_its_size(given, findings, conclusion) else None
        elif is_required(given):
            kind = None if _is_carried_otherwise(given, carried, findings) else _weight(given, carried, findings)
        else:
            kind = _verdict_on_unread(given, carried, findings, conclusion)
        if kind is None and not given.findings and _is_gone_with_its_size(given, findings, conclusion):
            kind = "omitted"
        if kind is not None:
            rule = f"{kind} {'opening' if _may_be_history(given, dictated) else 'finding'}"
            yield Suspicion(rule, "omitted", f"the report lacks “{given.text}”", given)


def _may_be_history(given: Statement, dictated: list[Statement]) -> bool:
    """It is in a first sentence that measures and grades nothing, and more is dictated after that."""
    source = given.passage
    is_bare = not source.measures and source.attributes.keys().isdisjoint((*IDENTIFYING, "extent", "height"))
    return is_bare and source is dictated[0].passage and source is not dictated[-1].passage and not source.previous


def is_required(given: Statement) -> bool:
    if not given.findings or (not given.roles.isdisjoint(_ASIDES) and not given.measures):
        return False
    if "caveat" in given.roles and "<" in given.passage.sentence.words:
        return False  # "Limited for aneurysms <3 mm"
    if "symptom" in given.roles and len(given.passage.sentence.words) == 1:
        return False
    if "history" in given.roles and all(measure.kind in ("number", "weeks") for measure in given.measures):
        return False
    return not ("called normal" in given.roles and (given.rank == SIGN or not given.measures))


def _weight(given: Statement, carried: set[Statement], findings: Matching) -> str:
    """A mere sign, dictated with a finding that is there, may be there too in words that the reader missed."""
    is_detail = given.rank == SIGN and not given.measures and (not given.sites or "site" in given.inherited)
    is_follower = given is not given.passage.statements[0] and not carried.isdisjoint(given.passage.statements)
    has_company = not carried.isdisjoint(given.passage.statements)
    sites = [site for claim in findings.claims for site in claim.passage.sites]
    is_discussed = (
        (given.rank == SIGN or "described" in given.roles)
        and has_company
        and not given.measures
        and not set(given.sites).isdisjoint(sites)
    )
    return "unsure" if (is_detail and is_follower) or is_discussed else "omitted"


def _is_carried_otherwise(given: Statement, carried: set[Statement], findings: Matching) -> bool:
    sizes = [measure for passage in findings.passages for measure in passage.measures]
    if given.measures and all(shared([measure], sizes) for measure in given.measures if not measure.prior):
        return True
    if "postoperative" in given.kinds and given.rank <= INCIDENTAL and _is_told_of_its_organ(given, findings):
        return True
    company = [other for other in given.passage.statements if other in carried]
    is_alone = all(other.term != given.term for other in carried)
    if (
        is_alone
        and findings.has_words_of(given)
        and (
            company or not given.sites or (all(site.tissue for site in given.sites) and "grade" not in given.attributes)
        )
    ):
        return True
    there = whereabouts(given)
    if (
        company
        and "invasion" in given.kinds
        and given.sites
        and any(set(given.sites) <= set(claim.sites) for claim in findings.claims if claim.findings)
    ):
        return True  # The lesion is said to be there, in whatever words.
    is_small = "composed" in given.roles and "atrophy" in given.kinds
    if is_small and any(
        claim.has("grade", "1") and not set(claim.sites).isdisjoint(given.sites) for claim in findings.claims
    ):
        return True  # "Small kidneys"
    unpaired = (claim for claim in findings.claims if claim.findings and claim not in findings.chosen)
    if not given.measures and any(
        nearness(whereabouts(claim), there) == THERE and claim.rank == SIGN for claim in unpaired
    ):
        return True  # Something is described at its site, which nothing else dictated accounts for.
    own = (
        [site for site in given.sites if not is_wide(site)]
        if "site" not in given.inherited and "modifier" not in given.roles
        else []
    )
    is_apart = bool(own) and not any(
        set(own) & set(claim.passage.sites)
        or (touching(own, claim.sites) and "site" not in claim.inherited and not all(map(is_wide, claim.sites)))
        for claim in findings.claims
    )
    if company and ((not given.roles.isdisjoint(("modifier", "inferred")) and not is_apart) or is_unlisted(given)):
        return True
    if any(
        other.start == given.start
        and other in findings.named
        and other.term != given.term
        and other.sites == given.sites
        and not given.measures
        for other in company
    ):
        return True  # Another word of the same phrase is there.
    if company and any(
        other.findings == given.findings
        and other.passage is given.passage
        and not given.measures
        and all(
            other.attributes.get(axis) == given.attributes[axis] or axis not in other.attributes
            for axis in IDENTIFYING
            if axis in given.attributes
        )
        and other.term != given.term
        for other in company
    ):
        return True  # Two names for it in one sentence
    return any(_is_twin(other, given) for other in company) or _is_written_out(given, findings)


def _is_told_of_its_organ(operation: Statement, findings: Matching) -> bool:
    """“The spleen has been taken out”, in whatever words, so long as they do not call it normal."""
    organs = {site.name for site in operation.findings[0].at if not is_wide(site)}
    bare = (s for passage in findings.passages for s in passage.statements if s.polarity != NORMAL and not s.findings)
    grafts = (site for passage in findings.passages for site in passage.sites if site.name.endswith("graft"))
    return any(not organs.isdisjoint(site.within) for site in (*(site for s in bare for site in s.sites), *grafts))


def _verdict_on_unread(
    given: Statement, carried: set[Statement], findings: Matching, conclusion: Matching
) -> str | None:
    """Words that no list has, said of a place, are a finding for all that the reader can tell."""
    is_qualified = bool(given.attributes.keys() - given.inherited)
    if given.findings or given.measures or not given.roles.isdisjoint(_ASIDES) or not (given.sites or is_qualified):
        return None
    if not any(len(word) > 3 for word in given.unknown) or not carried.isdisjoint(given.passage.statements):
        return None
    placed = [one for one in findings.denials if one.polarity == NORMAL and "displacement" in one.kinds]  # "It ends in"
    written = {root for claim in findings.claims + conclusion.claims + placed for root in all_roots(claim)}
    sites = [site for claim in findings.claims for site in claim.passage.sites if not is_wide(site) or site.tissue]
    if not roots(given).isdisjoint(written):
        return None
    if touching(given.sites, sites):
        # The sentences about its organ may all be about other dictated findings.
        free = [site for claim in findings.claims if claim.passage not in findings.sure for site in claim.passage.sites]
        is_alone = len(given.passage.statements) == 1 and "site" not in given.inherited and not is_qualified
        return "unsure" if is_alone and not touching(given.sites, free) else None
    return "omitted" if is_qualified else "unsure"


def _is_gone_with_its_size(given: Statement, findings: Matching, conclusion: Matching) -> bool:
    """“Right obturator node 11 mm” names no finding, but nobody dictates it of a normal node."""
    is_node = any("lymph_node" in site.within for site in given.sites)
    is_pointed = is_node or any(axis in given.attributes for axis in ("segment", "station", "clock", "level"))
    is_sided = "side" in given.attributes and "side" not in given.inherited and not any(map(_is_measured, given.sites))
    if given.measures and given.sites and "grade" in given.attributes and given.roles.isdisjoint(_ASIDES):
        return given not in findings.covered and not any(
            shared(given.measures, p.measures) for p in findings.passages + conclusion.passages
        )
    if not given.measures or not given.sites or not (is_pointed or is_sided) or not given.roles.isdisjoint(_ASIDES):
        return False
    passages = [claim.passage for claim in findings.claims + conclusion.claims]
    if any(shared(given.measures, passage.measures) for passage in findings.passages + conclusion.passages):
        return False
    return not any(site.name in other.within for p in passages for other in p.sites for site in narrowest(given.sites))


def _is_measured(site: Site) -> bool:
    """Its size is given in normal exams too."""
    return not site.within.isdisjoint(("kidney", "ovary", "testis", "thyroid", "vessel", "adrenal", "ureter"))


def _has_lost_its_size(given: Statement, findings: Matching, conclusion: Matching) -> bool:
    """Something like it is there, but neither its name nor its size."""
    if not given.measures or not is_a_thing(given) or "modifier" in given.roles or not is_required(given):
        return False
    parts = (findings, conclusion)
    sizes = [measure for part in parts for passage in part.passages for measure in passage.measures]
    about = [pair for part in parts for pair in part.chosen.values() if pair.dictated is given]
    return not shared(given.measures, sizes) and not any(
        (pair.is_firm and not pair.is_doubtful) or pair.reported.measures for pair in about
    )


def _is_twin(one: Statement, other: Statement) -> bool:
    """One finding said of two sites, which a report may well name as one."""
    return (
        one.start == other.start
        and one.term == other.term
        and all(
            other.attributes.get(axis) in (None, one.attributes.get(axis)) for axis in (*IDENTIFYING, "extent", "grade")
        )
    )


def _is_written_out(given: Statement, findings: Matching) -> bool:
    """Its own words are in a sentence about its dictated sentence, whatever the reader made of them there."""
    if not given.term or any(axis in given.attributes and axis not in given.inherited for axis in IDENTIFYING):
        return False
    twins = [other for other in given.passage.statements if other is not given and other.term == given.term]
    about = {pair.reported.passage for pair in findings.chosen.values() if pair.dictated.passage is given.passage}
    return not twins and any(
        set(given.term) <= set(passage.sentence.stems)
        and all(s.positive or s.term != given.term for s in passage.statements)
        for passage in about
    )

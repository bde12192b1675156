"""Claims that the dictation does not support."""

from collections.abc import Iterator
from functools import cached_property

from overread.tasks.radiology.alignment.anchoring import (
    anchors_of,
    describes_another,
    is_a_sign_of_the_unnamed,
    is_grave,
    is_related,
)
from overread.tasks.radiology.alignment.attributes import KINDS, shared
from overread.tasks.radiology.alignment.flips import denial_of
from overread.tasks.radiology.alignment.likeness import (
    AROUND,
    DESCRIBES,
    ELSEWHERE,
    KIN,
    SAME,
    THERE,
    VAGUE,
    all_roots,
    is_a_thing,
    is_unlisted,
    nearness,
    relation,
    roots,
    whereabouts,
)
from overread.tasks.radiology.alignment.matching import Matching
from overread.tasks.radiology.alignment.omissions import is_required
from overread.tasks.radiology.alignment.scope import SOFT
from overread.tasks.radiology.alignment.suspicion import Suspicion
from overread.text.lexicon import INCIDENTAL, SIGN, SIGNIFICANT, URGENT, Site
from overread.text.negation import NEGATED, UNCERTAIN
from overread.text.statements import NORMAL, Passage, Statement

INVENTED, UNSURE = "invented", "unsure"
# Never a way to describe another finding.
_DISCRETE = frozenset(("calculus", "nodule", "aneurysm", "hernia", "collection"))


class Support:
    def __init__(self, dictation: list[Passage], dictated: dict[Statement, list[Site]]) -> None:
        self._dictation, self._dictated = dictation, dictated
        self._statements = [statement for passage in dictation for statement in passage.statements]
        self._measures = [measure for passage in dictation for measure in passage.measures]
        self._denials = [statement for statement in self._statements if not statement.positive]

    def inventions(self, matching: Matching) -> Iterator[Suspicion]:
        for claim in matching.claims:
            if not _is_claim(claim):
                yield from self._if_denied(claim, matching)
                if self._is_unknown(claim, matching):
                    rule = "unknown name" if "unlisted noun" in claim.roles else "unknown claim"
                    yield Suspicion(rule, INVENTED, unsupported(claim), None, claim)
                continue
            pair = matching.chosen.get(claim)
            if (denial := denial_of(claim, self._denials, matching)) is not None:
                yield Suspicion("affirmed", "negation", "affirms what was denied", denial, claim)
            elif (pair is None or pair.relation == VAGUE) and not self._is_in_dictated_words(claim):
                anchors = anchors_of(self._dictated, claim, matching)
                kind = self._beside(claim, anchors, matching) if anchors else self._alone(claim, matching)
                if kind is not None:
                    yield Suspicion(
                        f"{kind} {'beside' if anchors else 'alone'}", INVENTED, unsupported(claim), None, claim
                    )

    def _if_denied(self, claim: Statement, matching: Matching) -> Iterator[Suspicion]:
        """What is ordinary needs no support, unless it was dictated as absent: an embryo."""
        is_ordinary = any(finding.ordinary for finding in claim.findings) or "called normal" in claim.roles
        is_free = claim not in matching.chosen or matching.chosen[claim].relation < KIN
        for denial in self._denials if is_ordinary and is_free and claim.roles.isdisjoint(SOFT) else ():
            is_about = claim.rank > SIGN or claim.passage in matching.homes.get(denial.passage, ())
            if is_about and any(finding.name in claim.kinds for finding in denial.findings[:1]):
                yield Suspicion("affirmed", "negation", "affirms what was denied", denial, claim)

    def _is_unknown(self, claim: Statement, matching: Matching) -> bool:
        """A sentence does nothing but say of an organ, in words that no list has, what was not dictated."""
        passage = claim.passage
        if (
            claim.findings
            or claim.measures
            or len(passage.statements) > 1
            or passage.section not in ("findings", "conclusion")
        ):
            return False
        is_new = any(len(word) > 3 for word in claim.unknown) and roots(claim).isdisjoint(self._roots)
        is_sited = bool(claim.sites) and "site" not in claim.inherited
        pair = matching.chosen.get(claim)
        is_free = pair is None or (pair.relation == VAGUE and pair.dictated in matching.named)
        is_free = is_free and not any(
            (given not in matching.named or not given.findings)
            and nearness(claim.sites, whereabouts(given)) in (THERE, AROUND)
            for given in self._statements
            if given.positive or (given.polarity == NORMAL and not set(given.sites).isdisjoint(claim.sites))
        )
        is_free = is_free and "level" not in claim.attributes and len(claim.unknown) < 3
        is_free = is_free and not claim.has("quality", "good")
        return (
            is_new
            and is_sited
            and is_free
            and not claim.roles & {"advice", "caveat", "technique", "contrast", "past", "history"}
        )

    def _is_in_dictated_words(self, claim: Statement) -> bool:
        """The dictation has its name among words that the reader did not know; or it is only mentioned in passing."""
        if any(s.polarity != NEGATED and not set(s.unknown).isdisjoint(claim.term) for s in self._statements):
            return True
        if any(s.polarity == NORMAL and s.start == claim.start for s in claim.passage.statements):
            return is_related(self._dictated, claim, KIN)  # "The conus ends above the collection"
        return is_unlisted(claim) and self._is_dictated(claim)

    def _beside(self, claim: Statement, anchors: list[Statement], matching: Matching) -> str | None:
        """In a sentence about a dictated finding, most of what is said describes or explains that finding."""
        if (
            claim.rank > INCIDENTAL
            and not claim.is_inference
            and all("called normal" in anchor.roles for anchor in anchors)
        ):
            return INVENTED  # "Implants intact"
        is_adjective = "modifier" in claim.roles and (claim.rank < URGENT or "described" in claim.roles)
        if claim.rank == SIGN or is_adjective or "verb" in claim.roles or claim.is_inference:
            return None
        twins = (s for s in claim.passage.statements if s.start == claim.start and s.term == claim.term)
        if "neoplasm" not in claim.kinds and (first := next(twins)) is not claim and first in matching.chosen:
            return None  # The same words, read as said of a second site
        if any(shared(claim.measures, anchor.measures) for anchor in anchors):
            return None
        is_sized = any(shared(claim.passage.measures, anchor.measures) for anchor in anchors) and not claim.measures
        if is_sized and claim.start == 0 and claim.findings[0].name in ("mass", "lesion"):
            return None  # The subject of "an expansile lesion, with a ground-glass matrix, spans 9 cm"
        is_unplaced = not claim.sites or "site" in claim.inherited
        if not claim.measures and any(relation(claim, anchor) >= DESCRIBES for anchor in anchors):
            return None
        is_a_sign = is_unplaced and is_related(self._dictated, claim, DESCRIBES)
        if is_a_sign or describes_another(self._dictated, claim, matching):
            return None
        is_near = is_unplaced or any(nearness(whereabouts(claim), self._dictated[a]) != ELSEWHERE for a in anchors)
        if claim.measures or not is_near:
            return UNSURE if self._echoes(claim) else INVENTED
        is_heading = claim.passage.section == "conclusion" and claim is claim.passage.statements[0]
        opens = claim is claim.passage.statements[0] and claim.passage.section == "findings" and not is_unplaced
        if (
            (claim.rank == INCIDENTAL and not opens)
            or is_heading
            or claim in matching.chosen
            or self._is_dictated(claim)
        ):
            return None  # A heading names what the rest lists: "Pelvic ring disruption, with ..."
        return (
            INVENTED
            if is_grave(claim)
            or not claim.kinds.isdisjoint(_DISCRETE)
            or (opens and claim.findings[0].at and claim.rank == INCIDENTAL)
            else UNSURE
        )

    def _alone(self, claim: Statement, matching: Matching) -> str | None:
        """The sentence has nothing else that was dictated."""
        pair = matching.chosen.get(claim)
        if (claim.rank == SIGN and "modifier" in claim.roles) or (
            pair and pair.dictated.findings and pair.dictated not in matching.named and not is_grave(claim)
        ):
            return None
        is_spelled_out = claim.is_inference and self._gives_a_category(claim.passage)
        if is_spelled_out or describes_another(self._dictated, claim, matching):
            return None
        is_named = any(
            p.relation == SAME and "site" in p.dictated.inherited and not p.is_another
            for p in matching.candidates[claim]
        )
        if (is_named and claim.rank == SIGN) or is_a_sign_of_the_unnamed(self._dictated, claim, matching):
            return None
        is_a_reading = (
            "inferred" in claim.roles
            and claim.passage.section == "conclusion"
            and not is_grave(claim)
            and any(
                g.rank >= SIGNIFICANT and nearness(whereabouts(claim), at) == THERE for g, at in self._dictated.items()
            )
        )
        if is_a_thing(claim):
            return UNSURE if is_a_reading or self._echoes(claim) else INVENTED
        is_sized = any(measure.kind == "length" for measure in claim.measures) and shared(
            claim.measures, self._measures
        )
        if self._echoes(claim) or is_sized:
            return None
        is_placed = (
            ("abnormality" in claim.kinds and claim.unknown)
            or whereabouts(claim)
            or claim.passage.sites
            or "level" in claim.attributes
        )
        return INVENTED if is_placed or not any(map(is_required, self._dictated)) else UNSURE

    def _gives_a_category(self, passage: Passage) -> bool:
        """It may then spell out what that means: "BI-RADS 5: highly suggestive of malignancy"."""
        scales = {axis for one in (passage, passage.previous or passage) for axis in one.attributes} - KINDS.keys()
        given = (source.attributes[scale] for source in self._dictation for scale in scales & source.attributes.keys())
        return any(values != {"1"} for values in given)

    def _echoes(self, claim: Statement) -> bool:
        """It names the finding and its sites in the dictation's own words, however the two were parsed."""
        stems = claim.passage.sentence.stems
        sites = [stem for start, end, _ in claim.passage.spans for stem in stems[start:end] if len(stem) > 3]
        is_sized = all(shared([measure], self._measures) for measure in claim.measures)
        return self._is_dictated(claim) and is_sized and all(stem[:6] in self._roots for stem in sites)

    @cached_property
    def _roots(self) -> set[str]:
        return {root for s in self._statements if s.positive for root in all_roots(s)}

    def _is_dictated(self, claim: Statement) -> bool:
        own = roots(claim) if is_unlisted(claim) else {stem[:6] for stem in claim.term}
        return bool(own) and own <= self._roots

    def nearest(self, claim: Statement) -> str:
        """What was dictated about that site, or else the whole dictation."""
        sites = whereabouts(claim)
        near = (s.passage.text for s in self._statements if nearness(sites, whereabouts(s)) == THERE)
        return next(near, self._dictation[0].sentence.source if self._dictation else "")


def unsupported(claim: Statement) -> str:
    return f"nothing dictated supports “{claim.text}”"


def _is_claim(claim: Statement) -> bool:
    if not claim.findings or any(finding.ordinary for finding in claim.findings):
        return False
    if "called normal" in claim.roles and (claim.rank <= INCIDENTAL or not claim.measures):
        return False
    if claim.passage.section not in ("findings", "conclusion"):
        is_technical = claim.passage.contrast or any("technique" in s.roles for s in claim.passage.statements)
        is_history = any("history" in s.roles or "symptom" in s.roles for s in claim.passage.statements)
        return (
            claim.rank > INCIDENTAL
            and not is_technical
            and not (is_history and claim.passage.sentence.words[1:2] == [":"])
        )
    if claim.roles.isdisjoint(("advice", "caveat")):
        return True
    return claim.polarity != UNCERTAIN and bool(claim.measures) and claim.rank > SIGN

"""Findings that no one term names: "increased attenuation", "not patent", "the gallbladder is not seen"."""

from collections.abc import Collection
from itertools import pairwise

from overread.text.dates import dates
from overread.text.lexicon import SIGN, Lexicon, Site
from overread.text.negation import AFFIRMED, NEGATED
from overread.text.segments import Segment
from overread.text.wordlists import word_lists

TRENDS = (frozenset(("worse",)), frozenset(("better",)))
STABLE = frozenset(("stable",))
_BOTH = frozenset(("right", "left"))
_UNSPECIFIED_CHANGE = (("enlargement",), ("atrophy", "stenosis", "height_loss"))
_VESSELS = ("vessel", "artery", "vein", "heart")
_LIMBS = ("upper_limb", "lower_limb")
_HOLLOW = (*_VESSELS, *_LIMBS, "bowel")
_BLOCKED = frozenset(("occlusion", "thrombosis"))
_IMPLANTED = frozenset(("device", "postoperative"))
_SIZES = frozenset(("enlargement", "atrophy", "dilatation", "stenosis"))
_NARROWED = frozenset(("height_loss", "stenosis"))
_VAGUE = "abnormality"


class Composer:
    """Each method may change a sentence's segments, and the polarity `marks` of its tokens."""

    def __init__(self, locale: str, lexicon: Lexicon) -> None:
        self._known = lexicon.findings
        grammar = word_lists(locale, "grammar")
        self._locatives = frozenset(grammar["locative"])
        self._opacify, self._cavity = tuple(grammar["root opacify"]), tuple(grammar["root cavity"])
        self._granted = frozenset(grammar["granted"])
        self._losses = frozenset(grammar["loss"])
        self._blood = frozenset(grammar["blood"])
        self._present = frozenset(grammar["present"])
        self._missing = frozenset(grammar.get("missing", ()))
        self._worse = frozenset(grammar["worse"])
        self._changes = frozenset(grammar["change noun"])
        trends = {"alike": STABLE, "greater": TRENDS[0], "lesser": TRENDS[1]}
        self._comparatives = {word: trend for heading, trend in trends.items() for word in grammar[heading]}
        self._than, self._dates = frozenset(grammar["than"]), dates(locale)
        self._yields = frozenset(grammar["vein yields"])

    def compose(self, segments: list[Segment], words: list[str], marks: list[str], cued: Collection[int]) -> None:
        """`cued` holds the tokens of negation cues."""
        if len(segments) > 1:
            _share_predicates(segments)
        for segment in segments:
            for at in segment.lacking:
                marks[at] = NEGATED
            if segment.place.sites:
                self._opacified(segment, words)
                self._if_a_vein_yields(segment, words, marks)
                self._unless_of_a_vein(segment, marks)
                self._unless_in_a_vessel(segment, words)
            if (
                not segment.findings
                and not segment.normals
                and any("lung" in site.within for site in segment.place.sites)
            ):
                self._if_a_cavity(segment, words)
            if segment.changes and segment.normals and segment.changes[0][0] < segment.normals[0][0]:
                segment.normals = [] if segment.changes[0][1:] == (1, True) else segment.normals  # "Loss of normal fat"
            if len(segment.findings) > 1:
                self._prune(segment, words, marks)
            if cued and segment.findings:
                self._drop_what_is_granted(segment, words, marks, cued)
            if segment.properties and segment.findings:
                self._if_of_a_signal(segment)
            if segment.changes or segment.properties:
                self._from_changes(segment, words)
            if cued:
                segment.unknown = [index for index in segment.unknown if index not in cued]
                self._from_denials(segment, marks, cued)
                self._if_missing(segment, words, marks)
            if segment.properties and not (segment.findings or segment.normals or segment.place.measures):
                _if_flow(segment, marks, is_present=words[segment.end - 1] in self._present)
            is_bare = "trend" not in segment.place.attributes and not segment.place.measures
            if words[segment.start] in self._worse and is_bare and segment.findings:
                segment.place.attributes["trend"] = TRENDS[0]  # "Worse edema", unlike "worse on the left"
            if trend := self._compared(segment, words):
                segment.place.attributes.setdefault("trend", trend)
            is_a_space = not segment.findings and any(less.name in _NARROWED for _, less in segment.properties)
            if is_a_space and segment.place.attributes.get("trend") == TRENDS[1]:
                segment.place.attributes["trend"] = TRENDS[0] | TRENDS[1]  # "The joint space has decreased"
            if "shaft" in segment.roles and len(length := segment.place.attributes.get("length", frozenset())) == 2:
                segment.place.attributes["length"] = length - {"middle"}  # "Distal shaft"
            is_paired = segment.place.sites or "aspect" in segment.roles or "height" in segment.place.attributes
            is_paired = is_paired or any("device" in senses[0].kinds for _, senses in segment.findings)
            is_paired = is_paired and segment.after_both not in segment.unknown
            if "both" in segment.roles and is_paired and "side" not in segment.place.attributes:
                segment.place.attributes["side"] = _BOTH
        if cued and len(segments) > 1:
            _extend_denial(segments, marks)

    def _compared(self, segment: Segment, words: list[str]) -> frozenset[str] | None:
        """“Same as 2022”, “worse than January”, “menor que há 3 meses”."""
        for at in range(segment.start, segment.end):
            trend, following = self._comparatives.get(words[at]), words[at + 1 : at + 6]
            following = following[: following.index(",")] if "," in following else following
            if trend and (trend is STABLE or not self._than.isdisjoint(following[:2])):
                return trend if self._dates.names_a_time(following) else None
        return None

    def _opacified(self, segment: Segment, words: list[str]) -> None:
        """An opacified vessel is open, and an opacified sinus is full."""
        sites = segment.place.sites
        is_vessel = all(not site.within.isdisjoint(_VESSELS) for site in [s for s in sites if not s.region] or sites)
        is_vessel |= any(not s.within.isdisjoint(_VESSELS[:3]) for s in sites) and not any(s.airy for s in sites)
        if (
            segment.normals
            and is_vessel
            and any(w.startswith(self._opacify) for w in words[segment.start : segment.end])
        ):
            segment.roles.add("contrast")
        if segment.normals and words[segment.normals[0][0]].startswith(self._opacify):
            if all(site.airy and "head" in site.within for site in sites) and "contrast" not in segment.roles:
                segment.findings.append((segment.normals.pop(0)[0], (self._known["opacity"],)))
        elif is_vessel and segment.findings and words[segment.findings[0][0]].startswith(self._opacify):
            segment.normals.append((segment.findings.pop(0)[0], _BLOCKED))
            segment.roles.add("contrast")

    def _if_a_vein_yields(self, segment: Segment, words: list[str], marks: list[str]) -> None:
        at = segment.findings[0][0] if segment.findings else None
        is_squeezed = all(senses[0].name == "compression" for _, senses in segment.findings[1:])
        if (
            at is not None
            and words[at] in self._yields
            and marks[at] == AFFIRMED
            and is_squeezed
            and _is_of_a_vein(segment, at)
        ):
            segment.normals.append((at, _BLOCKED))
            segment.findings = []

    def _unless_of_a_vein(self, segment: Segment, marks: list[str]) -> None:
        """A vein that does not compress is thrombosed, but a mass that does not compress the cord does nothing."""
        for number, (at, senses) in enumerate(segment.findings):
            is_a_verb = segment.term_ends.get(at, at) > at + 2 and segment.first_site > at
            objects = segment.place.sites if is_a_verb else []
            if senses[0].name == "incompressibility" and objects and not any(map(_may_hold_a_vein, objects)):
                segment.findings[number], marks[at] = (at, (self._known["compression"],)), NEGATED

    def _unless_in_a_vessel(self, segment: Segment, words: list[str]) -> None:
        """There, blood is no bleeding."""
        if all(not site.within.isdisjoint(_VESSELS[:3]) for site in segment.place.sites):
            segment.findings = [finding for finding in segment.findings if words[finding[0]] not in self._blood]

    def _if_a_cavity(self, segment: Segment, words: list[str]) -> None:
        """Everywhere but in a lung, a cavity is anatomy."""
        at = next((at for at in range(segment.start, segment.end) if words[at].startswith(self._cavity)), None)
        if at is not None:
            segment.findings.append((at, (self._known["cavitation"],)))

    def _if_of_a_signal(self, segment: Segment) -> None:
        """“Abnormal cord signal” is a signal change."""
        at, senses = segment.findings[0]
        if senses[0].name == _VAGUE and any(more.name == "high_signal" for more, _ in segment.properties):
            segment.findings[0] = (at, (self._known["signal_change"],))

    def _prune(self, segment: Segment, words: list[str], marks: list[str]) -> None:
        first = segment.findings[0][0]
        if marks[first] == NEGATED:  # "No gas in the collection" denies no collection.
            segment.findings = [f for f in segment.findings if self._locatives.isdisjoint(words[first : f[0]])]
        segment.findings = [f for f in segment.findings if f[1][0].name != _VAGUE] or segment.findings[:1]

    def _drop_what_is_granted(
        self, segment: Segment, words: list[str], marks: list[str], cued: Collection[int]
    ) -> None:
        """“No fluid undercuts the fragment” denies no fragment."""
        said = [at for at in (*segment.unknown, *(at for at, _ in segment.findings)) if at not in cued]
        first = min((at for at in said if marks[at] == NEGATED), default=segment.end)
        first = segment.start if "and" in segment.links else first  # "No calcium or fat in the mass"
        segment.findings = [
            (at, senses)
            for at, senses in segment.findings
            if not (at > first + 1 and marks[at] == NEGATED and words[at - 1] in self._granted)
        ]

    def _from_changes(self, segment: Segment, words: list[str]) -> None:
        place = segment.place
        has_lesion = any(senses[0].rank > SIGN or senses[0].name == "lesion" for _, senses in segment.findings)
        for at, direction, stands_alone in segment.changes:
            composed = tuple(both[direction] for both in segment.properties)
            is_alone = stands_alone and not composed and not segment.findings
            is_compared = "past" in segment.roles and not (composed or segment.findings or place.sites)
            heads = words[at] in self._changes and at == segment.start and not composed and bool(segment.findings)
            if stands_alone and (is_compared or (heads and not (has_lesion or segment.unknown))):
                place.add({"trend": TRENDS[direction]})  # "With a decrease since June", "Increase in the opacity"
            elif has_lesion and stands_alone and all(one.name in ("enlargement", "atrophy") for one in composed):
                is_of_it = not segment.unknown or min(segment.unknown) > max(at, segment.findings[0][0])
                is_of_it = is_of_it and words[at] not in self._losses  # "A wedge fracture, 40% loss"
                place.add({"trend": TRENDS[direction]} if is_of_it else {})  # "The cyst has decreased in size"
            elif is_alone and not place.sites and segment.links == {","} and "aspect" not in segment.roles:
                place.add({} if words[at] in self._losses else {"trend": TRENDS[direction]})  # "Ascites, increased"
            elif is_alone and direction and _is_of_a_joint(segment, at):
                segment.normals.append((at, frozenset(("dislocation",))))  # "Hip reduced"
            elif composed or (is_alone and (place.sites or not segment.unknown)):
                segment.findings.append((at, composed or tuple(self._known[n] for n in _UNSPECIFIED_CHANGE[direction])))
                segment.normals = []
                segment.roles.add("composed")
                if "past" in segment.roles and words[at] in self._changes and composed and composed[0].name in _SIZES:
                    place.add({} if place.sites else {"trend": TRENDS[direction]})  # "A fall in calibre since June"
        is_graded = segment.properties and "grade" in place.attributes and not place.measures
        if is_graded and not (segment.findings or segment.normals or segment.links):
            segment.findings.append((segment.start, segment.properties[0]))  # "Mild kyphosis"

    def _from_denials(self, segment: Segment, marks: list[str], cued: Collection[int]) -> None:
        if segment.findings:
            at, senses = segment.findings[0]
            if senses[0].name == _VAGUE and marks[at] == NEGATED:  # "No abnormality"
                segment.normals.append((segment.findings.pop(0)[0], frozenset()))
            elif senses[0].name == "compression" and at - 1 in cued and _is_of_a_vein(segment, at):
                segment.findings.pop(0)
                self._affirm(segment, marks, at, "incompressibility")
            elif not senses[0].kinds.isdisjoint(_IMPLANTED) and marks[at] == AFFIRMED and segment.normals:
                last, denies = segment.normals[-1]
                if marks[last] == NEGATED and last - 1 in cued:  # "The implant is not intact"
                    self._affirm(segment, marks, last, *sorted(denies or [_VAGUE]))
                    segment.normals = []
            return
        if segment.start in cued:
            segment.roles.add("denial")
        opposites = [finding.name for both in segment.properties for finding in both]
        if segment.normals:
            for at, denies in segment.normals:
                # The denial in "discs without bulging, canal and foramina patent" has ended.
                has_a_subject = bool(segment.place.sites) or ("and" in segment.links and at > segment.start + 1)
                is_meant = (not has_a_subject and len(segment.normals) == 1) or any(
                    index in cued for index in range(segment.start - 1, segment.end)
                )
                if marks[at] == NEGATED and is_meant and not segment.findings:  # "Not patent"
                    self._affirm(segment, marks, at, *sorted(denies or opposites or [_VAGUE]))
                    segment.normals = []
        elif "absent_flow" in opposites and NEGATED in marks[segment.start : segment.end]:
            self._affirm(segment, marks, segment.start, "absent_flow")  # "Shows no flow"
        elif segment.unknown:
            return
        elif segment.place.sites:
            is_a_spread = "spread" in segment.roles  # "Extension to the rectum is not seen"
            if not (opposites or is_a_spread) and segment.end - 1 in cued and marks[segment.first_site] == NEGATED:
                self._affirm(segment, marks, segment.first_site, "absence")
                segment.roles.add("caveat")  # "Not seen" may be surgery, or only bowel gas.
        elif marks[segment.end - 1] == NEGATED and "anything" in segment.roles:
            segment.normals.append((segment.start, frozenset()))  # "No acute findings"

    def _if_missing(self, segment: Segment, words: list[str], marks: list[str]) -> None:
        """“Absent septum pellucidum” is a finding, as “the septum pellucidum is absent” is."""
        is_bare = not (segment.findings or segment.normals or segment.properties or segment.unknown)
        if is_bare and words[segment.start] in self._missing and any(not s.tissue for s in segment.place.sites):
            self._affirm(segment, marks, segment.first_site, "absence")

    def _affirm(self, segment: Segment, marks: list[str], at: int, *names: str) -> None:
        segment.findings.append((at, tuple(self._known[name] for name in names)))
        marks[at] = AFFIRMED


def _if_flow(segment: Segment, marks: list[str], *, is_present: bool) -> None:
    """“With flow” denies that there is none."""
    is_flow = all(less.name == "absent_flow" for _, less in segment.properties)
    is_said = is_present or "joins" in segment.links or "has verb" in segment.roles
    if is_flow and is_said and NEGATED not in marks[segment.start : segment.end]:
        segment.normals.append((segment.start, frozenset(("absent_flow",))))
        segment.properties = []


def _may_hold_a_vein(site: Site) -> bool:
    return "nerve" not in site.within and not site.within.isdisjoint(_HOLLOW)


def _is_of_a_vein(segment: Segment, verb: int) -> bool:
    """“The vein does not compress”, and not “it does not compress the vein”."""
    spans = segment.site_spans
    return any("vein" in site.within for site in segment.place.sites) and all(start < verb for start, _, _ in spans)


def _is_of_a_joint(segment: Segment, at: int) -> bool:
    sites = segment.place.sites
    is_joint = bool(sites) and all(site.region and not site.within.isdisjoint(_LIMBS) for site in sites)
    return is_joint and 0 <= segment.first_site < at and "aspect" not in segment.roles


def _share_predicates(segments: list[Segment]) -> None:
    """In "size and contour are normal" and "increased in size and echogenicity", each property gets the predicate."""
    for label, value in pairwise(segments):  # "Vascularity: increased"
        if value.links == {":"} and value.changes and not (value.properties or label.findings or label.normals):
            value.properties, label.properties = label.properties, []
    for first, second in pairwise(segments):  # "Normal signal and enhancement"
        is_a_function = [senses[0].name for _, senses in second.findings] == ["enhancement"]
        is_alone = second.links == {"and"} and second.end == second.start + 1
        if is_a_function and is_alone and first.normals and first.properties:
            second.normals = first.normals[:]
    for giver, taker in (*pairwise(reversed(segments)), *pairwise(segments)):
        if taker.properties and giver.properties and not (taker.findings or taker.normals or taker.changes):
            links = giver.links if giver.start > taker.start else taker.links
            if not taker.place.measures and links and links <= {",", "and"}:
                taker.normals, taker.changes = giver.normals[:], giver.changes[:]


def _extend_denial(segments: list[Segment], marks: list[str]) -> None:
    """The denial in "no lesion with enhancement, typical of a schwannoma" is of all three."""
    first = segments[0]
    is_blank = "denial" in first.roles and not (first.findings or first.normals or first.place.sites or first.unknown)
    is_blank = is_blank and marks[first.end - 1] == NEGATED  # "No area with restricted diffusion"
    if not is_blank and not any(marks[at] == NEGATED and "lesion" in senses[0].kinds for at, senses in first.findings):
        return
    for segment in segments[1:]:
        describes = segment.links == {"joins"} and all(senses[0].rank == SIGN for _, senses in segment.findings)
        if not describes and "infers" not in segment.links:
            return
        for at, _ in segment.findings:
            marks[at] = NEGATED

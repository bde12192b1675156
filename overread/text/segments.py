"""Cut a tagged sentence into segments: the phrases between commas, conjunctions and verbs of effect."""

from collections.abc import Container
from dataclasses import dataclass, field

from overread.text.earlier import EarlierValues
from overread.text.lexicon import Finding, Site
from overread.text.numerals import Measure
from overread.text.tagging import Tag
from overread.text.tokens import Sentence
from overread.text.vocabulary import Meaning, Values, Vocabulary
from overread.text.wordlists import word_lists
from overread.text.words import fold

_PUNCTUATION = {",": ",", ";": ";", ":": ":", "(": "(", ")": ",", "-": ":", "+": "and", "=": "infers", "?": ","}
_PAST = Meaning(roles=frozenset(("past",)))
_LINKS = frozenset(("joins", "infers", "clause"))
_LASTING = frozenset(("advice", "caveat"))
_DISTANCE = Meaning(roles=frozenset(("landmark", "dimension distance")))


@dataclass(slots=True)
class Place:
    """Where something is, and how it is qualified."""

    sites: list[Site] = field(default_factory=list)
    attributes: dict[str, Values] = field(default_factory=dict)
    measures: list[Measure] = field(default_factory=list)

    def add(self, attributes: dict[str, Values]) -> None:
        for axis, values in attributes.items():
            self.attributes[axis] = self.attributes[axis] | values if axis in self.attributes else values


@dataclass(slots=True)
class Segment:
    start: int
    links: set[str]
    """What ties it to the segment before: punctuation, "and", "joins" or "infers"."""
    end: int = 0
    place: Place = field(default_factory=Place)
    findings: list[tuple[int, tuple[Finding, ...]]] = field(default_factory=list)
    """Each finding's first token and its senses."""
    term_ends: dict[int, int] = field(default_factory=dict)
    lacking: list[int] = field(default_factory=list)
    """The findings that their own prefix denies."""
    site_spans: list[tuple[int, int, tuple[Site, ...]]] = field(default_factory=list)
    properties: list[tuple[Finding, Finding]] = field(default_factory=list)
    changes: list[tuple[int, int, bool]] = field(default_factory=list)
    """Token, direction, and whether it means something without a property."""
    normals: list[tuple[int, frozenset[str]]] = field(default_factory=list)
    unknown: list[int] = field(default_factory=list)
    roles: set[str] = field(default_factory=set)
    past: int = -1
    """The first token that speaks of an earlier exam."""
    first_site: int = -1
    """The first token that says where."""
    after_both: int = -1
    """The token after "both"."""
    opens_with_side: bool = False
    """Its side comes before its site, and so is not shared with the segment before."""
    landmark: int = -1
    """The first token after which sites are only landmarks."""
    before_landmark: dict[str, Values] = field(default_factory=dict)
    """The attributes that it had by then."""


class Segmenter:
    def __init__(self, vocabulary: Vocabulary) -> None:
        grammar = word_lists(vocabulary.locale, "grammar")
        self._links = dict.fromkeys(map(fold, grammar["and"] + grammar["or"]), "and") | _PUNCTUATION
        del self._links["/"]  # "RV/LV", "1/3"
        self._sides = vocabulary.skipped - {*grammar["filler"]}
        self._away, self._of = frozenset(grammar.get("before a distance", ())), frozenset(grammar["of"])
        self._verbs = frozenset(map(fold, grammar["verb"])) - self._links.keys()
        self._copulas = frozenset(grammar["copula"])
        self._measured = frozenset(grammar.get("measured before", ()))
        self._now, self._definite = frozenset(grammar["now"]), frozenset(grammar["definite"])
        self._toward, self._earlier = frozenset(grammar["changes to"][:1]), EarlierValues(vocabulary.locale)
        self._conditions = frozenset(map(fold, grammar["condition"]))
        self._gerunds = tuple(grammar.get("always a verb", ()))
        self._verb_endings = tuple(grammar["verb ending"])
        self._before_object = frozenset(grammar["before object"])

    def segments(self, sentence: Sentence, tags: list[Tag], denied_verbs: Container[int]) -> list[Segment]:
        words = sentence.words
        tags = self._earlier.drop(words, tags)
        segment = Segment(0, set())
        found = [segment]
        lasting: frozenset[str] = frozenset()
        for number, (start, end, meaning) in enumerate(tags):
            if start in denied_verbs:
                if segment.findings:  # "The mass does not enter the canal"
                    segment = Segment(start, {"joins"})
                    found.append(segment)
                segment.roles.add("denied verb")
            if words[start] in self._measured and _is_a_verb_of_size(words, start):
                meaning = _PAST  # "Media 5 mm" is what it measured, and not its mean.
            if meaning is None:
                link = self._links.get(words[start])
                if link is None and words[start].isalpha():
                    segment.unknown.append(start)
            elif isinstance(meaning, Measure):
                link = None
                meaning.prior &= "against" not in segment.links
                meaning.prior |= "past" in segment.roles or (segment.end > 0 and words[segment.start] in self._measured)
                meaning.prior &= self._now.isdisjoint(words[max(start - 2, segment.past + 1, 0) : start])
                if any(earlier.prior for earlier in segment.place.measures) and words[start - 1] in self._toward:
                    meaning.prior = False  # "From 11 mm on the prior study to 16 mm"
                segment.place.measures.append(meaning)
                if start and words[start - 1] in self._away and not self._of.isdisjoint(words[end : end + 1]):
                    _absorb(segment, _DISTANCE, start, end)  # "A 4 cm da papila"
                    meaning.label["dimension distance"] = 2
            else:
                link = self._link(meaning, segment, sentence, start)
                if (
                    link is None
                    and meaning.attributes
                    and _starts_again(meaning, segment, tags[number + 1 : number + 2])
                ):
                    link = "again"
            if link is not None:
                if segment.end:
                    segment = Segment(start, set())
                    found.append(segment)
                segment.links.add("," if link == "again" else link)
                lasting = frozenset() if words[start] == ";" else lasting
                segment.roles |= lasting
            if isinstance(meaning, Meaning):
                if link == "verb" and len(found) > 1:
                    _move_adverb(found[-2], segment, words, start)
                elif link not in (None, "again", "verb"):
                    segment.roles |= meaning.roles & {"past", "advice", "relative"} if link != "against" else set()
                    segment.place.add(meaning.attributes if link == "joins" else {})
                    continue
                if meaning.findings and start and words[start - 1] in self._definite and not segment.findings:
                    segment.roles.add("definite")  # "The mass" may be one that was named before.
                _absorb(segment, meaning, start, end)
                lasting |= meaning.roles & _LASTING
                if "advice" in meaning.roles and not self._copulas.isdisjoint(words[max(start - 2, 0) : start + 1]):
                    _advise_subject(found)
            elif link is not None:
                continue
            if words[start] in self._verbs:
                segment.roles.add("has verb")
            if not segment.end and link is None:
                segment.start = start
            segment.end = end
        for number in (n for n, one in enumerate(found) if not n or ";" in one.links):
            _advise_study(found[number : number + 2])
        for one in found:
            one.roles |= {"past"} if _is_a_state(one) and self._earlier.is_dated(words, one.start, one.end) else set()
        if words[0] in self._conditions:
            _advise_condition(found)
        return [segment for segment in found if segment.end]

    def _link(self, meaning: Meaning, segment: Segment, sentence: Sentence, start: int) -> str | None:
        if meaning.findings or meaning.change is not None:
            if not (segment.findings or segment.normals):
                is_opening = not segment.end or segment.start == start
                return (
                    "verb" if is_opening and segment.links and sentence.words[start].endswith(self._gerunds) else None
                )
            word, following = sentence.words[start], sentence.words[start + 1 : start + 2]
            has_object = bool(following) and following[0] in self._before_object and word.endswith(self._verb_endings)
            return "verb" if has_object or word.endswith(self._gerunds) else None
        place = segment.place
        if "spares" in meaning.roles and segment.findings:
            return "verb"  # "A fracture sparing the otic capsule"
        is_compared = "against" in meaning.roles and place.measures and len(place.attributes.get("side", ())) < 2
        if is_compared and not self._sides.isdisjoint(sentence.stems[start + 1 : start + 8]):
            return "against"  # "R 9 mm vs L 4 mm"
        if meaning.roles.isdisjoint(_LINKS) or meaning.sites:
            return None
        return ";" if "clause" in meaning.roles else "infers" if "infers" in meaning.roles else "joins"


def _is_a_state(segment: Segment) -> bool:
    """An aside on how something was, with no size or trend of its own."""
    if segment.findings:
        return ";" in segment.links and "technique" in segment.roles and not segment.place.measures  # "Partial on MRI"
    is_bare = not (segment.place.measures or "trend" in segment.place.attributes)
    return (
        bool(segment.links)
        and is_bare
        and bool(segment.normals or "relative" in segment.roles or not segment.place.sites)
    )


def _is_a_verb_of_size(words: list[str], at: int) -> bool:
    is_sized = any(word[0].isdigit() for word in words[at + 1 : at + 2])
    return is_sized and (at == 0 or words[at - 1] in (",", ";", "(", "que"))


def _starts_again(meaning: Meaning, segment: Segment, following: list[Tag]) -> bool:
    """Another side, with a size or a grade of its own: "R 12 mm L 7 mm", "moderate R small L"."""
    place, after = segment.place, following[0][2] if following else None
    if segment.findings and "joins" in segment.links and any(axis.endswith("RADS") for axis in meaning.attributes):
        return True  # "Without washout LI-RADS 4"
    sides, side = place.attributes.get("side"), meaning.attributes.get("side")
    if not sides:
        return False
    if side and len(side) == 1 and side != sides and isinstance(after, Measure) and (place.measures or len(sides) > 1):
        return True
    if side and place.measures and len(sides) == 1 and side.isdisjoint(sides) and not segment.findings:
        return True
    both = meaning.attributes | (after.attributes if isinstance(after, Meaning) else {})
    is_paired = both.keys() >= {"side", "grade"} and not meaning.attributes.keys().isdisjoint(("side", "grade"))
    return is_paired and "grade" in place.attributes and both["side"].isdisjoint(sides)


def _absorb(segment: Segment, meaning: Meaning, start: int, end: int) -> None:
    if meaning.roles:
        segment.roles |= meaning.roles - {"aspect"} if "plain" in meaning.roles or meaning.sites else meaning.roles
        if "both" in meaning.roles:
            segment.after_both = end
        if segment.past < 0 and "past" in meaning.roles:
            segment.past = start
        if segment.landmark < 0 and "landmark" in meaning.roles:
            segment.landmark, segment.before_landmark = start, dict(segment.place.attributes)
    if meaning.attributes:
        segment.place.add(meaning.attributes)
    if meaning.sites:
        segment.place.sites += meaning.sites
        segment.site_spans.append((start, end, meaning.sites))
    if segment.first_site < 0 and (meaning.sites or "side" in meaning.attributes or "level" in meaning.attributes):
        segment.first_site, segment.opens_with_side = start, "side" in meaning.attributes
    if meaning.normal is not None:
        segment.normals.append((start, meaning.normal))
    elif meaning.property:
        segment.properties.append(meaning.property)
    elif meaning.change is not None:
        segment.changes.append((start, meaning.change, "needs property" not in meaning.roles))
    elif meaning.findings:
        segment.findings.append((start, meaning.findings))
        segment.term_ends[start] = end
        if "lacking" in meaning.roles:
            segment.lacking.append(start)


def _move_adverb(before: Segment, segment: Segment, words: list[str], verb: int) -> None:
    """In "a protrusion mildly narrows the foramen", the grade is the narrowing's."""
    if words[verb - 1].endswith(("ly", "mente")) and "grade" in before.place.attributes:
        segment.place.attributes["grade"] = before.place.attributes.pop("grade")
        segment.start = before.end = verb - 1


def _advise_study(clause: list[Segment]) -> None:
    """“Contrast CT could locate it” claims nothing."""
    opening = clause if clause[-1].links == {"joins"} and not clause[0].findings else clause[:1]
    if "technique" in clause[0].roles and any("modal" in one.roles for one in opening):
        for one in opening:
            one.roles.add("advice")


def _advise_condition(segments: list[Segment]) -> None:
    """In "if a tear is suspected, MRI is advised", nothing is claimed."""
    main = next((number for number, segment in enumerate(segments) if number and "," in segment.links), None)
    if main is not None and segments[main].roles & {"advice", "modal"} and not segments[main].findings:
        for segment in segments[:main]:
            segment.roles |= set() if segment.place.measures else {"advice"}


def _advise_subject(segments: list[Segment]) -> None:
    """In "air or contrast enema is recommended", the advice starts with its subject."""
    for number, segment in reversed(list(enumerate(segments))):
        if "advice" in segment.roles and number < len(segments) - 1:
            return
        segment.roles.add("advice")
        is_listed = segment.links <= {",", "and", "joins"} and not segments[number - 1].findings
        if (
            not (segment.links <= {"and", "joins"} or is_listed)
            or segment.place.measures
            or "relative" in segment.roles
        ):
            return

"""What a statement takes from its neighbours, from a heading such as "C5-C6:", and from the sentence before."""

from overread.text.ellipsis import Phrase
from overread.text.lexicon import SIGN
from overread.text.negation import NEGATED
from overread.text.places import IDENTIFYING
from overread.text.scales import scale_names
from overread.text.segments import Place
from overread.text.statements import NORMAL, Passage, Statement

_CARRIED = (*IDENTIFYING, "height")
_EPITHETS = frozenset(("dislocation", "heterogeneity"))
"""What "centred" and "symmetric" deny."""


class Context:
    def __init__(self) -> None:
        self._heading: Place | None = None
        self._heading_lasts = False
        """It stood alone on its line, so it heads the lines below."""
        self._previous: Passage | None = None

    @property
    def is_clear(self) -> bool:
        """Nothing above bears on the next sentence."""
        return self._heading is None and self._previous is None

    def start_line(self, line: str) -> None:
        if not self._heading_lasts or not line.strip():
            self._heading = None
        self._previous = None

    def apply(self, passage: Passage, phrases: list[Phrase], groups: list[list[list[Statement]]]) -> None:
        """Complete the statements (by phrase, then by place) and give them to the passage."""
        passage.previous, self._previous = self._previous, passage
        passage.statements = [statement for group in groups for place in group for statement in place]
        if not phrases:
            return
        for statement in passage.statements:
            if (side := statement.attributes.pop("side?", None)) and "side" not in statement.attributes:
                statement.attributes["side"] = side
                statement.inherited.add("side")
        if self._is_heading(passage):
            self._heading, self._heading_lasts = phrases[0].places[-1], passage.previous is None
            passage.statements = []
            return
        for number in range(1, len(groups)):
            links = phrases[number].segment.links
            before = groups[number - 1] if phrases[number].denies else _last_affirming(phrases, groups, number)
            if links == {"joins"} and passage.section == "dictation" and before[-1][0].measures:
                before = before[-1:]  # "R 48 mm, L 63 mm with debris"
            for place in groups[number]:
                is_tight = not links.isdisjoint(("joins", "infers", "verb", ":", "(")) or links == {"and"}
                if (
                    links <= {",", "and"}
                    and before[0][0].positive
                    and before[0][0].findings
                    and passage.section == "conclusion"
                ):
                    for statement in place:
                        statement.roles.add("listed")
                after_denial = not before[0][0].positive and place[0].positive
                if is_tight or not (after_denial and links & {";", "and"}):
                    _inherit(place, [other[0] for other in before], tight=is_tight and ";" not in links)
        for number in range(len(groups) - 2, -1, -1):
            links = phrases[number + 1].segment.links
            alike = phrases[number].denies == phrases[number + 1].denies
            if alike and ";" not in links and (links != {","} or phrases[number].denies):
                for place in groups[number]:
                    if links <= {",", "and", "infers"}:
                        is_its_own = phrases[number + 1].segment.opens_with_side and "infers" not in links
                        sided = not (is_its_own and place[0].sites and groups[number + 1][0][0].sites)
                        _inherit(place, [other[0] for other in groups[number + 1]], tight=True, sided=sided)
                    else:
                        _take(place, "level", groups[number + 1][0][0])
            if _is_placed_by(groups[number], groups[number + 1], links):
                _inherit(groups[number][0], [other[0] for other in groups[number + 1]], tight=True)
        _place_head(passage)
        if phrases[0].header:
            self._heading, self._heading_lasts = _heading_of(passage.statements[0]), False
        if self._heading is not None:
            self._apply_heading(passage, self._heading)
        _continue(passage)

    def _is_heading(self, passage: Passage) -> bool:
        first = passage.statements[0]
        says_where = bool(first.sites or "side" in first.attributes or "level" in first.attributes)
        is_bare = all(not s.findings and s.positive and not s.measures for s in passage.statements)
        return says_where and is_bare and passage.sentence.words[-1] == ":"

    def _apply_heading(self, passage: Passage, heading: Place) -> None:
        for statement in passage.statements:
            if not statement.sites and heading.sites and _may_be_at(statement, heading):
                statement.sites = heading.sites[:]
                statement.inherited.add("site")
            for axis in ("side", "level"):
                if axis in heading.attributes and axis not in statement.attributes and "rest" not in statement.roles:
                    statement.attributes[axis] = heading.attributes[axis]
                    statement.inherited.add(axis)
                    passage.attributes[axis] = passage.attributes.get(axis, frozenset()) | heading.attributes[axis]


def _last_affirming(phrases: list[Phrase], groups: list[list[list[Statement]]], number: int) -> list[list[Statement]]:
    return next((groups[n] for n in range(number - 1, -1, -1) if not phrases[n].denies), groups[number - 1])


def _is_placed_by(before: list[list[Statement]], after: list[list[Statement]], links: set[str]) -> bool:
    """In "a cyst with septa in the left kidney" and "fluid distends the left hip", the place is the first one's too."""
    head, other = before[0][0], after[0][0]
    if len(before) > 1 or not head.positive or head.sites or "side" in head.attributes:
        return False
    if other.polarity == NEGATED:  # "Fratura sem desvio do ramo púbico"
        kinds = [one.findings[0].kinds for one in (head, other) if one.findings]
        is_fracture = len(kinds) == 2 and "fracture" in kinds[0] and "displacement" in kinds[1]
        return links == {"joins"} and is_fracture and not head.location and any("bone" in s.within for s in other.sites)
    if links == {"verb"}:
        return other.positive
    is_lesion = bool(head.findings) and "lesion" in head.findings[0].kinds
    return links == {"joins"} and is_lesion and all(finding.rank == SIGN for finding in other.findings[:1])


def _place_head(passage: Passage) -> None:
    """A finding is where its epithet is: "a lesion, 2 cm, centred in the filum"; "enlarged, dense nodes"."""
    head, words = passage.statements[0], passage.sentence.words
    if not (head.positive and head.findings) or head.sites:
        return
    later = next((one for one in passage.statements if one.sites and "site" not in one.inherited), None)
    if later is None or ";" in words[head.end : later.start]:
        return
    is_an_epithet = later.polarity == NORMAL and not later.kinds.isdisjoint(_EPITHETS) and "aspect" not in later.roles
    is_an_epithet = is_an_epithet and all(start > later.start for start, _, _ in passage.spans)
    is_an_adjective = head.end + 1 == later.start and words[head.end] == "," and later.positive
    is_an_adjective = is_an_adjective and words[head.end - 1].endswith("ed") and passage.section != "dictation"
    if is_an_epithet or is_an_adjective:
        _inherit([one for one in passage.statements if one.start == head.start], [later], tight=True)


def _heading_of(statement: Statement) -> Place:
    words = statement.passage.sentence.words
    before_colon = words[: words.index(":")] if ":" in words else words
    attributes = dict(statement.attributes)
    if len(before_colon) < 4 and "level" in attributes:
        return Place([], {"level": attributes["level"]})
    return Place(statement.sites[:1], attributes)


def _may_be_at(statement: Statement, place: Place | Statement) -> bool:
    implied = [site for finding in statement.findings for site in finding.at]
    return not implied or any(site.touches(other) for site in implied for other in place.sites)


def _inherit(statements: list[Statement], sources: list[Statement], *, tight: bool, sided: bool = True) -> None:
    """`tight` is false after a bare comma, where a dictation may have gone on to another organ."""
    source = sources[-1]
    for statement in statements:
        own = [site for site in statement.location if not site.tissue]
        related = not own or any(site.touches(other) for site in own for other in source.location)
        if all(site.tissue for site in statement.sites) and (related or not own) and source.location:
            given = [site for other in sources for site in other.location]
            if _may_be_at(statement, Place(given)):
                statement.inherited |= set() if statement.sites and not tight else {"site"}
                statement.sites = statement.sites + given if tight or not statement.sites else statement.sites
                statement.roles |= source.roles & {"rest"} if not source.positive and not statement.positive else set()
        if "contralateral" in statement.roles or ("rest" in statement.roles and not statement.positive):
            continue
        for axis in _CARRIED if sided and not (_is_pushed(statement) or _is_pushed(source)) else _CARRIED[1:]:
            if (axis in source.attributes and axis not in statement.attributes) and (
                axis == "level" or (axis == "side" and (related or tight)) or "site" in statement.inherited
            ):
                statement.attributes[axis] = frozenset().union(*(s.attributes.get(axis, ()) for s in sources))
                statement.inherited.add(axis)


def _is_pushed(statement: Statement) -> bool:
    """A hematoma on the right shifts the midline, but not to the right."""
    kinds = statement.findings[0].kinds if statement.findings else frozenset()
    is_sited = bool(statement.location) and "site" not in statement.inherited
    return is_sited and "displacement" in kinds and kinds.isdisjoint(("dislocation", "subluxation"))


def _take(statements: list[Statement], axis: str, source: Statement) -> None:
    for statement in statements:
        if axis in source.attributes and axis not in statement.attributes:
            statement.attributes[axis] = source.attributes[axis]
            statement.inherited.add(axis)


def _continue(passage: Passage) -> None:
    """“It measures 12 mm” and “TI-RADS 4” are about the finding in the sentence before."""
    before = passage.previous
    first = passage.statements[0]
    if before is not None and first.sites and _is_only_a_site(passage):
        _place_after_full_stop(before, first)
    if before is None or first.findings or first.sites or not first.positive or "advice" in first.roles:
        return
    if (
        len(first.unknown) > (passage.section != "dictation" or "dimension thickness" not in first.roles)
        or "level" in first.attributes
        or ("dominant" in first.roles and "side" in first.attributes)
    ):
        return
    if first.roles & {"wall", "another"} and first.measures and passage.section == "dictation":
        return  # "Gallstones. Wall 2 mm.", "Cyst. Another of 6 mm."
    if any(measure.kind not in ("length", "density") for measure in first.measures):
        return  # The gland's volume, or an index.
    if (
        any(m.kind == n.kind and not m.prior for m in first.measures for n in before.measures)
        and "side" in first.attributes
    ):
        return
    if not before.attributes.keys().isdisjoint(first.attributes.keys() & scale_names()):
        return
    head = next((s for s in before.statements if s.positive and s.findings), None)
    if head is None or any(axis in first.attributes and axis in head.attributes for axis in IDENTIFYING):
        return
    head.measures += first.measures
    head.inherited |= first.attributes.keys() - head.attributes.keys()
    head.attributes = first.attributes | head.attributes
    before.measures += first.measures
    before.attributes = first.attributes | before.attributes
    first.roles.add("continues")
    before.sequel = passage


def _is_only_a_site(passage: Passage) -> bool:
    first = passage.statements[0]
    is_bare = not (first.findings or first.measures or first.unknown or "grade" in first.attributes)
    return passage.section == "dictation" and len(passage.statements) == 1 and first.positive and is_bare


def _place_after_full_stop(before: Passage, place: Statement) -> None:
    """The stop in "tear post. MM" ended a shortened word, and no sentence."""
    head = before.statements[-1] if before.statements else None
    is_cut_short = before.sentence.ends[-1] - before.sentence.starts[-1] < 7 and not before.measures
    if is_cut_short and head is not None and head.positive and head.findings and not head.sites:
        head.sites = place.sites[:]
        head.attributes = place.attributes | head.attributes
        before.sites += place.sites
        before.attributes = place.attributes | before.attributes
        place.passage.statements = []

"""A dictation names a finding once and then itemises it: "Effusions b/l. R large with septa. L small." """

from overread.text.lexicon import SIGN, Finding, Site
from overread.text.negation import NEGATED
from overread.text.places import IDENTIFYING
from overread.text.scales import UNNAMED, scale_names
from overread.text.segments import Segment
from overread.text.statements import Passage, Statement

ITEM = "item"
_SENTENCES_BACK = 3
_OTHERWISE = frozenset(("advice", "caveat", "past", "history", "symptom", "wall", "technique", "dominant"))


def name_items(segments: list[Segment], marks: list[str], earlier: list[Passage]) -> Statement | None:
    """Give its finding to each fragment that lacks one. The result is the statement that the first one took it from."""
    model = _model(earlier)
    head = next((segment for segment in segments if _thing(segment, marks)), None)
    taken = None
    for number, segment in enumerate(segments):
        if number == 0 and model is not None and _opens_an_item(segments, marks) and _is_one_of(segment, model):
            _name(segment, model.findings[:1])
            head, taken = segment, model
        elif (
            head is not None and head.start < segment.start and _is_a_later_item(segment, segments[number + 1 :], marks)
        ):
            senses = _thing(head, marks)
            if senses and _differs_from(segment, segments[:number]):
                _name(segment, senses)
    return taken


def complete_items(passage: Passage, model: Statement) -> None:
    """An item is where its model is, and is known by the same words."""
    for item in (s for s in passage.statements if ITEM in s.roles and s.findings[:1] == model.findings[:1]):
        item.term = model.term
        if not item.sites and model.sites:
            item.sites = model.sites[:]
            item.inherited.add("site")


def drop_headings(dictation: list[Passage]) -> None:
    """What is itemised in full says nothing more, and would let an item pass with any side or grade."""
    for number, passage in enumerate(dictation):
        later = [s for p in dictation[number : number + 2 + _SENTENCES_BACK] for s in p.statements if ITEM in s.roles]
        for heading in [s for s in passage.statements if later and s.positive and not (s.measures or ITEM in s.roles)]:
            items = [item for item in later if heading.findings and item.findings[:1] == heading.findings[:1]]
            sides = frozenset().union(*(item.attributes.get("side", ()) for item in items))
            wanted = heading.attributes.get("side", frozenset())
            if len(items) > 1 and wanted <= sides and heading.attributes.keys().isdisjoint(("level", "grade", UNNAMED)):
                passage.statements.remove(heading)
                for item in items:
                    item.term = item.term or heading.term
                    item.inherited |= heading.attributes.keys() - item.attributes.keys()
                    item.attributes = heading.attributes | item.attributes


def _model(earlier: list[Passage]) -> Statement | None:
    for passage in reversed(earlier[-_SENTENCES_BACK:]):
        things = [s for s in passage.statements if s.positive and s.findings and _is_a_thing(s.findings[0])]
        if things:
            return max(things, key=lambda s: (ITEM in s.roles, len(s.attributes.get("side", ())) > 1, bool(s.measures)))
        if passage.measures or not any(s.positive for s in passage.statements):
            break
    return None


def _is_a_thing(finding: Finding) -> bool:
    return finding.rank > SIGN or bool({"lesion", "thickening", "opacity"} & finding.kinds)


def _thing(segment: Segment, marks: list[str]) -> tuple[Finding, ...]:
    return next((senses for at, senses in segment.findings if marks[at] != NEGATED and _is_a_thing(senses[0])), ())


def _is_bare(segment: Segment, marks: list[str]) -> bool:
    is_denied = NEGATED in marks[segment.start : segment.end]
    return not (segment.normals or is_denied or _thing(segment, marks) or segment.roles & _OTHERWISE)


def _opens_an_item(segments: list[Segment], marks: list[str]) -> bool:
    """It is not the start of a phrase that goes on to name its own finding: "L, large cyst"."""
    after = segments[1] if len(segments) > 1 else None
    is_a_subject = (
        after is not None and after.links.isdisjoint(("joins", ";")) and bool(after.findings or after.normals)
    )
    return _is_bare(segments[0], marks) and segments[0].first_site >= 0 and not is_a_subject


def _grades(attributes: dict[str, object]) -> set[str]:
    return attributes.keys() & {"grade", UNNAMED, *scale_names()}


def _is_one_of(segment: Segment, model: Statement) -> bool:
    place = segment.place
    axes = [axis for axis in IDENTIFYING if axis in place.attributes]
    is_beside = any(model.attributes.get(axis, place.attributes[axis]) != place.attributes[axis] for axis in axes)
    is_open = not model.measures and model.attributes.keys().isdisjoint(IDENTIFYING)
    is_a_lesion = "segment" in axes or any(axis.endswith("RADS") for axis in place.attributes)
    if segment.properties or (is_a_lesion and "lesion" not in model.kinds):
        return False
    if segment.findings and not (place.measures and (is_beside or "level" in axes) and not place.sites):
        return False
    if graded := _grades(dict(place.attributes)):
        is_near = not place.sites or not model.location or _are_neighbours(place.sites, model.location)
        return is_near and (is_beside or is_open or not graded.isdisjoint(model.attributes))
    if not place.measures or (segment.unknown and not axes):
        return False
    kinds = {measure.kind for measure in place.measures}
    is_alike = not model.measures or not kinds.isdisjoint(measure.kind for measure in model.measures)
    is_an_organ = (
        any(site.largest or _is_whole(site, model) for site in place.sites) and "height" not in place.attributes
    )
    is_countable = bool(model.kinds & {"lesion", "calculus", "aneurysm", "hernia"}) or not place.sites
    return is_alike and is_countable and bool(axes) and (is_beside or is_open) and not is_an_organ


def _is_whole(site: Site, model: Statement) -> bool:
    """A kidney's size is its own, but an artery's may be that of its aneurysm."""
    return not ("aneurysm" in model.kinds and "artery" in site.within)


def _are_neighbours(these: list[Site], those: list[Site]) -> bool:
    return any(one.touches(other) or one.parents & other.within for one in these for other in those)


def _is_a_later_item(segment: Segment, following: list[Segment], marks: list[str]) -> bool:
    """“..., severe L with cysts” and “...; L fat only”."""
    place = segment.place
    if segment.findings or segment.properties or place.sites or not _is_bare(segment, marks):
        return False
    if place.attributes.keys().isdisjoint(("side", "level")) or len(place.attributes.get("side", ())) > 1:
        return False
    after = following[0] if following else None
    is_joined = after is not None and after.links == {"joins"} and bool(after.findings) and segment.links == {","}
    is_apart = segment.links == {";"} and (after is None or not after.findings or after.links == {"joins"})
    return (is_joined and bool(_grades(dict(place.attributes)))) or is_apart


def _differs_from(segment: Segment, before: list[Segment]) -> bool:
    own = segment.place.attributes
    return any(
        other.place.attributes.get(axis, own[axis]) != own[axis]
        for other in before
        for axis in own.keys() & {"side", "level"}
    )


def _name(segment: Segment, senses: tuple[Finding, ...]) -> None:
    segment.findings.insert(0, (segment.start, senses))
    segment.term_ends[segment.start] = segment.start
    segment.roles.add(ITEM)

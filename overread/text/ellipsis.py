"""Attach the segments that only say where, or how much, to the segments that say what.

"Effusion, moderate on the right and small on the left" is two statements, and so is "liver and spleen are enlarged".
"""

from collections.abc import Container
from dataclasses import dataclass, field, replace
from itertools import pairwise

from overread.text.places import (
    IDENTIFYING,
    PARALLEL,
    collides,
    deal_sizes,
    differs,
    is_a_place,
    is_another,
    merge,
    parallel,
    under,
)
from overread.text.segments import Place, Segment

__all__ = ["IDENTIFYING", "Phrase", "phrases"]


@dataclass(slots=True)
class Phrase:
    """A segment that says something, with each place of which it is said."""

    segment: Segment
    denies: bool
    places: list[Place] = field(default_factory=list)
    header: bool = False
    """Its subject stands before a colon."""


def phrases(
    segments: list[Segment], words: list[str], denied: list[bool], prepositions: Container[str]
) -> list[Phrase]:
    """`denied` says of each segment whether it is negated or normal."""
    found: list[Phrase] = []
    run: list[Segment] = []
    for segment, after, denies in zip(segments, [*segments[1:], None], denied, strict=False):
        is_own = (denies and _is_a_denial(segment, after)) or (not found and _is_a_complaint(segment, after))
        if not (segment.findings or segment.normals or is_own):
            segment.roles |= {"denied"} if denies else set()
            run.append(segment)
            continue
        phrase = Phrase(segment, denies, [segment.place])
        if run:
            opens = max((n for n, bare in enumerate(run) if ";" in bare.links), default=0)
            opens = len(run) if ";" in segment.links and segment.first_site >= 0 else opens
            split = _first_forward(run, found[-1].segment, segment, words, prepositions) if found else opens
            split = len(run) if denies and run[split:] and _says_something(run[split:], segment) else split
            split += _clause_length(run[split:], segment)
            for bare in run[:split]:
                _attach_back(bare, found)
            _attach_forward(run[split:], phrase)
            run = []
        found.append(phrase)
    for bare in run:
        _attach_back(bare, found)
    for phrase in found:
        sides = [place.attributes.get("side", frozenset()) for place in phrase.places]
        if len(sides) > 2 and len(sides[0]) == 2 and sides[0] == frozenset().union(*sides[1:]):
            umbrella = phrase.places.pop(0)  # "Bilateral, large on the right and small on the left"
            phrase.places[0].measures += umbrella.measures
        if "respectively" in phrase.segment.roles:
            deal_sizes(phrase.places)
    return found


def _is_a_complaint(segment: Segment, after: Segment | None) -> bool:
    """In "RLQ pain, appendix dilated", the quadrant is the pain's."""
    is_placed = "symptom" in segment.roles and bool(segment.place.sites) and not segment.place.measures
    return is_placed and after is not None and after.links == {","} and bool(after.place.sites)


def _says_something(run: list[Segment], denial: Segment) -> bool:
    """What stands before the denial in "a 3 mm web, no stenosis" is more than its subject."""
    is_sized = any(measure.kind == "length" for bare in run for measure in bare.place.measures)
    is_joined = "joins" in denial.links or (is_sized and "denial" in denial.roles and not denial.findings)
    if denial.normals or not is_joined or "denied" in run[-1].roles:
        return False
    return is_sized or ("," in denial.links and any(bare.unknown and bare.first_site >= 0 for bare in run))


def _clause_length(run: list[Segment], after: Segment) -> int:
    """The duct is no subject of the stones in "the duct measures 4 mm, and the gallbladder contains stones"."""
    for number, (bare, following) in enumerate(pairwise([*run, after]), 1):
        is_sized = bool(bare.place.measures) and bare.first_site >= 0 and "has verb" in bare.roles
        has_subject = following.first_site >= 0 and (following is not after or after.first_site < _said_at(after))
        if is_sized and has_subject and following.links >= {",", "and"}:
            return number
    return 0


def _is_a_denial(segment: Segment, after: Segment | None) -> bool:
    """It denies something of its own, and is no further site for the denial before or after it."""
    is_shared = after and after.links == {"and"} and after.findings and 0 <= after.first_site < after.findings[0][0]
    if is_shared and segment.site_spans and segment.site_spans[-1][1] == segment.end and not segment.unknown:
        return False  # "No adrenal or renal lesion"
    is_own = "joins" in segment.links or ("denial" in segment.roles and "," in segment.links)
    if segment.place.sites and ((is_own and segment.links != {"and", ","}) or "denied verb" in segment.roles):
        return True
    if "joins" in segment.links and segment.first_site >= 0 and segment.place.attributes.keys() == {"side"}:
        return True  # "With none on the left"
    qualifies = not segment.place.attributes.keys() <= set(PARALLEL)
    return bool(segment.unknown or qualifies) and ("joins" in segment.links or "denial" in segment.roles)


def _first_forward(
    run: list[Segment], before: Segment, after: Segment, words: list[str], prepositions: Container[str]
) -> int:
    """Where in a run of bare segments the subject of the next phrase starts."""
    for index in range(len(run) - 1, -1, -1):
        if ";" in run[index].links and ";" not in after.links:
            return index
    if ";" in after.links or "(" in after.links:
        return len(run)
    last = run[-1]
    if last.links >= {",", "and"} and words[last.start - 1] == "," and after.links == {","} and last.first_site >= 0:
        return len(run) - 1  # "... and, on the right, a nodule"
    says_where_first = 0 <= after.first_site <= min(at for at, _ in after.findings or [(after.end, ())])
    for index, bare in enumerate(run):
        if bare.first_site < 0 or "(" in bare.links or words[bare.start] in prepositions or bare.place.measures:
            continue
        if after.normals and not after.findings and "grade" in bare.place.attributes:
            continue  # What is normal is neither mild nor severe.
        if "and" in bare.links and "," not in bare.links and before.first_site > _said_at(before):
            continue
        if after.links & {",", "and"}:
            if says_where_first and ("," not in after.links or "and" in after.links or after.normals):
                return index
        elif bare.links & {",", "and"}:
            return index
    return len(run)


def _said_at(segment: Segment) -> int:
    return min([at for at, _ in segment.findings] + [at for at, _ in segment.normals] or [segment.start])


def _attach_forward(run: list[Segment], phrase: Phrase) -> None:
    segment, own = phrase.segment, phrase.places[0]
    subjects: list[Place] = []
    shared = Place()
    for number, bare in enumerate(run):
        segment.roles |= bare.roles & {
            "rest",
            "technique",
            "aspect",
            "advice",
            "history",
            "symptom",
            "contralateral",
            "both",
        }
        segment.unknown += bare.unknown
        segment.properties += bare.properties if segment.normals and not bare.place.measures else []
        following = run[number + 1] if number + 1 < len(run) else segment
        if bare.first_site < 0 or ":" in following.links:
            phrase.header |= ":" in following.links
            if "past" not in bare.roles or bare.place.measures:
                for place in (*subjects, bare.place):
                    merge(shared, place)
                subjects = []
        elif (subjects and not bare.links & {",", "and"}) or (
            subjects and not bare.place.sites and not collides(subjects[-1], bare.place)
        ):
            merge(subjects[-1], bare.place)
        else:
            subjects.append(bare.place)
    if run:
        segment.start, segment.links, links = run[0].start, run[0].links, segment.links
        listed = bool(links & {",", "and"}) and not links & {"joins", "infers"}
        homes = [site for _, senses in segment.findings[:1] for site in senses[0].at]
        if subjects and listed and not own.sites and "grade" in own.attributes.keys() & subjects[-1].attributes.keys():
            own.sites = homes  # "Mild canal and moderate foraminal stenosis"
        if subjects and listed and (own.sites or collides(subjects[-1], own)):
            phrase.places = [*(parallel(own, subject) for subject in subjects), own]
            for before, after in pairwise(phrase.places):  # "The left kidney and ureter"
                if "side" not in after.attributes and (side := before.attributes.get("side")):
                    after.attributes["side?"] = side
        elif subjects:
            phrase.places = [under(parallel(subjects[-1], subject), own) for subject in subjects]
        phrase.places = [under(shared, place) for place in phrase.places]
        segment.roles |= {"inferred"} if "infers" in links else set()


def _attach_back(bare: Segment, found: list[Phrase]) -> None:
    if "against" in bare.links:
        bare.roles |= {"called normal", "contralateral"}
        found.append(Phrase(bare, False, [bare.place]))
        return
    if (model := _sized_before(bare, found)) is not None:
        again = replace(model.segment, start=bare.start, end=bare.end, links=bare.links, unknown=bare.unknown)
        found.append(Phrase(again, False, [parallel(model.places[-1], bare.place)]))
        return
    stands_alone = not found or ";" in bare.links or (found[-1].denies and "and" not in bare.links and _adds(bare))
    if found and found[-1].denies and found[-1].segment.links >= {",", "joins"} and bare.links == {","}:
        stands_alone |= "denied" not in bare.roles  # "A fracture, without displacement, crosses the coracoid"
    if stands_alone and not (found and ";" in bare.links and bare.first_site < 0):
        positive = next((phrase for phrase in reversed(found) if not phrase.denies), None)
        if positive is None or ";" in bare.links:
            found.append(Phrase(bare, "denied" in bare.roles, [bare.place]))
            return
        target = positive
    else:
        target = found[-1]
    if "side" in bare.place.attributes and (others := bare.place.attributes.keys() - {"side"}):
        # "Right grade 3, with collapse, left grade 2" goes back to what has a grade.
        target = next((p for p in reversed(found) if not p.denies and others & p.places[-1].attributes.keys()), target)
    elif bare.place.attributes.keys() == {"level"} and bare.links >= {",", "and"} and not bare.place.sites:
        # So does "at T7, with cord contact, and at T11".
        target = next((p for p in reversed(found) if not p.denies and "level" in p.places[-1].attributes), target)
    place, last = bare.place, target.places[-1]
    if place.sites and not last.sites and bare.links & {",", "and"} and is_another(last, bare):
        last.sites = [site for _, senses in target.segment.findings[:1] for site in senses[0].at]
    is_clause = bare.links >= {",", "and"} and "has verb" in bare.roles and bare.first_site >= 0 and bool(last.sites)
    if (is_clause and (place.sites or bare.unknown)) or (
        (bare.unknown and place.sites and last.sites and bare.links & {",", "and"})
        and (bare.unknown[0] < bare.first_site or bare.links >= {",", "and"})
    ):
        found.append(Phrase(bare, False, [place]))  # A clause of its own, in words that no list has
        return
    is_compared = "dominant" in bare.roles and "side" in place.attributes and "side" in last.attributes
    if is_compared and (len(last.attributes["side"]) > 1 or not place.sites):
        place.attributes["dominant"] = place.attributes.pop("side")
    if "past" in bare.roles or "advice" in bare.roles - target.segment.roles:
        last.measures += place.measures
        if "trend" in place.attributes and "advice" not in bare.roles and not place.measures:
            last.attributes.setdefault("trend", place.attributes["trend"])  # "A nodule, new since June"
        return
    if target is not found[-1] and not place.sites and collides(last, place) and bare.links & {",", "and"}:
        again = replace(target.segment, start=bare.start, end=bare.end, links=bare.links, unknown=bare.unknown)
        found.append(
            Phrase(again, False, [parallel(last, place)])
        )  # "Large on the right, with debris, small on the left"
        return
    target.segment.unknown += bare.unknown
    target.segment.roles |= bare.roles & {"symptom", "technique", "same", "contralateral", "respectively"}
    target.segment.roles |= {"largest"} if "dominant" in bare.roles and (place.measures or not is_compared) else set()
    if target is found[-1]:
        target.segment.end = bare.end
    is_listed = bool(bare.links & {",", "and"}) and not bare.links & {"joins", "infers"}
    is_sized_again = not set(place.sites).isdisjoint(last.sites) and not collides(last, place) and bool(last.measures)
    is_distance = "dimension distance" in bare.roles and "and" not in bare.links
    is_distance &= bool(place.measures and place.sites and target.segment.findings)  # "7 cm from the anal verge"
    is_within = ":" in bare.links and all(any(site.touches(other) for other in last.sites) for site in place.sites)
    is_sized_apart = is_sized_again or not (is_listed or is_within)
    is_next = bool(place.sites and place.measures and last.measures) and not (last.sites or target.segment.findings)
    if is_distance or is_next or (place.sites and place.measures and last.sites and is_sized_apart):
        found.append(Phrase(bare, False, [place]))  # "... dilated, with the common duct measuring 14 mm"
    elif is_another(last, bare):
        is_placed = not last.attributes.keys().isdisjoint(("level", "width")) and "level" not in place.attributes
        target.places.append(place if is_placed and place.sites and not last.sites else _beside(target, place))
    elif (collides(last, place) and bare.links & {",", "and", ";", "(", ":"} and is_a_place(bare)) or (
        place.sites and last.sites and is_listed and ("and" in bare.links or place.measures or differs(last, place))
    ):
        target.places.append(_beside(target, place))
    else:
        head = next((phrase for phrase in found if not phrase.denies), target)
        is_of_head = not place.sites and not any(":" in phrase.segment.links for phrase in found)
        is_of_head &= "side" not in place.attributes and not any(";" in phrase.segment.links for phrase in found)
        is_of_head &= len(head.places) == 1 and "dimension distance" not in bare.roles
        is_of_head &= "relative" not in bare.roles and all(m.kind in ("length", "volume") for m in place.measures)
        if place.measures and "," in bare.links and is_of_head and not head.places[-1].measures:
            head.places[-1].measures += place.measures
            place.measures = []
        if bare.links == {","} and place.attributes.keys() == {"grade"} and "grade" not in head.places[-1].attributes:
            head.places[-1].add(place.attributes if bare.end - bare.start == 1 else {})  # "Colitis, with edema, severe"
        if place.measures and "grade" in last.attributes:
            place.attributes.pop("grade", None)  # "Severe stenosis, minimal lumen 3 mm"
        merge(last, place)


def _beside(phrase: Phrase, place: Place) -> Place:
    """A further place is modelled on the last one, or on that of its own side."""
    side = place.attributes.get("side")
    same = (other for other in reversed(phrase.places) if side and other.attributes.get("side") == side)
    return parallel(next(same, phrase.places[-1]), place)


def _sized_before(bare: Segment, found: list[Phrase]) -> Phrase | None:
    """In "metastases, R 22 mm with edema, L 8 mm", the second size is a metastasis's."""
    if not bare.place.measures or bare.first_site < 0 or bare.links.isdisjoint((",", ";", "and")):
        return None
    sized = [phrase for phrase in found if phrase.segment.findings and not phrase.denies and phrase.places[-1].measures]
    if len(sized) == 1 and collides(sized[0].places[-1], bare.place):
        is_alike = not bare.unknown and set(bare.place.sites) <= set(sized[0].places[-1].sites)
        is_alike &= all(measure.kind == "length" for measure in bare.place.measures)
        return sized[0] if sized[0] is not found[-1] or (";" in bare.links and is_alike) else None
    return None


def _adds(bare: Segment) -> bool:
    """After a denial, these are about what was affirmed before it: "a nodule, without calcium, of 8 mm"."""
    return bool(bare.place.measures or ("," in bare.links and not bare.place.sites) or "joins" in bare.links)

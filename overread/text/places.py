"""Compare and combine the places of one sentence."""

from overread.text.scales import UNNAMED, scale_names
from overread.text.segments import Place, Segment

IDENTIFYING = ("side", "level", "segment", "station", "ordinal", "clock")
"""The axes that tell one finding from another of its kind."""
PARALLEL = (*IDENTIFYING, "height", "width", "depth", "length", "part", "layer")
_POLES = ("height", "width", "depth", "part")


def collides(one: Place, other: Place) -> bool:
    return any(
        axis in one.attributes and axis in other.attributes and one.attributes[axis] != other.attributes[axis]
        for axis in PARALLEL
    )


def differs(one: Place, other: Place) -> bool:
    return any(one.attributes.get(axis, values) != values for axis, values in other.attributes.items())


def merge(place: Place, other: Place) -> None:
    place.sites += other.sites
    place.measures += other.measures
    place.add(other.attributes)


def parallel(model: Place, other: Place) -> Place:
    """A second place that leaves out what it shares with the first: "right" in "right and left kidneys"."""
    if other is model:
        return model
    shared = {
        axis: values
        for axis, values in model.attributes.items()
        if not other.sites or axis in ("side", "level") or axis not in PARALLEL
    }
    if other.measures and model.measures:
        shared.pop("trend", None)  # Each size has its own history.
    if not scale_names().isdisjoint(other.attributes):
        shared.pop(UNNAMED, None)
    elif UNNAMED in other.attributes and len(scales := scale_names() & shared.keys()) == 1:
        other.attributes[min(scales)] = other.attributes.pop(UNNAMED)  # "Ficat 3 on the right and stage 2 on the left"
    if other.sites and "side" in shared:
        shared["side?"] = shared.pop("side")
    if not model.sites:
        model.sites = other.sites[:]
    return Place(other.sites or model.sites[:], shared | other.attributes, other.measures)


def under(subject: Place, own: Place) -> Place:
    """What is said of a subject, at a place within it."""
    return Place(subject.sites + own.sites, subject.attributes | own.attributes, subject.measures + own.measures)


def deal_sizes(places: list[Place]) -> None:
    sizes = [measure for place in places for measure in place.measures]
    if len(sizes) == len(places):
        for place, size in zip(places, sizes, strict=True):
            place.measures = [size]


def is_another(last: Place, bare: Segment) -> bool:
    """A place with a grade, class or size of its own: "severe in front, mild medially", "L2 15 mm and ilium 10 mm"."""
    place = bare.place
    if not bare.links or not bare.links <= {",", "and"} or bare.unknown:
        return False
    if place.sites and place.measures and last.measures and "and" in bare.links:
        return True
    is_plainly_sized = bool(place.measures) and not any(role.startswith("dimension") for role in bare.roles)
    is_alike = {m.kind for m in place.measures if not m.prior} & {m.kind for m in last.measures if not m.prior}
    if (
        is_plainly_sized
        and is_alike
        and not place.sites
        and _is_a_pole(place)
        and not last.attributes.keys().isdisjoint(_POLES)
    ):
        return True  # "Lateral wall 29 mm, dome 11 mm"
    graded = (place.attributes.keys() & last.attributes.keys()) & (scale_names() | {"grade", UNNAMED})
    is_placed = bool(place.sites) or not place.attributes.keys().isdisjoint(PARALLEL)
    return is_placed and any(place.attributes[axis].isdisjoint(last.attributes[axis]) for axis in graded)


def _is_a_pole(place: Place) -> bool:
    return any(place.attributes.get(axis, {"middle"}).isdisjoint(("middle", "neck")) for axis in _POLES)


def is_a_place(bare: Segment) -> bool:
    """Not so "mean diameter 11 mm", whose adjective is also a position."""
    if bare.place.measures and not bare.place.attributes.keys().isdisjoint(("part", "layer", "depth", "width")):
        return True
    return bare.first_site >= 0 or "and" in bare.links or not bare.place.attributes.keys().isdisjoint(IDENTIFYING)

"""Where two statements about one finding disagree: side, level, site, grade, category and measurement."""

from collections.abc import Iterable

from overread.tasks.radiology.alignment.likeness import (
    ELSEWHERE,
    KIN,
    LIKE,
    are_rivals,
    is_spelled_in,
    is_wide,
    narrowest,
    touching,
    whereabouts,
)
from overread.text.levels import level_name
from overread.text.lexicon import SIGN
from overread.text.numerals import Measure
from overread.text.scales import UNNAMED
from overread.text.statements import Statement
from overread.text.vocabulary import Values

# The kind of conflict that each axis gives. Any other axis is a named scale, and gives "category".
KINDS = {
    **dict.fromkeys(("side", "dominant"), "side"),
    "level": "level",
    **dict.fromkeys(("site", "segment", "station", "ordinal", "clock"), "site"),
    **dict.fromkeys(("height", "width", "depth", "length", "part", "zone", "layer", "surface", "plane"), "site"),
    **dict.fromkeys(("grade", "extent", "age", "trend", "nature", "margin", "content", "texture", "number"), "grade"),
    **dict.fromkeys(("stability", "activity", "shape", "quality", "echo", "fit"), "grade"),
    "measure": "measurement",
}
LISTING = frozenset(("side", "level", "segment", "station", "ordinal"))
"""On these axes two values mean both; on the others, either."""
IDENTITY = ("side", "level", "site")
"""The kinds of conflict that make two statements two findings."""
_POSITIONS = frozenset(("height", "width", "depth", "length", "part", "zone", "layer", "surface", "plane"))
_NONE: Values = frozenset()


def reach(axis: str, values: Values) -> Values:
    """The values that agree with these: a disc lies on its two vertebrae, and category 4 holds 4A."""
    if axis == "level":
        return values | {point + step for point in values for step in (-1, 1)}
    if axis in KINDS:
        return values
    return values | {v[:-1] for v in values if v[-1] in "abc"} | {v + letter for v in values for letter in "abc"}


def value_on(attributes: dict[str, Values], axis: str) -> Values:
    """“Grade 2” answers for any scale that the other text names."""
    if axis in attributes or axis in KINDS:
        return attributes.get(axis, _NONE)
    scales = [values for name, values in attributes.items() if name not in KINDS and UNNAMED in (name, axis)]
    return _NONE.union(*scales)


def comparable(axis: str, said: Values, given: Values) -> bool:
    """Breast density "C" and category 2 share a scale's name and nothing else."""
    return axis in KINDS or bool({v[0].isdigit() for v in said} & {v[0].isdigit() for v in given})


def compare(reported: Statement, dictated: Statement, related: int, near: int) -> tuple[float, list[str]]:
    """How much the attributes say that the two are one finding, and the axes on which they conflict."""
    score, axes = 0.0, []
    for axis, said in reported.attributes.items():
        given = value_on(dictated.attributes, axis)
        if not given or not comparable(axis, said, given):
            continue
        weight = 1.5 if axis in LISTING or axis not in KINDS else 0.5
        if not said.isdisjoint(reach(axis, given)):
            score += weight if said == given else weight * 0.6
        elif _is_changed(axis, reported, dictated, related):
            score -= weight
            axes.append(axis)
    if _has_moved(reported, dictated, near):
        axes.append("site")
    if reported.passage.measures and dictated.measures:
        if shared(reported.measures, dictated.measures):
            score += 5
        elif shared(reported.passage.measures, dictated.measures):
            score += 1.5
        elif {m.kind for m in reported.measures} & {m.kind for m in dictated.measures}:
            score -= 1.5
            rivals = (s for s in dictated.passage.statements if s.findings and shared(reported.measures, s.measures))
            is_its_neighbours = shared(reported.measures, dictated.passage.measures) and (
                related < KIN or not any(rivals)
            )
            axes += [] if is_its_neighbours else ["measure"]
    return score, axes


def _is_changed(axis: str, reported: Statement, dictated: Statement, related: int) -> bool:
    """The two differ. Is that the writer's doing, or could the reader have hung a word on the wrong finding?"""
    borrowed = axis in reported.inherited or axis in dictated.inherited
    kinds = reported.kinds | dictated.kinds
    if borrowed and (axis in _POSITIONS or ("displacement" in kinds and "dislocation" not in kinds)):
        return False
    if axis == "length" and "shaft" in reported.roles & dictated.roles and reported.has(axis, "middle"):
        return False  # "Diaphyseal" holds the proximal diaphysis.
    if axis in LISTING and "called normal" in reported.roles and not reported.measures:
        return False  # "The screws on the right are intact"
    if axis == "level" and axis in reported.inherited and reported.passage.section == "conclusion":
        return False  # The level's own finding answers for it.
    if (
        axis in reported.inherited
        and "listed" in reported.roles
        and (reported.rank > SIGN or "site" not in reported.inherited)
    ):
        return False  # In "a cyst at L2 and a hemangioma", the level may be the cyst's alone.
    given = reach(axis, value_on(dictated.attributes, axis))
    if axis not in KINDS and not given.isdisjoint(reported.attributes.get(UNNAMED, ())):
        return False  # "Kellgren-Lawrence 4 on the right and grade 2 on the left"
    is_gone = given.isdisjoint(value_on(reported.passage.attributes, axis))
    is_new = reported.attributes[axis].isdisjoint(reach(axis, value_on(dictated.passage.attributes, axis)))
    if "past" in reported.roles and not is_new and KINDS.get(axis) == "grade":
        return False  # "It was severe on the prior study", as the dictation also says
    is_direct = (
        related >= (KIN if reported.findings else LIKE)
        and not borrowed
        and "modifier" not in reported.roles | dictated.roles
    )
    if axis in _POSITIONS:
        return is_gone and (is_new or is_direct)
    return is_gone or is_direct


def _has_moved(reported: Statement, dictated: Statement, near: int) -> bool:
    """The report names a site that the dictated sentence lacks, in place of one that it has."""
    said = narrowest([site for site in reported.sites if not site.tissue])
    given = narrowest([site for site in dictated.location if not site.tissue])
    is_borrowed = "site" in reported.inherited | dictated.inherited
    if said and given and not is_borrowed:  # "Temporal epidural hematoma" has a site in its name too.
        said, given = (
            [*named, *(s for s in whereabouts(one) if s.layer and s not in named)]
            for named, one in ((said, reported), (given, dictated))
        )
    if not given or (near != ELSEWHERE and (not said or is_borrowed)):
        return False
    around_given = [s for s in narrowest([*dictated.passage.sites, *whereabouts(dictated)]) if not s.tissue]
    around_said = [s for s in narrowest([*reported.passage.sites, *(said or whereabouts(reported))]) if not s.tissue]
    new = [site for site in said if not touching([site], around_given)]
    gone = [
        s for s in given if not touching([s], around_said) and not is_spelled_in(s, dictated.passage, reported.passage)
    ]
    if near == ELSEWHERE:
        return bool(gone)
    is_apart = len(said) == len(given) or not touching(said, given)
    is_apart = is_apart and not any(site.layer or is_wide(site) for site in new + gone)
    return any(is_apart or are_rivals(one, other) for one in new for other in gone)


def agrees(value: float, kind: str, measures: Iterable[Measure]) -> bool:
    """A number dictated without its unit may be millimetres or centimetres."""
    return any(
        value in other.values
        if other.kind == kind
        else "number" in (kind, other.kind)
        and any(v in (value, round(value * 10, 4), value / 10) for v in other.values)
        for other in measures
    )


def shared(these: Iterable[Measure], those: list[Measure]) -> bool:
    return any(agrees(value, measure.kind, those) for measure in these for value in measure.values)


def spell(axis: str, values: Values) -> str:
    if axis == "level":
        return ", ".join(map(level_name, sorted(values)))
    if axis == "grade":
        return " to ".join(dict.fromkeys(("mild", "mild", "moderate", "severe")[int(v)] for v in sorted(values)))
    if axis == "side" and len(values) > 1:
        return "bilateral"
    return "/".join(str(value) if axis in KINDS else value.upper() for value in sorted(values, key=str))

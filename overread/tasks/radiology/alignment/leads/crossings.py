"""Two dictated statements differ on two axes, and a reported one has a value from each.

"Severe on the right, mild on the left" became "mild on the right". How the statements were paired plays no part.
"""

from collections.abc import Iterator
from itertools import combinations, permutations

from overread.tasks.radiology.alignment.attributes import KINDS, spell
from overread.tasks.radiology.alignment.likeness import DESCRIBES, KIN, are_nested, is_wide, narrowest, relation
from overread.tasks.radiology.alignment.matching import Matching
from overread.tasks.radiology.alignment.scene import Scene
from overread.tasks.radiology.alignment.suspicion import Suspicion, axis_cue, holding
from overread.text.lexicon import SIGN
from overread.text.negation import NEGATED
from overread.text.statements import NORMAL, Statement
from overread.text.vocabulary import Values

_MOST_DICTATED, _MOST_REPORTED = 16, 40  # Keeps the cost linear.
_SIZE, _FINDING, _POLARITY = "measure", "finding", "polarity"
_ASIDES = frozenset(("advice", "caveat", "history", "modifier", "continues", "respectively"))
Profile = dict[str, Values]


def crossed(scene: Scene, part: Matching) -> Iterator[Suspicion]:
    dictated = {s: _values(s) for s in _eligible(scene.dictation.claims + scene.dictation.denials)[:_MOST_DICTATED]}
    reported: dict[Statement, Profile] = {}
    for one, other in combinations(dictated, 2):
        axes = _apart(dictated[one], dictated[other]) if _are_a_pair(one, other) else []
        if len(axes) > 1:
            reported = reported or {s: _values(s) for s in _eligible(part.claims + part.denials)[:_MOST_REPORTED]}
            takes = {
                said: {axis: _takes(axis, values, dictated[one], dictated[other]) for axis in axes if axis in values}
                for said, values in reported.items()
                if said.positive or (one.positive != other.positive and relation(said, one) >= KIN)
            }
            yield from _crossed((one, other), axes, takes, dictated)


def _eligible(statements: list[Statement]) -> list[Statement]:
    return [
        s for s in statements if s.polarity != NORMAL and s.roles.isdisjoint(_ASIDES) and (s.positive or s.findings)
    ]


def _are_a_pair(one: Statement, other: Statement) -> bool:
    if not (one.positive and other.positive):
        return (one.positive or other.positive) and relation(one, other) >= KIN
    return one.passage is other.passage or bool(one.measures and other.measures) or relation(one, other) >= DESCRIBES


def _values(statement: Statement) -> Profile:
    found = {
        **statement.attributes,
        "site": frozenset(site for site in narrowest(statement.sites) if not is_wide(site) or site.region),
        _SIZE: frozenset((m.kind, m.values) for m in statement.measures if not m.prior),
        _FINDING: frozenset(statement.findings[:1] if "item" not in statement.roles else ()),
        _POLARITY: frozenset((statement.polarity == NEGATED,)),
    }
    return {axis: values for axis, values in found.items() if values}


def _apart(one: Profile, other: Profile) -> list[str]:
    return sorted(axis for axis in one.keys() & other.keys() if not _agree(axis, one[axis], other[axis]))


def _agree(axis: str, these: Values, those: Values) -> bool:
    if axis == "site":
        return are_nested(these, those)
    return not these.isdisjoint(those)


def _takes(axis: str, said: Profile, one: Profile, other: Profile) -> int | None:
    """Whose value it has: 0 for the first's, 1 for the second's, None for both or neither."""
    first, second = _agree(axis, said[axis], one[axis]), _agree(axis, said[axis], other[axis])
    return None if first == second else int(second)


def _crossed(
    given: tuple[Statement, Statement],
    axes: list[str],
    takes: dict[Statement, dict[str, int | None]],
    values: dict[Statement, Profile],
) -> Iterator[Suspicion]:
    """At most one: a crossing both ways, or else one way, where no statement keeps the two values together."""
    found = []
    for anchor, axis in permutations(axes, 2):
        having = {(own.get(anchor), own.get(axis)): said for said, own in takes.items()}
        for mine, theirs in ((0, 1), (1, 0)):
            if (mine, theirs) in having and (mine, mine) not in having and _is_blamed(axis, anchor):
                is_mutual = (theirs, mine) in having and (theirs, theirs) not in having
                found.append((is_mutual, anchor, axis, given[mine], given[theirs], having[mine, theirs]))
    for is_mutual, anchor, axis, source, other, said in sorted(found, key=lambda one: not one[0])[:1]:
        cues = {
            f"crossed {axis_cue(axis) if axis != _POLARITY else 'polarity'}": True,
            f"crossed by {axis_cue(anchor) if anchor != _FINDING else 'finding'}": True,
            "crossed in several ways": len(found) > 1 + is_mutual,
            "crossed by an inherited value": not said.inherited.isdisjoint((anchor, axis)),
            "crossed from an inherited value": not (source.inherited | other.inherited).isdisjoint((anchor, axis)),
            "crossed within a sentence": source.passage is other.passage,
        }
        kind = "negation" if axis == _POLARITY else KINDS.get(axis, "category")
        problem = _problem(axis, source, other, values)
        yield Suspicion("crossed" if is_mutual else "perhaps crossed", kind, problem, source, said, holding(cues))


def _is_blamed(axis: str, anchor: str) -> bool:
    """Of the two, the one that says less about which finding is meant is taken to have changed."""
    order = (_FINDING, "site", "level", "segment", "side")
    return anchor != _POLARITY and axis != _FINDING and (axis not in order or anchor in order[: order.index(axis)])


def _problem(axis: str, source: Statement, other: Statement, values: dict[Statement, Profile]) -> str:
    if axis == _POLARITY:
        return "denies what was dictated" if source.positive else "affirms what was denied"
    if axis == _SIZE:
        was, now = (", ".join(m.text for m in one.measures if not m.prior) for one in (source, other))
    elif axis == "site":
        was, now = (", ".join(sorted(s.name for s in values[one][axis])).replace("_", " ") for one in (source, other))
    else:
        was, now = (spell(axis, values[one][axis]) for one in (source, other))
    return f"{was} became {now}"


def turned_sides(scene: Scene, part: Matching) -> Iterator[Suspicion]:
    """A site, or a disease with a name of its own, is on one side in the dictation and on the other in the section."""
    dictated, written = _sided(scene.dictation.claims[:_MOST_REPORTED]), _sided(part.claims[:_MOST_REPORTED])
    described = _sided([s for s in part.denials[:_MOST_REPORTED] if s.polarity == NORMAL and part is scene.findings])
    for key, given in dictated.items():
        is_bare = all(not source.findings for source in given.values())  # "Graft in the left iliac fossa"
        said = written.get(key, described.get(key, {}) if is_bare else {})
        if key not in written and any(len(one.passage.attributes.get("side", ())) > 1 for one in said.values()):
            continue
        if len(given) == len(said) == 1 and given.keys() != said.keys():
            ((was, source),), ((now, claim),) = given.items(), said.items()
            others = (one for one in scene.dictation.claims[:_MOST_REPORTED] if one.attributes.get("side", was) == was)
            is_alike = not (source.findings and claim.findings) or any(relation(claim, g) >= DESCRIBES for g in others)
            pair = part.chosen.get(claim)
            is_alike = is_alike and not (pair and pair.is_firm and pair.dictated.attributes.get("side") == now)
            if is_alike and len(was) == len(now) == 1 and "side" not in source.inherited | claim.inherited:
                cues = (f"its {key[0]} has turned",)
                problem = f"{spell('side', was)} became {spell('side', now)}"
                yield Suspicion("turned side", "side", problem, source, claim, cues, axis="side")


def _sided(claims: list[Statement]) -> dict[tuple[str, str], dict[Values, Statement]]:
    found: dict[tuple[str, str], dict[Values, Statement]] = {}
    for claim in claims:
        if "side" in claim.attributes and claim.roles.isdisjoint(("advice", "caveat", "history", "called normal")):
            implied = [site for finding in claim.findings[:1] for site in finding.at]
            own = implied if "site" in claim.inherited else claim.sites
            sites = [site for site in narrowest(own) if not is_wide(site)]
            names = [finding.name for finding in claim.findings[:1] if finding.rank > SIGN]
            keys = [("site", site.name) for site in sites] + [("finding", name) for name in names]
            is_pushed = claim.positive and "displacement" in claim.kinds
            is_sized = claim.positive and not claim.findings and bool(claim.measures) and len(claim.sites) < 2
            for key in () if is_pushed or is_sized else keys:
                found.setdefault(key, {}).setdefault(claim.attributes["side"], claim)
    return found

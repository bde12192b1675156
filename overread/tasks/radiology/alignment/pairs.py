"""One reported statement beside one dictated statement."""

from dataclasses import dataclass

from overread.tasks.radiology.alignment.attributes import IDENTITY, KINDS, compare, shared
from overread.tasks.radiology.alignment.likeness import (
    AROUND,
    DESCRIBES,
    ELSEWHERE,
    KIN,
    LIKE,
    SAME,
    THERE,
    UNPLACED,
    VAGUE,
    is_a_thing,
    is_spelled_in,
    is_unlisted,
    narrowest,
    nearness,
    relation,
    touching,
    whereabouts,
)
from overread.text.lexicon import INCIDENTAL, SIGN, Site
from overread.text.scales import UNNAMED
from overread.text.statements import Statement

# What a bare measurement can mean: "spleen 15 cm" is splenomegaly.
_SIZES = frozenset(("enlargement", "dilatation", "thickening", "atrophy", "thinning", "stenosis", "lymphadenopathy"))
_SURGICAL = ("postoperative", "device")
_ADDRESSES = ("level", "segment", "station", "clock")


@dataclass(eq=False, slots=True)
class Pair:
    reported: Statement
    dictated: Statement
    relation: int
    nearness: int
    score: float
    conflicts: list[str]
    """The axes on which the two disagree."""
    shares_a_value: bool
    """They have a measurement or a category in common."""
    is_doubtful: bool = False
    """Their sites differ, but not reliably."""

    @property
    def is_firm(self) -> bool:
        """They name one finding in one organ."""
        return self.relation >= KIN and self.nearness != ELSEWHERE

    @property
    def is_likely(self) -> bool:
        if "history" in self.dictated.roles and not self.dictated.measures:
            return False
        return self.is_firm or self.shares_a_value

    @property
    def is_placed(self) -> bool:
        """They are at one site, or in one region and on one side."""
        return self.nearness == THERE or (self.nearness == AROUND and _agree("side", self.reported, self.dictated))

    @property
    def is_another(self) -> bool:
        """It is on another side, at another level or at another site."""
        return any(KINDS.get(axis) in IDENTITY for axis in self.conflicts)


def pair_up(reported: Statement, dictated: Statement, here: list[Site], there: list[Site]) -> Pair | None:
    """The two as a pair, or None where nothing ties them. `here` and `there` are their whereabouts."""
    related, near = relation(reported, dictated), nearness(here, there)
    if not related and near == ELSEWHERE and not (reported.measures and dictated.measures):
        return None
    if near in (UNPLACED, AROUND) and any(_agree(axis, reported, dictated) for axis in _ADDRESSES):
        near = THERE
    shares = _shares_a_value(reported, dictated, related)
    if (
        "called normal" in dictated.roles
        and not dictated.findings
        and reported.findings
        and not reported.roles & {"called normal"}
    ):
        return None  # "Normal. Volume 9 mL" supports no finding that is given with that volume.
    if related < DESCRIBES:
        is_bare = is_unlisted(reported) or is_unlisted(dictated)
        is_open = (near == THERE and _leaves_open(dictated, reported)) or (
            near != ELSEWHERE and _is_elided(dictated, reported)
        )
        if is_open or (shares and (near != ELSEWHERE or is_bare)):
            related = DESCRIBES
        elif near == THERE and is_bare:
            related = VAGUE
    if not related or (near == ELSEWHERE and related < LIKE and not shares):
        return None
    pair = Pair(reported, dictated, related, near, *compare(reported, dictated, related, near), shares)
    pair.score += related + near - 0.4 * (("modifier" in reported.roles) != ("modifier" in dictated.roles))
    if related == VAGUE and pair.is_another and not _is_mirrored(pair):
        return None
    if "history" in dictated.roles and not dictated.measures:
        return _as_history(pair)
    return _unless_misread(pair, here, there) if near == ELSEWHERE else pair


def _shares_a_value(reported: Statement, dictated: Statement, related: int) -> bool:
    sizes = (m for m in reported.measures if related or m.kind == "length" or not is_a_thing(reported))
    scales = reported.attributes.keys() - KINDS.keys() - reported.inherited - {UNNAMED}
    scales = {scale for scale in scales if reported.attributes[scale] != {"1"} or dictated.findings}
    return shared(sizes, dictated.measures) or any(_agree(scale, reported, dictated) for scale in scales)


def _as_history(pair: Pair) -> Pair | None:
    """A patient's known cancer supports its own name, and no finding that it might cause."""
    is_surgical = pair.reported.rank <= INCIDENTAL and not pair.dictated.kinds.isdisjoint(_SURGICAL)
    is_sign = bool(pair.dictated.findings) and "neoplasm" not in pair.dictated.kinds and pair.relation >= DESCRIBES
    is_spelled = pair.relation == LIKE and is_unlisted(pair.dictated)
    if (pair.nearness == ELSEWHERE and pair.relation < SAME) or (
        pair.relation < KIN and not (is_surgical or is_sign or is_spelled)
    ):
        return None
    has_spread = "neoplasm" in pair.dictated.kinds and (pair.reported.is_inference or "side" in pair.reported.inherited)
    pair.conflicts = [axis for axis in pair.conflicts if axis == "side" and not has_spread]
    pair.score -= 1
    return pair


def _unless_misread(pair: Pair, here: list[Site], there: list[Site]) -> Pair | None:
    """Two sites differ. That may be the reader's doing, where one of them was taken from a neighbour."""
    reported, dictated = pair.reported, pair.dictated
    is_borrowed = "site" in dictated.inherited or (
        "site" in reported.inherited
        and (pair.relation < KIN or reported.sites[0].tissue or _follows_a_finding(reported))
    )
    if "site" in pair.conflicts and not is_borrowed:
        return pair
    is_shared = touching(reported.passage.sites, there) or touching(here, dictated.passage.sites)
    is_shared = is_shared or any(is_spelled_in(site, dictated.passage, reported.passage) for site in dictated.sites)
    if not (is_shared or pair.relation == SAME or pair.shares_a_value or (is_borrowed and pair.relation >= KIN)):
        return None
    pair.conflicts = [axis for axis in pair.conflicts if axis != "site"]
    pair.nearness, pair.is_doubtful = UNPLACED, True
    return pair


def _follows_a_finding(statement: Statement) -> bool:
    """Its site is another finding's, which answers for it."""
    return any(
        other.positive and other.rank > SIGN and "site" not in other.inherited and other.location
        for other in statement.passage.statements
    )


def _agree(axis: str, one: Statement, other: Statement) -> bool:
    return axis in one.attributes and one.attributes[axis] == other.attributes.get(axis)


def _is_elided(dictated: Statement, reported: Statement) -> bool:
    """The dictation gives only a side and a grade, as in "mild on the left", and the claim has both."""
    is_own = dictated.inherited.isdisjoint(("side", "level")) and not dictated.findings
    is_there = _agree("side", dictated, reported) or _agree("level", dictated, reported)
    return (
        is_own
        and is_there
        and not dictated.attributes.get("grade", frozenset()).isdisjoint(reported.attributes.get("grade", ()))
    )


def _leaves_open(dictated: Statement, reported: Statement) -> bool:
    """The dictation points at a site without naming what is there."""
    if dictated.findings and "abnormality" not in dictated.kinds and "unspoken" not in dictated.roles:
        return False
    if "called normal" in dictated.roles or ("grade" in dictated.attributes and "mass" in reported.kinds):
        return False
    return not dictated.measures or is_unlisted(reported) or not reported.kinds.isdisjoint(_SIZES)


def place(dictated: dict[Statement, list[Site]], claims: dict[Statement, list[Site]]) -> None:
    """Give a finding that was dictated without its organ the one that the report gives it.

    Otherwise "nodule 6 mm" would support a nodule in every organ.
    """
    for given, there in list(dictated.items()):
        if not given.findings or not all(site.tissue for site in there):
            continue
        pairs = [pair for claim in claims if (pair := pair_up(claim, given, [], [])) and not pair.conflicts]
        # A site that the dictation gives to another finding of this kind is not this one's.
        taken = {site for other in dictated if other.findings[:1] == given.findings[:1] for site in other.sites}
        pairs = [pair for pair in pairs if taken.isdisjoint(pair.reported.sites)]
        head = given.passage.statements[0]
        signs = (s for s in given.passage.statements if s in dictated and s.sites and relation(given, s) >= DESCRIBES)
        if head is not given and dictated.get(head) and "inferred" in given.roles:
            dictated[given] = dictated[head]
        elif given.is_inference and (sign := next(signs, None)):
            dictated[given] = dictated[sign]  # "Probable lymphoma: liver nodules"
        elif pairs and (best := max(pairs, key=lambda pair: pair.score)).relation >= (
            SAME if given.is_inference else KIN
        ):
            around = [site for site in best.reported.passage.sites + claims[best.reported] if not site.tissue]
            if "site" not in best.reported.inherited:
                dictated[given] = narrowest(around) or there


def _is_mirrored(pair: Pair) -> bool:
    """They name the very same site, on opposite sides."""
    is_own = "side" not in pair.reported.inherited | pair.dictated.inherited
    return is_own and pair.conflicts == ["side"] and not set(pair.reported.sites).isdisjoint(whereabouts(pair.dictated))

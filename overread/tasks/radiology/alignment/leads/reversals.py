"""A finding that one text only affirms and the other only denies, by its own name and wherever each has put it."""

from collections.abc import Iterator

from overread.tasks.radiology.alignment.digest import Digest, short
from overread.tasks.radiology.alignment.leads.oppositions import DENIES
from overread.tasks.radiology.alignment.likeness import (
    ELSEWHERE,
    KIN,
    SAME,
    are_nested,
    nearness,
    relation,
    touching,
    whereabouts,
)
from overread.tasks.radiology.alignment.matching import Matching
from overread.tasks.radiology.alignment.rivals import speaks_of_flow
from overread.tasks.radiology.alignment.scene import Scene
from overread.tasks.radiology.alignment.scope import PARTIAL, SOFT
from overread.tasks.radiology.alignment.suspicion import Suspicion
from overread.text.lexicon import SIGN, Site
from overread.text.negation import AFFIRMED, NEGATED
from overread.text.statements import NORMAL, Statement

_MOST = 60  # Keeps the cost linear.
_OBLIQUE = SOFT | {"history", "contralateral", "called normal"}


def reversed_pairs(affirming: Digest, denying: Digest) -> Iterator[tuple[Statement, Statement]]:
    """Each claim with its denial."""
    denials = [d for d in denying.denials[:_MOST] if d.polarity == NEGATED and d.findings and _is_direct(d)]
    for claim in affirming.claims[:_MOST] if denials else ():
        if claim.polarity == AFFIRMED and claim.findings and _is_direct(claim):
            outright = (d for d in denials if "narrowing" not in d.roles - claim.roles and "device" not in d.kinds)
            for denial in (d for d in outright if _names(d, claim) and _agree(d, claim)):
                kin = (other for other in denying.claims[:_MOST] if _is_kin(other, claim) and _agree(other, claim))
                is_kept = any(_is_as_placed(other, claim, denial) for other in kin if "history" not in other.roles)
                is_shared = any(other.findings and _names(other, denial) for other in affirming.denials[:_MOST])
                if not (is_kept or is_shared):
                    yield claim, denial
                    break


def _is_direct(statement: Statement) -> bool:
    return statement.roles.isdisjoint(_OBLIQUE)


def _names(denial: Statement, claim: Statement) -> bool:
    """It denies the finding, or the noun of its name: "no distortion", "architectural distortion"."""
    return relation(denial, claim) == SAME or (bool(denial.term) and {*denial.term} <= {*claim.term})


def _is_kin(other: Statement, claim: Statement) -> bool:
    return relation(other, claim) >= KIN or (bool(claim.term) and short(claim.term) <= short(other.term))


def _is_as_placed(other: Statement, claim: Statement, denial: Statement) -> bool:
    """A thick wall does not keep "skin thickening" from "the skin is not thickened"."""
    is_pointed = "site" not in claim.inherited | denial.inherited and bool({*claim.sites} & {*denial.sites})
    return not is_pointed or claim.rank > SIGN or touching(other.sites, claim.sites)


def _agree(one: Statement, other: Statement) -> bool:
    """Nothing in their own words sets them apart."""
    for axis in one.attributes.keys() & other.attributes.keys():
        if one.attributes[axis].isdisjoint(other.attributes[axis]):
            return False
    is_placed = "site" not in one.inherited | other.inherited
    return not is_placed or nearness(whereabouts(one), whereabouts(other)) != ELSEWHERE


def restored_flow(scene: Scene, part: Matching) -> Iterator[Suspicion]:
    """No flow was dictated, and a sentence about that finding has some."""
    if "absent_flow" in part.digest.kinds:
        return
    for given in [given for given in scene.places if _lacks_flow(given) and _is_direct(given)][:3]:
        homes = part.homes.get(given.passage, set())
        for said in (s for passage in part.passages[:_MOST] for s in passage.statements if _has_flow(s)):
            is_sided = "side" in given.attributes and said.attributes.get("side") == given.attributes["side"]
            is_sided = is_sided or ("side" not in said.attributes and not set(said.sites).isdisjoint(given.sites))
            is_there = is_sided and _may_be_at(said, scene.places[given])
            is_at_home = not homes.isdisjoint((said.passage, said.passage.previous)) and _agree(said, given)
            is_at_home = is_at_home and _may_be_at(said, scene.places[given])
            is_unplaced = (
                not said.sites and len(said.attributes.get("side", ())) != 1 and said.passage.section == "findings"
            )
            if is_there or is_at_home or is_unplaced:
                kind = "conclusion" if part is scene.conclusion else "negation"
                yield Suspicion("restored flow", kind, DENIES, given, said)
                break


def _may_be_at(said: Statement, there: list[Site]) -> bool:
    """A testis has flow beside a hematoma that has none."""
    here = whereabouts(said)
    return not (here and there) or are_nested(here, there)


def _lacks_flow(statement: Statement) -> bool:
    return "absent_flow" in statement.kinds and "hypervascularity" not in statement.kinds


def _has_flow(statement: Statement) -> bool:
    if statement.polarity == NORMAL:
        others = statement.passage.statements
        is_of_flow = speaks_of_flow(statement.passage) and all(other.polarity != NEGATED for other in others)
        return ("absent_flow" in statement.kinds or is_of_flow) and statement.roles.isdisjoint(PARTIAL)
    return statement.polarity == AFFIRMED and "internal_flow" in statement.kinds

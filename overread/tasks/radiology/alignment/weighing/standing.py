"""Cues in how statements and sentences were paired."""

from collections.abc import Iterable, Iterator

from overread.tasks.radiology.alignment.attributes import shared
from overread.tasks.radiology.alignment.digest import short
from overread.tasks.radiology.alignment.likeness import (
    DESCRIBES,
    KIN,
    LIKE,
    SAME,
    THERE,
    VAGUE,
    are_of_a_sort,
    are_rivals,
    nearness,
    own_sites,
    relation,
    touching,
    whereabouts,
)
from overread.tasks.radiology.alignment.matching import Matching
from overread.tasks.radiology.alignment.scene import Scene
from overread.tasks.radiology.alignment.suspicion import holding
from overread.tasks.radiology.alignment.weighing.form import at_least
from overread.text.lexicon import RANKS, SIGN
from overread.text.statements import Passage, Statement
from overread.text.vocabulary import Values

_MOST = 40  # Keeps the cost linear.
_RELATIONS = (VAGUE, DESCRIBES, KIN, SAME)


def of_dictated(given: Statement, part: Matching) -> Iterator[str]:
    about = part.about.get(given, ())
    yield from at_least("pairs it at relation", max((pair.relation for pair in about), default=0), *_RELATIONS)
    others = [other for other in part.named if other is not given]
    yield from holding(
        {
            "names it": given in part.named,
            "covers it": given in part.covered,
            "describes it": given in part.described,
            "names something of its sentence": given.passage in part.homes,
            "names something of its phrase": any(o.passage is given.passage and o.start == given.start for o in others),
            "names another of its kind": any(other.findings[:1] == given.findings[:1] for other in others),
            "has it in place": any(not pair.conflicts and pair.nearness == THERE for pair in about),
            "gives it a sentence": any(pair.reported.passage not in part.sure for pair in about),
        }
    )


def of_reported(claim: Statement, part: Matching) -> Iterator[str]:
    pairs = part.candidates.get(claim, ())
    fitting = [pair for pair in pairs if not pair.conflicts]
    yield from at_least("could pair at relation", max((pair.relation for pair in pairs), default=0), *_RELATIONS)
    yield from at_least("could fit at relation", max((pair.relation for pair in fitting), default=0), *_RELATIONS[1:])
    yield from ["could fit what is not named"] * any(pair.dictated not in part.named for pair in fitting)
    if (pair := part.chosen.get(claim)) is None:
        yield "unpaired"
        return
    yield from (f"paired at relation {pair.relation}", f"paired at nearness {pair.nearness}")
    yield f"paired with {RANKS[pair.dictated.rank] if pair.dictated.findings else 'no finding'}"
    yield from holding(
        {
            "paired by a value": pair.shares_a_value,
            "paired with a conflict": bool(pair.conflicts),
            "paired with what is named": pair.dictated in part.named,
            "paired loosely": part.is_loose(pair),
            "paired with history": "history" in pair.dictated.roles,
        }
    )


def of_an_addition(claim: Statement, scene: Scene) -> tuple[str, ...]:
    """What both sections have may be an invention, or something dictated that the reader took for another thing."""
    part = scene.part_with(claim.passage)
    other = scene.other_part(part)
    is_loose = not any(one in part.chosen for one in claim.passage.statements)
    twins = (one for one in other.claims[:_MOST] if relation(claim, one) == SAME and not one.is_inference)
    is_repeated = any(one not in other.chosen or not other.chosen[one].is_firm for one in twins)
    seen = [given for given in scene.places if given.roles.isdisjoint(("history", "symptom", "advice", "modifier"))]
    is_spare = all(given in scene.findings.covered or given in scene.conclusion.covered for given in seen)
    is_apart = not touching(whereabouts(claim), scene.dictation.sites) and bool(whereabouts(claim))
    return holding(
        {
            "all that was dictated is carried": is_spare,
            "both sections add it": is_repeated,
            "both sections add it, and carry all that was dictated": is_repeated and is_spare,
            "both sections add it, where nothing was dictated": is_repeated and is_apart and is_loose,
        }
    )


def of_sentence(passage: Passage, part: Matching) -> Iterator[str]:
    claims = [(s, part.chosen.get(s)) for s in passage.statements if s.positive and s.findings]
    unnamed = [claim for claim, pair in claims if pair is None or not pair.is_firm]
    before, after = part.neighbours(passage)
    yield from at_least("undictated findings", len({claim.findings[0] for claim in unnamed}), 1, 2, 3)
    yield from holding(
        {
            "names a dictated finding": passage in part.sure,
            "has a pair": any(statement in part.chosen for statement in passage.statements),
            "names an undictated disease": any(claim.rank > SIGN and claim.findings[0].at for claim in unnamed),
            "is first": before is None,
            "follows a dictated finding": before in part.sure,
            "stands among normal ones": before is not None
            and not any(s.positive for other in (before, after) if other for s in other.statements),
        }
    )


def of_sentences(source: Passage, passage: Passage, part: Matching) -> Iterator[str]:
    homes = part.homes.get(source, set())
    links = [pair for statement in passage.statements if (pair := part.chosen.get(statement))]
    closest = max((pair.relation for pair in links if pair.dictated.passage is source), default=0)
    yield from at_least("linked at relation", closest, *_RELATIONS)
    yield from holding(
        {
            "one names a finding of the other": passage in homes,
            "another sentence does": len(homes) > (passage in homes),
            "it is about another too": any(pair.dictated.passage is not source for pair in links),
            "share a size": shared(source.measures, passage.measures),
            "share a site": not set(source.sites).isdisjoint(passage.sites),
        }
    )


def of_statements(given: Statement, said: Statement, part: Matching) -> Iterator[str]:
    yield from at_least("relation", relation(said, given), VAGUE, DESCRIBES, LIKE, KIN, SAME)
    yield f"nearness {nearness(whereabouts(said), whereabouts(given))}"
    if given.findings and said.findings and given.findings[0] != said.findings[0]:
        yield from [f"the {said.polarity} one is narrower"] * (given.findings[0].name in said.kinds)
        yield from [f"the {said.polarity} one is wider"] * (said.findings[0].name in given.kinds)
    yield from ["share a term"] * bool(short(given.term) & short(said.term))
    yield from ["share a size"] * shared(said.measures, given.measures)
    for axis in ("side", "level"):
        if axis in said.attributes and axis in given.attributes:
            yield f"{'one' if said.attributes[axis] == given.attributes[axis] else 'another'} {axis}"
    for pair in (pair for pair in part.candidates.get(said, ()) if pair.dictated is given):
        yield from ["are paired"] * (part.chosen.get(said) is pair) + ["differ doubtfully in site"] * pair.is_doubtful
        yield from at_least("conflicts", len(pair.conflicts), 1, 2, 3)


def of_sites(given: Statement, said: Statement, scene: Scene) -> tuple[str, ...]:
    was, now = whereabouts(given), whereabouts(said)
    gone, new = [site for site in was if not touching([site], now)], [site for site in now if not touching([site], was)]
    pairs = [(one, other) for one in gone for other in new]
    own_was, own_now = own_sites(given), own_sites(said)
    is_kept = any(touching(own_was, own_sites(claim)) for claim in scene.part_with(said.passage).claims)
    is_dictated = any(touching(own_now, own_sites(claim)) for claim in scene.places)
    return holding(
        {
            "no claim names the dictated site": bool(own_was) and not is_kept,
            "no dictated claim names the site": bool(own_now) and not is_dictated,
            "the sites are rivals": any(are_rivals(*pair) for pair in pairs),
            "the sites have one parent": any(one.parents & other.parents for one, other in pairs),
            "the sites are of a sort": any(are_of_a_sort(*pair) for pair in pairs),
            "the sites are far apart": any(one.within.isdisjoint(other.within) for one, other in pairs),
            "one site took another's place": len(was) == len(now) == len(pairs) == 1,
            "both sites are named": any(one in given.sites and other in said.sites for one, other in pairs),
            "a site is kept": len(gone) < len(was),
            "the dictated site is in the sentence": touching(gone, said.passage.sites),
            "the reported site is in its source": touching(new, given.passage.sites),
            "the dictated site is cleared": not scene.part_with(said.passage).digest.cleared_sites.isdisjoint(gone),
        }
    )


def _is_claimed(axis: str, values: Values, claims: Iterable[Statement], like: Statement) -> bool:
    return any(not values.isdisjoint(c.attributes.get(axis, ())) and relation(c, like) >= LIKE for c in claims)


def of_values(axis: str, given: Statement, said: Statement, scene: Scene) -> tuple[str, ...]:
    was, now = given.attributes[axis], said.attributes[axis]
    is_lost = not _is_claimed(axis, was, scene.part_with(said.passage).claims, given)
    is_gained = not _is_claimed(axis, now, scene.places, said)
    return holding(
        {
            "nothing like it keeps the value": is_lost,
            "nothing like it was dictated with the value": is_gained,
            "nothing like it has either value": is_lost and is_gained,
            "the reported value is inherited": axis in said.inherited,
            "the dictated value is inherited": axis in given.inherited,
            "the value is gone": was.isdisjoint(scene.part_with(said.passage).digest.affirming.values(axis)),
            "the value is new": now.isdisjoint(scene.dictation.values(axis)),
            "the sentence has the dictated value too": not was.isdisjoint(said.passage.attributes.get(axis, ())),
            "its source has the reported value too": not now.isdisjoint(given.passage.attributes.get(axis, ())),
            "there are several values": len(now) > 1 or len(was) > 1,
            "the grades are far apart": axis == "grade" and all(abs(int(a) - int(b)) > 1 for a in now for b in was),
        }
    )

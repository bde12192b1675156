"""Values that differ: between two statements, two sentences, or two whole texts."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from overread.tasks.radiology.alignment.attributes import KINDS, comparable, reach, spell, value_on
from overread.tasks.radiology.alignment.changes import change
from overread.tasks.radiology.alignment.likeness import KIN, is_wide, narrowest, touching
from overread.tasks.radiology.alignment.matching import Matching
from overread.tasks.radiology.alignment.pairs import Pair
from overread.tasks.radiology.alignment.scene import Scene
from overread.tasks.radiology.alignment.suspicion import Suspicion, axis_cue, holding
from overread.text.scales import UNNAMED
from overread.text.statements import Passage
from overread.text.wordlists import shared_words

_RUNNERS_UP, _MARGIN = 3, 2


def differing(scene: Scene, part: Matching) -> Iterator[Suspicion]:
    """Every value on which a claim differs from what it may be about, whatever excuse the rules found."""
    for claim, pairs in part.candidates.items():
        chosen = part.chosen.get(claim)
        least = chosen.score - _MARGIN if chosen and chosen.relation >= KIN else -99
        others = [p for p in pairs[:_RUNNERS_UP] if p is not chosen and p.relation >= KIN and p.score >= least]
        for pair in [chosen, *others] if chosen else others:
            yield from (replace(change(axis, pair), rule="differs") for axis in _axes(pair))


def _axes(pair: Pair) -> Iterator[str]:
    for axis, said in pair.reported.attributes.items():
        given = value_on(pair.dictated.attributes, axis)
        if given and comparable(axis, said, given) and said.isdisjoint(reach(axis, given)):
            yield axis
    here, there = ([site for site in one.sites if not is_wide(site)] for one in (pair.reported, pair.dictated))
    if "site" in pair.conflicts or (here and there and not touching(narrowest(here), narrowest(there))):
        yield "site"


def one_sided(scene: Scene, part: Matching) -> Iterator[Suspicion]:
    """A finding was dictated on both sides, and the section has it by name on one only."""
    for given, pairs in part.about.items():
        twins = [
            other
            for other in scene.places
            if other.findings[:1] == given.findings[:1] and other.passage is given.passage
        ]
        wanted = frozenset().union(*(twin.attributes.get("side", ()) for twin in twins))
        named = [pair.reported for twin in twins for pair in part.about.get(twin, ()) if pair.is_firm]
        if len(wanted) == 2 and pairs[0].reported in named and all("side" in claim.attributes for claim in named):
            said = frozenset().union(
                *(claim.passage.attributes.get("side", claim.attributes["side"]) for claim in named)
            )
            if len(said) == 1 and not any(claim.passage.dominant for claim in named):
                cues = holding({"it was dictated as bilateral": len(given.attributes.get("side", ())) == 2})
                is_exclusive = not shared_words("only").isdisjoint(pairs[0].reported.passage.sentence.words)
                problem = f"bilateral became {spell('side', said)}"
                yield Suspicion(
                    "only one side" if is_exclusive else "perhaps narrowed",
                    "side",
                    problem,
                    given,
                    pairs[0].reported,
                    cues,
                )


def other_values(scene: Scene, part: Matching) -> Iterator[Suspicion]:
    """A sentence lacks a value of the dictated sentence that it is about, and has another."""
    for source, passage in _links(part):
        for axis, values in passage.attributes.items():
            if not (wanted := value_on(source.attributes, axis)) or wanted == values:
                continue
            said, given = values - reach(axis, wanted), wanted - reach(axis, values)
            if said and given and comparable(axis, said, given):
                cues = {
                    axis_cue(axis): True,
                    "the value is gone": given.isdisjoint(part.digest.affirming.values(axis)),
                    "the value is new": said.isdisjoint(scene.dictation.values(axis)),
                    "another value is kept": said != values,
                }
                problem = f"{spell(axis, given)} became {spell(axis, said)}"
                yield Suspicion("other value", KINDS.get(axis, "category"), problem, source, passage, holding(cues))


def _links(part: Matching) -> list[tuple[Passage, Passage]]:
    """Each dictated sentence, with each sentence that is about it."""
    return list({(pair.dictated.passage, claim.passage): None for claim, pair in part.chosen.items()})


def pooled(scene: Scene, part: Matching) -> Iterator[Suspicion]:
    """A value that the dictation has nowhere, in place of one that the section has nowhere."""
    dictated, written = _pool(scene.dictation.passages), _pool(part.passages)
    for axis in sorted(dictated.keys() & written.keys()):
        given, said = frozenset(dictated[axis]), frozenset(written[axis])
        gone, new = given - reach(axis, said), said - reach(axis, given)
        if not new or not (gone or axis in ("side", "level", UNNAMED)) or not comparable(axis, new, gone or given):
            continue
        elsewhere = _pool(scene.other_part(part).passages).get(axis, ())
        cues = {
            axis_cue(axis): True,
            "the value is gone": bool(gone),
            "the value is gone from both sections": bool(gone) and gone.isdisjoint(elsewhere),
            "the value is new in both sections": not new.isdisjoint(elsewhere),
            "the new side was called normal": axis == "side"
            and any(s.attributes.get(axis) == new and not s.kinds for s in scene.dictation.denials),
            "it is the only value": len(given) == len(said) == 1,
        }
        kind, was = KINDS.get(axis, "category"), gone or given
        rule = f"other {kind}" if gone and (kind in ("category", "level") or axis == "side") else "pooled"
        if axis == "side" and not gone and part is scene.conclusion and new.isdisjoint(elsewhere):
            rule = "added side"
        elif rule == "pooled" and gone and gone.isdisjoint(elsewhere):
            rule = "pooled throughout"
        elif rule == "pooled" and gone and new.isdisjoint(elsewhere):
            rule = "pooled in one section"
        problem = f"{spell(axis, was)} became {spell(axis, new)}"
        yield Suspicion(rule, kind, problem, dictated[axis][min(was)], written[axis][min(new)], holding(cues))


def _pool(passages: list[Passage]) -> dict[str, dict[Any, Passage]]:
    """Where each value first stands. The classes of all scales are on one axis."""
    found: dict[str, dict[Any, Passage]] = {}
    for passage in (passage for passage in passages if passage.attributes):
        claims = [statement for statement in passage.statements if statement.positive]
        is_claimed = bool(claims)
        for axis, named in passage.attributes.items():
            values = (
                named & frozenset().union(*(s.attributes.get(axis, ()) for s in claims)) if axis == "side" else named
            )
            for value in values if is_claimed or axis == "level" else ():
                found.setdefault(axis if axis in KINDS else UNNAMED, {}).setdefault(value, passage)
    return found

"""What a conclusion has and neither the findings nor the dictation: it should only sum them up and explain them."""

from collections.abc import Iterator

from overread.tasks.radiology.alignment.attributes import KINDS, LISTING, spell
from overread.tasks.radiology.alignment.digest import ROOT
from overread.tasks.radiology.alignment.likeness import (
    DESCRIBES,
    are_nested,
    is_wide,
    own_sites,
    relation,
    touching,
    whereabouts,
)
from overread.tasks.radiology.alignment.scene import Scene
from overread.tasks.radiology.alignment.scope import SOFT, is_repeated, sides_fit
from overread.tasks.radiology.alignment.suspicion import Suspicion, axis_cue, holding
from overread.text.lexicon import SIGN
from overread.text.statements import NORMAL, Statement
from overread.text.wordlists import has_root

_MOST = 30  # Keeps the cost linear.


def novelties(scene: Scene) -> Iterator[Suspicion]:
    for normal in scene.conclusion.denials[:_MOST]:
        if normal.polarity == NORMAL and normal.roles.isdisjoint(("advice", "caveat")):
            yield from _unbacked_normal(normal, scene)
    for claim in scene.conclusion.claims[:_MOST]:
        if claim.roles.isdisjoint(SOFT):
            yield from _cleared_site(claim, scene)
            yield from _unbacked_address(claim, scene)


def _unbacked_normal(normal: Statement, scene: Scene) -> Iterator[Suspicion]:
    faults = [claim for claim in scene.findings.claims[:_MOST] if claim.findings and "called normal" not in claim.roles]
    if not faults or not _reassures(normal) or _is_backed(normal, scene):
        return
    here = [site for site in whereabouts(normal) if not is_wide(site)]
    there = [claim for claim in faults if sides_fit(normal, claim) and are_nested(here, whereabouts(claim))]
    cues = {
        "a finding is at its site": bool(there),
        "a finding is near its site": any(touching(here, whereabouts(claim)) for claim in faults),
        "a finding at its site is untold": any(not _is_told(claim, scene) for claim in there),
    }
    given = next((pair.dictated for claim in there if (pair := scene.findings.chosen.get(claim))), None)
    problem = f"nothing in the findings supports “{normal.text}”"
    yield Suspicion("unbacked normal", "conclusion", problem, given, normal, holding(cues))


def _reassures(normal: Statement) -> bool:
    """Not so "expected pneumobilia" and "symmetric erosions". A denial is left to the rules for denials."""
    passage, span = normal.passage, range(normal.start, normal.end)
    is_of_a_disease = any(one.start == normal.start and one.rank > SIGN for one in passage.statements)
    is_an_epithet = is_of_a_disease and normal.kinds >= {"heterogeneity", "irregularity"}
    is_expected = has_root(passage.sentence.words[normal.start : normal.end], "root expect")
    return not (is_an_epithet or is_expected) and passage.denied.isdisjoint(span)


def _is_backed(normal: Statement, scene: Scene) -> bool:
    """Another text says the same, or calls something normal in the same words."""
    texts = (scene.findings.digest, scene.dictation)
    roots = {stem[:ROOT] for stem in normal.passage.sentence.stems[normal.start : normal.end] if len(stem) > 3}
    others = (one.passage for text in texts for one in text.denials[: _MOST * 2] if one.polarity == NORMAL)
    is_repeated_somewhere = any(is_repeated(normal, text) for text in texts)
    return is_repeated_somewhere or any(roots <= {stem[:ROOT] for stem in one.sentence.stems} for one in others)


def _is_told(claim: Statement, scene: Scene) -> bool:
    return any(relation(one, claim) > DESCRIBES for one in scene.conclusion.claims[:_MOST])


def _unbacked_address(claim: Statement, scene: Scene) -> Iterator[Suspicion]:
    for axis in sorted(LISTING & claim.attributes.keys() - claim.inherited):
        said = claim.attributes[axis]
        known = scene.dictation.values(axis) | scene.findings.digest.affirming.values(axis)
        if known and said.isdisjoint(known | scene.exam.sides):
            source = next((one for one in scene.dictation.passages if axis in one.attributes), None)
            problem = f"{spell(axis, source.attributes[axis] if source else known)} became {spell(axis, said)}"
            yield Suspicion("unbacked address", KINDS[axis], problem, source, claim, (axis_cue(axis),))


def _cleared_site(claim: Statement, scene: Scene) -> Iterator[Suspicion]:
    """It finds something where the findings, or the dictation, find nothing."""
    texts = (scene.findings.digest, scene.dictation)
    claimed = [site for text in texts for site in text.claimed]
    new = [site for site in own_sites(claim) if not any(site.name in other.within for other in claimed)]
    is_cleared = any(not text.cleared_sites.isdisjoint(new) for text in texts)
    if is_cleared and claim.roles.isdisjoint(("called normal", "modifier", "history", "landmark")):
        cues = {
            "a finding is near its site": touching(new, claimed),
            "a finding is around it": are_nested(new, claimed),
        }
        pair, problem = scene.conclusion.chosen.get(claim), f"the findings have nothing at “{claim.text}”"
        yield Suspicion("cleared site", "conclusion", problem, pair.dictated if pair else None, claim, holding(cues))

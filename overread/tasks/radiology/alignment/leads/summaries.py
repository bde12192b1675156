"""A conclusion that leaves a finding out, and has a denial that neither the findings nor the dictation have."""

from collections.abc import Iterator

from overread.tasks.radiology.alignment.conclusions import HARMLESS
from overread.tasks.radiology.alignment.likeness import (
    DESCRIBES,
    ELSEWHERE,
    KIN,
    SAME,
    are_nested,
    nearness,
    own_sites,
    relation,
    whereabouts,
)
from overread.tasks.radiology.alignment.omissions import is_required
from overread.tasks.radiology.alignment.resolutions import speaks_of_resolution
from overread.tasks.radiology.alignment.scene import Scene
from overread.tasks.radiology.alignment.scope import ASIDES, PARTIAL, SOFT, is_repeated, sides_fit
from overread.tasks.radiology.alignment.suspicion import Suspicion, holding
from overread.text.lexicon import SIGN
from overread.text.negation import NEGATED
from overread.text.statements import Statement

_MOST = 30  # Keeps the cost linear.
_OPEN = frozenset(("lesion", "mass", "nodule", "collection", "abnormality", "injury", "neoplasm"))


def unfounded_denials(scene: Scene) -> Iterator[Suspicion]:
    """“The joint is dry”, where the findings have an effusion and deny nothing of the sort."""
    conclusion = scene.conclusion
    for denial in conclusion.denials[:_MOST]:
        is_hollow = denial.polarity == NEGATED and not denial.findings
        if is_hollow or not denial.roles.isdisjoint(SOFT | {"contralateral"}):
            continue
        if is_repeated(denial, scene.findings.digest) or is_repeated(denial, scene.dictation):
            continue
        against = [
            (reach, claim, pair.dictated)
            for claim, pair in list(scene.findings.chosen.items())[:_MOST]
            if (reach := _reach(denial, claim)) and not _is_told(claim, conclusion.claims[:_MOST])
        ]
        is_outright = denial.roles.isdisjoint(PARTIAL) and not speaks_of_resolution(denial.passage)
        if not against and is_outright and (untold := _untold(denial, scene)):
            yield Suspicion("perhaps a new denial", "conclusion", "denies what was dictated", untold, denial)
        elif against:
            reach, claim, given = max(against, key=lambda one: (one[0], one[1].rank))
            cues = {
                "it names what is denied": reach == SAME,
                "it is a kind of what is denied": reach == KIN,
                "it has the very site": not set(own_sites(denial)).isdisjoint(whereabouts(claim)),
                "several findings are denied": len({one[1].findings[0] for one in against}) > 1,
                "it is reserved": not denial.roles.isdisjoint(PARTIAL | {"narrowing"}),
            }
            rule = "unfounded denial" if reach >= KIN else "perhaps an unfounded denial"
            yield Suspicion(rule, "conclusion", "denies what was dictated", given, denial, holding(cues))


def _untold(denial: Statement, scene: Scene) -> Statement | None:
    """The gravest dictated finding at its site that the conclusion does not name."""
    here = whereabouts(denial)
    near = (given for given, there in scene.places.items() if nearness(here, there) != ELSEWHERE)
    untold = (g for g in near if is_required(g) and g not in scene.conclusion.named and sides_fit(denial, g))
    untold = (given for given in untold if not given.findings[0].ordinary)
    return max(untold, key=lambda given: given.rank, default=None)


def _reach(denial: Statement, claim: Statement) -> int:
    """How directly it goes against the claim, on the scale of relations."""
    if not claim.findings or not claim.roles.isdisjoint(ASIDES) or not sides_fit(denial, claim):
        return 0
    here, there = whereabouts(denial), whereabouts(claim)
    if "site" not in denial.inherited and nearness(here, there) == ELSEWHERE:
        return 0
    denied = {finding.name for finding in denial.findings} or denial.kinds
    if not denied:
        is_ill = claim.rank > SIGN and claim.kinds.isdisjoint(HARMLESS)
        return DESCRIBES if is_ill and are_nested(own_sites(denial), there) else 0
    if not denied.isdisjoint(claim.kinds - _OPEN):
        return SAME if any(finding.name in denied for finding in claim.findings) else KIN
    is_its_sign = any(not denied.isdisjoint(finding.signs | finding.like) for finding in claim.findings)
    return DESCRIBES if is_its_sign and not denial.findings else 0


def _is_told(claim: Statement, summary: list[Statement]) -> bool:
    there = whereabouts(claim)
    alike = (one for one in summary if "called normal" not in one.roles and relation(one, claim) >= KIN)
    return any(sides_fit(one, claim) and nearness(whereabouts(one), there) != ELSEWHERE for one in alike)

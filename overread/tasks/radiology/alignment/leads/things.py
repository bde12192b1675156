"""A tumour, a clot, a stone or the like that only the findings have. None of these merely describes something else."""

from collections.abc import Iterator

from overread.tasks.radiology.alignment.attributes import shared
from overread.tasks.radiology.alignment.inventions import unsupported
from overread.tasks.radiology.alignment.likeness import SAME, are_nested, is_wide, relation, whereabouts
from overread.tasks.radiology.alignment.scene import Scene
from overread.tasks.radiology.alignment.scope import ASIDES, sides_fit
from overread.tasks.radiology.alignment.suspicion import Suspicion, holding
from overread.tasks.radiology.alignment.weighing.form import is_describing
from overread.tasks.radiology.exam import listed
from overread.text.lexicon import Site
from overread.text.negation import AFFIRMED
from overread.text.statements import Statement

_MOST = 40  # Keeps the cost linear.
_INDIRECT = ASIDES | {"modifier", "verb", "definite", "inferred"}


def undictated_things(scene: Scene) -> Iterator[Suspicion]:
    seen = [given for given in scene.dictation.claims[:_MOST] if given.measures or "history" not in given.roles]
    others = [*seen, *scene.conclusion.claims[:_MOST]]
    for claim in scene.findings.claims[:_MOST]:
        if not (claim.findings and _sites(claim) and _is_found(claim)):
            continue
        thing = min(listed("things") & claim.findings[0].kinds, default="")
        is_sized = any(m.kind == "length" and shared([m], scene.dictation.measures) for m in claim.measures)
        if thing and not is_sized and not any(_may_be(one, claim, thing, scene) for one in others):
            cues = {
                f"it is a {thing}": True,
                "its sentence has a dictated size": shared(claim.passage.measures, scene.dictation.measures),
            }
            yield Suspicion("undictated thing", "invented", unsupported(claim), None, claim, holding(cues))


def _is_found(claim: Statement) -> bool:
    """It is stated outright, as a noun, and is not what an operation was for."""
    is_history = any("postoperative" in one.kinds or "absence" in one.kinds for one in claim.passage.statements)
    is_stated = claim.polarity == AFFIRMED and claim.roles.isdisjoint(_INDIRECT)
    is_a_look = "nodule" in claim.kinds and is_describing(claim)  # "Nodular"
    return is_stated and not is_a_look and not (is_history and "malignancy" in claim.kinds)


def _sites(claim: Statement) -> list[Site]:
    return [site for site in whereabouts(claim) if not is_wide(site)]


def _may_be(other: Statement, claim: Statement, thing: str, scene: Scene) -> bool:
    """It is of that sort and there; or it has no site, and the findings have it nowhere else."""
    is_alike = not other.kinds.isdisjoint(listed(f"like {thing}") | {thing}) or relation(claim, other) == SAME
    is_shown = any(thing in finding.signs for finding in other.findings) and not other.is_inference
    if not (is_alike or is_shown) or not sides_fit(other, claim):
        return False
    if there := [*_sites(other), *(site for site in other.sites if not is_wide(site))]:
        return are_nested([*_sites(claim), *claim.passage.sites], there)
    if other.is_inference and any(measure.kind == "length" for measure in claim.measures):
        return False  # A doubt gives nothing a size.
    pair = scene.conclusion.chosen.get(other)
    rivals = scene.findings.about.get(pair.dictated if pair else other, ())
    return is_alike and not any(one.is_firm and one.reported.passage is not claim.passage for one in rivals)

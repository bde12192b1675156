"""Claims that go beyond a dictated finding: a rupture, an infection or a suspicion of cancer."""

from collections.abc import Iterator

from overread.tasks.radiology.alignment.attributes import shared
from overread.tasks.radiology.alignment.conclusions import is_suspect
from overread.tasks.radiology.alignment.inventions import unsupported
from overread.tasks.radiology.alignment.likeness import (
    DESCRIBES,
    ELSEWHERE,
    KIN,
    SAME,
    THERE,
    describes,
    is_unlisted,
    nearness,
    relation,
    whereabouts,
)
from overread.tasks.radiology.alignment.matching import Matching
from overread.tasks.radiology.alignment.omissions import is_required
from overread.tasks.radiology.alignment.scene import Scene
from overread.tasks.radiology.alignment.suspicion import Suspicion, holding
from overread.tasks.radiology.exam import listed
from overread.text.lexicon import INCIDENTAL, SIGN, URGENT
from overread.text.negation import AFFIRMED
from overread.text.statements import Statement

ESCALATIONS = frozenset(("undictated process", "undictated suspicion"))


def escalations(scene: Scene, part: Matching) -> Iterator[Suspicion]:
    for claim in part.claims:
        if claim.rank == SIGN or not claim.roles.isdisjoint(("advice", "caveat", "history")):
            continue
        rule = "undictated process" if _is_unfounded(claim, scene, part) else None
        rule = "undictated suspicion" if _is_newly_suspect(claim, scene, part) else rule
        if rule and not all(finding.ordinary for finding in claim.findings):
            yield Suspicion(rule, "invented", unsupported(claim), None, claim, _cues(claim, scene, part))


def _is_unfounded(claim: Statement, scene: Scene, part: Matching) -> bool:
    """It asserts a rupture, an infection or the like, where only other diseases were dictated and no sign of this."""
    if claim.is_inference or "verb" in claim.roles or claim.roles >= {"modifier", "described"}:
        return False
    here = whereabouts(claim)
    near = [given for given, there in scene.places.items() if nearness(here, there) != ELSEWHERE]
    named = [
        pair.dictated for pair in part.candidates[claim] if pair.relation >= KIN and pair.dictated not in part.named
    ]
    dictated = {name for given in near + named for name in (*given.kinds, *given.parts)}
    if listed("processes").isdisjoint((claim.kinds | claim.parts) - dictated) or claim.findings[0].name in dictated:
        return False
    return not any(_may_show(given, claim) for given in near)


def _is_newly_suspect(claim: Statement, scene: Scene, part: Matching) -> bool:
    """A sentence of its own has suspicious calcifications, where only harmless ones were dictated."""
    is_own = part is scene.findings and not claim.passage.measures and claim.polarity == AFFIRMED
    is_new = claim.has("nature", "suspicious") and claim.findings[0].name not in scene.dictation.kinds
    alike = [pair.dictated for pair in part.candidates[claim] if pair.relation >= KIN] if is_own and is_new else []
    return bool(alike) and all(g.rank <= INCIDENTAL or "modifier" in g.roles for g in alike)


def _may_show(given: Statement, claim: Statement) -> bool:
    if not given.findings or is_unlisted(given):
        return "called normal" not in given.roles and bool(given.unknown or given.measures)
    finding = given.findings[0]
    is_open = given.rank == SIGN or finding.name in listed("open")
    if any(describes(other, finding) or other.name in finding.like for other in claim.findings):
        return True
    return is_open and (relation(claim, given) >= DESCRIBES or bool(given.unknown))


def _cues(claim: Statement, scene: Scene, part: Matching) -> tuple[str, ...]:
    here, pair = whereabouts(claim), part.chosen.get(claim)
    required = [given for given in scene.places if is_required(given)]
    near = [given for given in required if nearness(here, scene.places[given]) != ELSEWHERE]
    diseases = [given for given in near if given.rank > SIGN and given.findings[0].name not in ("mass", "nodule")]
    signs = {g.findings[0] for g in near if any(describes(g.findings[0], finding) for finding in claim.findings)}
    described = [g for g in near if any(describes(finding, g.findings[0]) for finding in claim.findings)]
    exact = {p.dictated for p in part.chosen.values() if p.relation == SAME and p.reported is not claim}
    wider = pair.dictated.findings[0].signs if pair is not None and pair.dictated.findings else frozenset()
    apart = claim.findings[0].signs - wider - claim.kinds
    cues = {
        "none of the signs that set it apart was dictated": bool(apart) and apart.isdisjoint(scene.dictation.kinds),
        "a sign that sets it apart is denied": not apart.isdisjoint(scene.dictation.denied),
        "all that was dictated there was understood": not any(
            g.unknown or not g.findings for g, at in scene.places.items() if nearness(here, at) != ELSEWHERE
        ),
        "it is graver than all that was dictated there": all(claim.rank > given.rank for given in near),
        "it is urgent, and nothing dictated is": claim.rank == URGENT and all(g.rank < URGENT for g in required),
        "it is malignant, and nothing dictated is suspect": "malignancy" in claim.kinds
        and not any(map(is_suspect, scene.places)),
        "only something incidental was dictated there": bool(near) and all(g.rank == INCIDENTAL for g in near),
        "a disease was dictated there": bool(diseases),
        "a disease with a name of its own was dictated there": any(given.findings[0].at for given in diseases),
        "a disease dictated there is named too": any(given in exact for given in diseases),
        "a disease dictated there is not named": any(given not in exact for given in diseases),
        "all that was dictated there is named too": all(given in exact for given in near),
        "something unread was dictated there": any(
            not g.findings and nearness(here, at) == THERE for g, at in scene.places.items()
        ),
        "it describes something dictated": bool(described),
        "it describes something that is not named": any(given not in exact for given in described),
        "none of its signs was dictated": not signs,
        "two of its signs were dictated": len(signs) > 1,
        "three of its signs were dictated": len(signs) > 2,
        "it is the whole sentence": len(claim.passage.statements) == 1,
        "it is a line added to the conclusion": part is scene.conclusion
        and len(claim.passage.statements) == 1
        and bool(exact),
        "it has a dictated size": shared(claim.measures, scene.dictation.measures),
        "it is paired with a disease": pair is not None and pair.dictated in diseases,
        "it is paired with something less grave": pair is not None and SIGN < pair.dictated.rank < claim.rank,
        "it is hedged": claim.is_inference,
    }
    return holding(cues)

"""A conclusion whose diagnosis is not the one that the dictation points to."""

from collections.abc import Iterator

from overread.tasks.radiology.alignment.conclusions import is_suspect
from overread.tasks.radiology.alignment.digest import short
from overread.tasks.radiology.alignment.inventions import unsupported
from overread.tasks.radiology.alignment.likeness import DESCRIBES, ELSEWHERE, KIN, nearness, relation, whereabouts
from overread.tasks.radiology.alignment.omissions import is_required
from overread.tasks.radiology.alignment.scene import Scene
from overread.tasks.radiology.alignment.scope import SOFT
from overread.tasks.radiology.alignment.suspicion import Suspicion
from overread.text.lexicon import SIGN, URGENT
from overread.text.negation import AFFIRMED
from overread.text.statements import Statement

_MOST = 20  # Keeps the cost linear.
_ASIDES = SOFT | {"history"}


def diagnoses(scene: Scene) -> Iterator[Suspicion]:
    claims = [claim for claim in scene.conclusion.claims[:_MOST] if claim.findings and claim.roles.isdisjoint(_ASIDES)]
    yield from _benign_instead(scene, claims)
    yield from _only_asked(scene, claims)
    yield from _in_a_normal_exam(scene, claims)
    yield from _played_down(scene)


def _benign_instead(scene: Scene, claims: list[Statement]) -> Iterator[Suspicion]:
    """A cancer was dictated, and the conclusion has a harmless tumour there and no cancer."""
    cancers = [given for given in scene.places if "malignancy" in given.kinds and is_required(given)]
    for claim in claims if cancers and not any(map(is_suspect, scene.conclusion.claims)) else ():
        here = whereabouts(claim)
        near = [given for given, there in scene.places.items() if nearness(here, there) != ELSEWHERE]
        is_new = all(claim.findings[0].name not in given.kinds for given in near)
        if is_new and ("benign_tumor" in claim.kinds or ("cyst" in claim.kinds and claim.has("content", "simple"))):
            for given in [g for g in cancers if g in near][:1]:
                yield Suspicion("benign instead", "conclusion", "a suspect finding is called benign", given, claim)


def _only_asked(scene: Scene, claims: list[Statement]) -> Iterator[Suspicion]:
    """The conclusion affirms what the dictation only asks about, and nothing that was seen goes with it."""
    asked = [given for given in scene.places if "history" in given.roles and given.polarity != AFFIRMED]
    seen = [given for given in scene.places if given.roles.isdisjoint(("history", "called normal"))]
    for claim in claims if asked else ():
        is_asked = claim.polarity == AFFIRMED and any(relation(claim, given) >= KIN for given in asked)
        if is_asked and all(g.findings and relation(claim, g) < DESCRIBES for g in seen if g.findings or g.unknown):
            yield Suspicion("only asked", "invented", unsupported(claim), None, claim)


def _in_a_normal_exam(scene: Scene, claims: list[Statement]) -> Iterator[Suspicion]:
    """The dictation finds nothing, and the conclusion affirms a disease that it never mentions."""
    is_normal = all(not given.roles.isdisjoint(("history", "called normal", "symptom")) for given in scene.places)
    for claim in claims if is_normal and scene.dictation.denials else ():
        is_affirmed = not claim.is_inference and claim.roles.isdisjoint(("definite", "called normal", "modifier"))
        is_new = all(relation(claim, given) < KIN for given in scene.places)
        if is_affirmed and is_new and claim.rank > SIGN and not any(finding.ordinary for finding in claim.findings):
            yield Suspicion("in a normal exam", "invented", unsupported(claim), None, claim)


def _played_down(scene: Scene) -> Iterator[Suspicion]:
    """An emergency was dictated, and the report has only what it is a kind of: an aneurysm, without its rupture."""
    parts = (scene.findings, scene.conclusion)
    for given in scene.places:
        if given.rank < URGENT or given.polarity != AFFIRMED or not is_required(given) or "modifier" in given.roles:
            continue
        said = [pair.reported for part in parts for pair in part.about.get(given, ())]
        is_wider = all(claim.rank < URGENT and claim.kinds & given.kinds & given.parts for claim in said)
        own = given.parts - {given.findings[0].name, *(kind for claim in said for kind in claim.kinds)}
        is_lost = bool(own) and all(own.isdisjoint(part.digest.kinds) for part in parts)
        if said and is_wider and is_lost and not any(short(given.term) <= part.digest.affirmed_roots for part in parts):
            problem = f"{given.findings[0].name} became {said[0].findings[0].name}".replace("_", " ")
            yield Suspicion("played down", "grade", problem, given, said[0])

"""The conclusion's verdict as a whole: all is well, it has gone, it has grown, it is back."""

from collections.abc import Iterator

from overread.tasks.radiology.alignment.conclusions import HARMLESS, is_reserved, is_suspect, may_be_ordinary, urgency
from overread.tasks.radiology.alignment.digest import Digest
from overread.tasks.radiology.alignment.inventions import unsupported
from overread.tasks.radiology.alignment.leads.oppositions import DENIES
from overread.tasks.radiology.alignment.likeness import ELSEWHERE, KIN, nearness, relation, whereabouts
from overread.tasks.radiology.alignment.resolutions import speaks_of_resolution
from overread.tasks.radiology.alignment.scene import Scene
from overread.tasks.radiology.alignment.scope import ASIDES, PARTIAL, is_repeated, sides_fit
from overread.tasks.radiology.alignment.suspicion import Suspicion, holding
from overread.text.lexicon import INCIDENTAL
from overread.text.negation import AFFIRMED, NEGATED
from overread.text.statements import Passage, Statement
from overread.text.wordlists import has_root

_MOST = 30  # Keeps the cost linear.


def verdicts(scene: Scene) -> Iterator[Suspicion]:
    found = [given for given in scene.places if _is_a_fault(given)][:_MOST]
    if found and scene.conclusion.passages:
        yield from _all_is_well(scene, found)
        yield from _has_gone(scene, found)
    yield from _is_back(scene)


def _is_a_fault(claim: Statement) -> bool:
    is_ill = bool(claim.findings) and claim.kinds.isdisjoint(HARMLESS) and not may_be_ordinary(claim)
    return is_ill and (claim.roles.isdisjoint(ASIDES) or bool(claim.measures))


def _all_is_well(scene: Scene, found: list[Statement]) -> Iterator[Suspicion]:
    """Its first sentence finds nothing wrong where the findings do, and no other tells of what they found there."""
    conclusion, opening = scene.conclusion, scene.conclusion.passages[0]
    if speaks_of_resolution(opening) or any(_tells(claim, scene) for claim in opening.statements):
        return
    told = {pair.dictated.passage for claim, pair in conclusion.chosen.items() if _is_a_fault(claim) and pair.is_firm}
    denials = [one for one in opening.statements if not one.positive and one.roles.isdisjoint(PARTIAL | {"advice"})]
    fresh = [denial for denial in denials if not is_repeated(denial, scene.dictation)]
    untold = (given for given in found if given.passage not in told)
    for given, denial in [(given, denial) for given in untold for denial in fresh if _is_at(denial, given, scene)][:1]:
        cues = {
            "the findings deny it too": all(is_repeated(one, scene.findings.digest) for one in fresh),
            "the untold finding has a size": bool(given.passage.measures),
            "the first finding is untold": given.passage is found[0].passage,
            "the conclusion tells nothing": not told,
        }
        yield Suspicion("opens with all well", "conclusion", DENIES, given, denial, holding(cues))


def _tells(claim: Statement, scene: Scene) -> bool:
    """“A normal variant” still names what was found; "a sound device" does not."""
    pair = scene.conclusion.chosen.get(claim)
    return claim.positive and (_is_a_fault(claim) or bool(pair and pair.is_firm and "device" not in claim.kinds))


def _is_at(denial: Statement, given: Statement, scene: Scene) -> bool:
    if is_reserved(denial) and urgency(given) <= INCIDENTAL:
        return False
    return sides_fit(denial, given) and nearness(whereabouts(denial), scene.places[given]) != ELSEWHERE


def _has_gone(scene: Scene, found: list[Statement]) -> Iterator[Suspicion]:
    """Only the conclusion speaks of a cure."""
    others = (*scene.dictation.passages, *scene.findings.passages)
    for passage in [passage for passage in scene.conclusion.passages[:_MOST] if _is_a_cure(passage)][:1]:
        denials = (denial for denial in scene.dictation.denials if denial.polarity == NEGATED)
        is_denied = any(relation(said, denial) >= KIN for denial in denials for said in passage.statements)
        if not is_denied and not any(speaks_of_resolution(other) or _is_a_cure(other) for other in others):
            named = (given for given in found if any(relation(said, given) >= KIN for said in passage.statements))
            yield Suspicion("undictated cure", "conclusion", "it is said to have gone", next(named, found[0]), passage)


def _is_a_cure(passage: Passage) -> bool:
    words = passage.sentence.words
    is_whole = passage.attributes.get("extent") == frozenset(("complete",)) and has_root(words, "root respond")
    is_open = "partial" in passage.attributes.get("extent", ()) or any(
        s.roles & {"advice", "modal"} for s in passage.statements
    )
    is_open = is_open or "better" in passage.attributes.get("trend", ())
    return (is_whole or has_root(words, "root cure")) and not is_open


def _is_back(scene: Scene) -> Iterator[Suspicion]:
    """Only the conclusion has a recurrence, and nothing suspect was found there."""
    texts = (scene.dictation, scene.findings.digest)
    for claim in scene.conclusion.claims[:_MOST]:
        is_stated = claim.polarity == AFFIRMED and claim.roles.isdisjoint(("advice", "caveat", "past"))
        is_of_a_tumour = "recurrence" in claim.kinds and (len(claim.term) > 1 or "neoplasm" in scene.dictation.kinds)
        if is_stated and is_of_a_tumour and not any(_may_be_tumour(text, claim) for text in texts):
            yield Suspicion("undictated recurrence", "invented", unsupported(claim), None, claim)


def _may_be_tumour(text: Digest, claim: Statement) -> bool:
    seen = (one for one in text.claims[:_MOST] if _is_a_fault(one) and sides_fit(one, claim))
    return any(
        is_suspect(one) or not one.kinds.isdisjoint(("mass", "nodule", "enhancement", "invasion")) for one in seen
    )

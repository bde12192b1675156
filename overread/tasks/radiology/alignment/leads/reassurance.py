"""A conclusion that is more reassuring than the dictation, or more alarming than its category."""

from collections.abc import Iterator

from overread.tasks.radiology.alignment.conclusions import HARMLESS, is_reserved, is_suspect, urgency
from overread.tasks.radiology.alignment.likeness import AROUND, DESCRIBES, THERE, nearness, relation, whereabouts
from overread.tasks.radiology.alignment.omissions import is_required
from overread.tasks.radiology.alignment.scene import Scene
from overread.tasks.radiology.alignment.suspicion import Suspicion, holding
from overread.text.lexicon import INCIDENTAL, RANKS, SIGN
from overread.text.negation import AFFIRMED
from overread.text.statements import NORMAL, Statement


def reassurances(scene: Scene) -> Iterator[Suspicion]:
    """The conclusion has nothing of a dictated sentence, and calls its site, its device or everything normal."""
    conclusion = scene.conclusion
    faults = [g for g in scene.places if is_required(g) and g.kinds.isdisjoint(HARMLESS) and not g.findings[0].ordinary]
    told = {p.dictated.passage for claim, p in conclusion.chosen.items() if "called normal" not in claim.roles}
    normals = [s for s in conclusion.denials if s.polarity == NORMAL and s.roles.isdisjoint(("rest", "contralateral"))]
    untold = [given for given in scene.places if given.passage not in told and "history" not in given.roles]
    for normal in normals[:3] if untold else ():
        things = {
            p.dictated.passage
            for c, p in conclusion.chosen.items()
            if c.passage is normal.passage and "called normal" in c.roles
        }
        here, side = whereabouts(normal), normal.attributes.get("side")
        about = [
            given
            for given in untold
            if (given in faults or (given.passage in things and "called normal" not in given.roles))
            and (given.passage in things or not (here or told) or nearness(here, scene.places[given]) >= AROUND)
            and not (side and side.isdisjoint(given.attributes.get("side", side)))
            and (urgency(given) != INCIDENTAL or not is_reserved(normal))
        ]
        if about:
            given = max(about, key=urgency)
            cues = {
                f"the gravest untold finding is {RANKS[urgency(given)]}": True,
                "its device is called normal": given.passage in things,
                "the device was dictated as normal too": any(s.polarity == NORMAL for s in given.passage.statements),
                "its very site is called normal": nearness(here, scene.places[given]) == THERE,
                "the conclusion tells nothing": not told,
                "several signs are untold": sum(one.rank == SIGN for one in about) > 1,
                "the first sentence is untold": given.passage is scene.dictation.passages[0],
            }
            yield Suspicion("perhaps reassures", "conclusion", "it is called normal", given, normal, holding(cues))


def sound_devices(scene: Scene) -> Iterator[Suspicion]:
    """The conclusion calls a device intact or well placed, and leaves out the fault that was dictated of it."""
    conclusion = scene.conclusion
    for normal in [s for s in conclusion.denials if s.polarity == NORMAL and "rest" not in s.roles][:3]:
        devices = [s for s in normal.passage.statements if s.start == normal.start and "device" in s.kinds]
        side = normal.attributes.get("side", frozenset())
        for given in scene.places if devices else ():
            is_misplaced = "device_malposition" in given.kinds and relation(devices[0], given) >= DESCRIBES
            is_torn = "tear" in given.kinds | given.parts
            is_broken = is_torn and not normal.kinds and not side.isdisjoint(given.attributes.get("side", ()))
            told = (pair.reported for pair in conclusion.about.get(given, ()))
            if ((is_misplaced and "displacement" in normal.kinds) or is_broken) and all(s in devices for s in told):
                yield Suspicion("sound device", "conclusion", "a faulty device is called normal", given, normal)


def against_category(scene: Scene) -> Iterator[Suspicion]:
    """Benign in words, where every dictated category is suspect; or suspect, where every one is benign."""
    rated = [
        (p, max(v)[0]) for p in scene.dictation.passages for axis, v in p.attributes.items() if axis.endswith("RADS")
    ]
    classes = {value for _, value in rated if value.isdigit()}
    lesions = {given.passage for given in scene.places if is_required(given) and "history" not in given.roles}
    for claim in scene.conclusion.claims if classes else ():
        pair = scene.conclusion.chosen.get(claim)
        is_rated = pair is not None and any(axis.endswith("RADS") for axis in pair.dictated.attributes)
        is_doubted = claim.polarity != AFFIRMED and not ("malignancy" in claim.kinds and is_rated)
        if is_doubted or not claim.roles.isdisjoint(("advice", "history", "past")):
            continue
        if classes <= {"1", "2"} and _sounds_suspect(claim) and not any(map(_sounds_suspect, scene.places)):
            yield Suspicion(
                "against its category", "conclusion", "a benign finding is called suspect", rated[0][0], claim
            )
        is_the_one = pair is not None and (
            is_suspect(pair.dictated)
            or len(lesions) == 1
            or all(one.passage is claim.passage for one in scene.conclusion.claims if one.findings)
            or pair.dictated.passage is scene.dictation.passages[0]
        )
        is_benign = claim.has("nature", "benign") and not any(given.has("nature", "benign") for given in scene.places)
        if classes <= {"4", "5", "6"} and is_benign and is_the_one and claim.kinds.isdisjoint(HARMLESS):
            yield Suspicion(
                "against its category", "conclusion", "a suspect finding is called benign", rated[0][0], claim
            )


def _sounds_suspect(statement: Statement) -> bool:
    return "malignancy" in statement.kinds or statement.has("nature", "suspicious")

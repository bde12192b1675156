"""A conclusion's trend against the sizes and the words of what it is about."""

from collections.abc import Iterator

from overread.tasks.radiology.alignment.attributes import spell
from overread.tasks.radiology.alignment.scene import Scene
from overread.tasks.radiology.alignment.suspicion import Suspicion, holding
from overread.text.composing import STABLE
from overread.text.statements import Passage
from overread.text.trends import trend_of
from overread.text.vocabulary import Values
from overread.text.wordlists import has_root, roots

_MOST = 30  # Keeps the cost linear.
_WAYS = ("worse", "better", "stable")
_GROWS = frozenset(("lesion", "collection", "lymphadenopathy", "hypoechoic", "enhancement"))


def turned_growth(scene: Scene) -> Iterator[Suspicion]:
    """It has grown, where the sizes then and now say that it has shrunk; or the like."""
    for passage in scene.conclusion.passages[:_MOST]:
        claims = [claim for claim in passage.statements if claim.positive and "advice" not in claim.roles]
        trends = [claim.attributes.get("trend", frozenset()) for claim in claims]
        said = frozenset().union(*(trend for trend in trends if "new" not in trend))
        about = _about(passage, scene) if said else []
        sized = {one: way for one in about if (way := _way(one, scene))}
        ways = frozenset().union(*sized.values())
        worded = (one.attributes.get("trend", ()) for one in about)
        if sized and (new := said.difference(ways, *(trend for trend in worded if "new" not in trend))):
            cues = {"the trend is reversed": "stable" not in new | ways, "it has the other trend too": new != said}
            problem = f"{spell('trend', ways)} became {spell('trend', new)}"
            yield Suspicion("against its sizes", "conclusion", problem, next(iter(sized)), passage, holding(cues))


def turned_course(scene: Scene) -> Iterator[Suspicion]:
    """The conclusion has a word for a course that no word or size of the other two texts points to."""
    others = (*scene.dictation.passages, *scene.findings.passages)
    for passage in scene.conclusion.passages[:_MOST]:
        is_advice = any("advice" in one.roles for one in passage.statements[:2])
        said = frozenset() if is_advice else _worded(passage, firmly=True)
        said = said - {"worse"} if passage.attributes.get("trend") == STABLE else said  # "No growth"
        about = (_about(passage, scene) or others) if said else ()
        given = {way: one for one in about for way in sorted(_compared(one, scene))}
        known = (_worded(one) | trend_of(one.measures) | one.attributes.get("trend", frozenset()) for one in others)
        if given and (said := said.difference(*known, given)):
            way, source = next(iter(given.items()))
            cues = {
                f"its words say {spell('trend', said)}": True,
                "the trend is reversed": "stable" not in said | {way},
            }
            problem = f"{way} became {spell('trend', said)}"
            yield Suspicion("turned course", "conclusion", problem, source, passage, holding(cues))


def _worded(passage: Passage, *, firmly: bool = False) -> Values:
    """`firmly` leaves out the words that are denied, and those that need not compare."""
    words, vague = passage.sentence.words, roots("root vague course")
    if firmly:
        words = [word for at, word in enumerate(words) if at not in passage.denied and not word.startswith(vague)]
    return frozenset(way for way in _WAYS if has_root(words, f"root {way}"))


def _compared(passage: Passage, scene: Scene) -> Values:
    """The trends that were read in it, or in its sizes."""
    trends = (one.attributes.get("trend", ()) for one in passage.statements)
    return _way(passage, scene).union(*(trend for trend in trends if "new" not in trend))


def _about(passage: Passage, scene: Scene) -> list[Passage]:
    """The dictated sentences that it may sum up, and then the findings' sentences about those."""
    pairs = (pair for claim in passage.statements for pair in scene.conclusion.candidates.get(claim, ()))
    sources = dict.fromkeys(pair.dictated.passage for pair in pairs if not pair.is_another)
    if any("malignancy" in claim.kinds for claim in passage.statements):  # "RUL primary 19 mm, was 31 mm"
        sources |= dict.fromkeys(g.passage for g in scene.places if g.measures and not g.findings)
    written = (pair.reported.passage for pair in scene.findings.chosen.values() if pair.dictated.passage in sources)
    return [*sources, *dict.fromkeys(written)]


def _way(passage: Passage, scene: Scene) -> Values:
    """Nothing for what may be the worse for shrinking, such as a kidney or a joint's space."""
    way, claims = trend_of(passage.measures), [claim for claim in passage.statements if claim.measures]
    is_growth = all(not claim.kinds.isdisjoint(_GROWS) for claim in claims)
    is_tumour = "malignancy" in scene.dictation.kinds and not any(claim.findings for claim in claims)
    return way if "better" not in way or is_growth or is_tumour else frozenset()

"""A descriptor in place of one that excludes it, found by its words alone: "closed-lip" for "open-lip"."""

from collections.abc import Iterator
from functools import cache

from overread.tasks.radiology.alignment.matching import Matching
from overread.tasks.radiology.alignment.scene import Scene
from overread.tasks.radiology.alignment.scope import SOFT
from overread.tasks.radiology.alignment.suspicion import Suspicion, holding
from overread.tasks.radiology.exam import DATA
from overread.text.negation import NEGATED
from overread.text.phrases import Phrases
from overread.text.statements import Passage, Statement
from overread.text.wordlists import read_lists, shared_words

Choice = tuple[int, int]
"""A line of the list, and a place in that line."""
Uses = dict[Choice, tuple[Statement, str]]


@cache
def _descriptors(locale: str) -> Phrases[Choice]:
    found: Phrases[Choice] = Phrases(locale)
    lines = (line for lines in read_lists(DATA / f"opposites-{locale}.txt").values() for line in lines)
    for number, line in enumerate(lines):
        for place, synonyms in enumerate(line.split("/")):
            for term in synonyms.split(","):
                found.add(term.strip(), (number, place))
    return found


def antonyms(scene: Scene) -> Iterator[Suspicion]:
    texts = (scene.dictation, scene.findings.digest, scene.conclusion.digest)
    dictated, body, summary = (_uses(text.affirming.passages, scene.exam.locale) for text in texts)
    spelled = {
        choice: (pair.dictated, words)
        for choice, (said, words) in body.items()
        if (pair := scene.findings.chosen.get(said))
    }
    yield from _exchanged(dictated, body, summary, scene.findings)
    yield from _exchanged(spelled | dictated, summary, body, scene.conclusion)


def _exchanged(known: Uses, written: Uses, other: Uses, part: Matching) -> Iterator[Suspicion]:
    """`other` has the words of the report's other section."""
    for choice, (said, now) in written.items():
        rivals = [one for one in known if one[0] == choice[0] and one not in written]
        if choice in known or not rivals:
            continue
        given, was = known[rivals[0]]
        pairs = (pair for claim in said.passage.statements for pair in part.candidates.get(claim, ()))
        is_linked = any(pair.dictated.passage is given.passage for pair in pairs)
        cues = {"the word is new in both sections": choice in other, "the other section keeps it": rivals[0] in other}
        rule = "opposite word" if is_linked and not all(cues.values()) else "perhaps opposite"
        yield Suspicion(rule, "grade", f"“{was}” became “{now}”", given, said, holding(cues))


def _uses(passages: list[Passage], locale: str) -> Uses:
    found: Uses = {}
    for passage in passages:
        for start, end, choices in _descriptors(locale).find(passage.sentence):
            around = [one for one in passage.statements if one.start <= start < one.end]
            is_denied = not shared_words("not").isdisjoint(passage.sentence.words[max(start - 1, 0) : start])
            if (
                around
                and not is_denied
                and all(one.polarity != NEGATED and one.roles.isdisjoint(SOFT) for one in around)
            ):
                for choice in choices:
                    found.setdefault(choice, (around[0], passage.sentence.quote(start, end)))
    return found

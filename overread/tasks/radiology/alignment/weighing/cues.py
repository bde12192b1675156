"""All the cues of a suspicion, each under the name that it has in weights.txt."""

from collections import Counter
from collections.abc import Iterable, Iterator

from overread.tasks.radiology.alignment.digest import Digest
from overread.tasks.radiology.alignment.omissions import is_required
from overread.tasks.radiology.alignment.scene import Scene
from overread.tasks.radiology.alignment.scope import is_repeated
from overread.tasks.radiology.alignment.suspicion import Suspicion
from overread.tasks.radiology.alignment.weighing import proximity, standing
from overread.tasks.radiology.alignment.weighing.echoes import sentence_echoes, statement_echoes
from overread.tasks.radiology.alignment.weighing.form import at_least, is_plain, sentence_form, statement_form
from overread.tasks.radiology.alignment.weighing.overlap import Overlap
from overread.text.lexicon import SIGN
from overread.text.statements import Passage, Statement


class Cues:
    def __init__(self, scene: Scene, suspicions: list[Suspicion]) -> None:
        self._company = Counter((one.source, one.passage) for one in suspicions)
        self._sections: dict[tuple[str, Passage | None], set[str]] = {}
        for one in (one for one in suspicions if one.passage):
            self._sections.setdefault((one.problem, one.source), set()).add(one.passage.section if one.passage else "")
        self._is_normal = not any(is_required(given) and not given.findings[0].ordinary for given in scene.places)
        self._scene, self._overlap = scene, Overlap()
        self._known: dict[Statement | Passage, list[str]] = {}

    def of(self, suspicion: Suspicion) -> set[str]:
        found = {f"rule: {suspicion.rule}", f"kind: {suspicion.kind}", *suspicion.cues, *self._between(suspicion)}
        for subject in (suspicion.dictated, suspicion.source, suspicion.reported, suspicion.passage):
            if subject is not None:
                if subject not in self._known:
                    self._known[subject] = list(
                        self._sentence(subject) if isinstance(subject, Passage) else self._statement(subject)
                    )
                found.update(self._known[subject])
        return found

    def _statement(self, statement: Statement) -> Iterator[str]:
        scene, form = self._scene, statement_form(statement, self._scene.exam.sites)
        if statement.passage.section == "dictation":
            yield from _under("dictated", form)
            if not statement.positive:
                return
            yield from _under("dictated, findings", statement_echoes(statement, scene.findings.digest))
            yield from _under("dictated, findings", standing.of_dictated(statement, scene.findings))
            yield from _under("dictated, conclusion", standing.of_dictated(statement, scene.conclusion))
        else:
            part = scene.part_with(statement.passage)
            yield from _under("reported", form)
            yield from _under("reported", standing.of_reported(statement, part) if statement.positive else ())
            yield from _under("reported, dictation", statement_echoes(statement, scene.dictation))
            yield from _under("reported, other section", statement_echoes(statement, scene.other_part(part).digest))

    def _sentence(self, passage: Passage) -> Iterator[str]:
        scene = self._scene
        if passage.section == "dictation":
            first, last = scene.dictation.passages[0], scene.dictation.passages[-1]
            yield from _under("source", ["is first"] * (passage is first) + ["is last"] * (passage is last))
            is_brief = len(passage.sentence.words) < 5 and not passage.measures and len(scene.dictation.passages) > 1
            yield from _under("source", ["is a brief opening"] * (passage is first and is_brief))
            yield from _under("source", sentence_form(passage))
            yield from _under("source, findings", sentence_echoes(passage, scene.findings.digest))
            yield from _under("source, conclusion", sentence_echoes(passage, scene.conclusion.digest))
        else:
            yield from _under("sentence", sentence_form(passage))
            yield from _under("sentence", standing.of_sentence(passage, scene.part_with(passage)))
            yield from _under("sentence, dictation", sentence_echoes(passage, scene.dictation))
            other = scene.other_part(scene.part_with(passage)).digest
            yield from _under("sentence, other section", sentence_echoes(passage, other))

    def _between(self, suspicion: Suspicion) -> Iterator[str]:
        given, said, source, passage = suspicion.dictated, suspicion.reported, suspicion.source, suspicion.passage
        scene, part = self._scene, self._scene.part_with(passage)
        yield from ["the dictation finds nothing"] * self._is_normal
        if self._is_normal and isinstance(said, Statement) and said.positive and said.rank > SIGN:
            yield f"the dictation finds nothing, but a disease is in the {said.passage.section}"
        yield from at_least("suspicions of these sentences", self._company[source, passage], 2, 3)
        yield from ["it is in both sections"] * (len(self._sections.get((suspicion.problem, source), ())) > 1)
        if isinstance(given, Statement):
            yield from _under("dictated", self._overlap.cues(given, part.digest, passage))
            yield from _under("dictated, this section", standing.of_dictated(given, part) if passage else ())
        if isinstance(given, Statement) and not given.positive:
            yield from _under("dictated denial", _repetitions(given, part.digest, scene.other_part(part).digest))
        if isinstance(said, Statement) and not said.positive:
            yield from _under("reported denial", _repetitions(said, scene.dictation, scene.other_part(part).digest))
        if isinstance(said, Statement):
            yield from _under("reported", self._overlap.cues(said, scene.dictation, source))
        if suspicion.kind == "invented" and isinstance(said, Statement):
            yield from standing.of_an_addition(said, scene)
        if source and passage:
            yield from _under("sentences", standing.of_sentences(source, passage, part))
        if isinstance(given, Statement) and isinstance(said, Statement):
            yield from _under("statements", standing.of_statements(given, said, part))
            yield from ["its very finding is denied"] * (
                given.positive != said.positive and bool({*given.findings} & {*said.findings})
            )
            if is_plain(given) and is_plain(said):
                yield from [
                    "both are plain",
                    *["both are plain, and one finding"] * (given.findings[0] in said.findings),
                ]
            if suspicion.axis == "site":
                yield from standing.of_sites(given, said, scene)
            elif suspicion.axis in given.attributes and suspicion.axis in said.attributes:
                yield from standing.of_values(suspicion.axis, given, said, scene)
                yield from _under("dictated", proximity.of_value(given, suspicion.axis))
                yield from _under("reported", proximity.of_value(said, suspicion.axis))


def _repetitions(denial: Statement, opposed: Digest, other: Digest) -> Iterator[str]:
    yield f"the opposed text {'repeats' if is_repeated(denial, opposed) else 'lacks'} it"
    yield f"the other section {'repeats' if is_repeated(denial, other) else 'lacks'} it"


def _under(subject: str, cues: Iterable[str]) -> list[str]:
    return [f"{subject}: {cue}" for cue in cues]

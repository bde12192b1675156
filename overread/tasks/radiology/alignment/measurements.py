"""Measurements that the report changes, moves, adds or drops."""

from collections.abc import Iterator

from overread.tasks.radiology.alignment.attributes import agrees, reach, shared, spell
from overread.tasks.radiology.alignment.exchanges import exchanged
from overread.tasks.radiology.alignment.matching import Matching
from overread.tasks.radiology.alignment.suspicion import Suspicion
from overread.text.labels import likeness
from overread.text.numerals import Measure
from overread.text.statements import Passage
from overread.text.wordlists import shared_words

_MOST_SIZES = 40  # Keeps the cost linear.


def measurements(dictation: list[Passage], findings: Matching, conclusion: Matching) -> Iterator[Suspicion]:
    given = [measure for passage in dictation for measure in passage.measures]
    report = findings.passages + conclusion.passages
    in_body = [measure for passage in findings.passages for measure in passage.measures]
    gone = [(m, p) for p in dictation for m in p.measures if not all(agrees(v, m.kind, in_body) for v in m.values)]
    replaced = set()
    for passage in report:
        for measure in passage.measures:
            if all(agrees(value, measure.kind, given) for value in measure.values):
                continue
            owners = [s for s in passage.statements if any(measure is own for own in s.measures)]
            is_advice = any("advice" in owner.roles for owner in owners)
            if is_advice and not (passage.section == "findings" and any(m.kind == measure.kind for m, _ in gone)):
                continue
            alike = [(m, p) for m, p in gone if m.kind == measure.kind or "number" in (m.kind, measure.kind)]
            chosen = (findings.chosen.get(s) or conclusion.chosen.get(s) for s in passage.statements)
            sources = [pair.dictated.passage for pair in chosen if pair]
            alike = [
                (m, p)
                for m, p in alike
                if p in sources
                or "number" not in (m.kind, measure.kind)
                or m.label.keys() & measure.label.keys()
                or m.kind == measure.kind
            ]
            if alike:
                was, source = next((item for item in alike if item[1] in sources), alike[0])
                replaced.add(id(was))
                yield Suspicion("new size", "measurement", f"{was.text} became {measure.text}", source, passage)
            elif measure.kind != "number" and any(owner.positive for owner in owners):
                yield Suspicion("added size", "measurement", f"{measure.text} was not dictated", reported=passage)
    anywhere = [measure for passage in report for measure in passage.measures]
    for measure, source in gone:
        if (
            id(measure) not in replaced
            and _is_required(measure, source)
            and not any(agrees(v, measure.kind, anywhere) for v in measure.values)
        ):
            yield Suspicion("dropped", "dropped", f"{measure.text} is left out", source)
    yield from _doubled(given, [item for item in gone if id(item[0]) not in replaced], findings.passages)
    yield from exchanged(dictation, findings.passages)
    yield from _moved(dictation, findings)
    yield from _turned_in_time(dictation, findings.passages)


def _doubled(given: list[Measure], gone: list[tuple[Measure, Passage]], section: list[Passage]) -> Iterator[Suspicion]:
    """One size is gone, and another stands more often than it was dictated."""
    written = [(measure, passage) for passage in section for measure in passage.measures][:_MOST_SIZES]
    for was, source in (item for item in gone if _is_required(*item)):
        for now, passage in sorted(written, key=lambda item: -likeness(was, item[0])):
            times = sum(shared([now], [other]) for other, _ in written)
            if now.kind == was.kind and times > sum(shared([now], [other]) for other in given) > 0:
                yield Suspicion("doubled size", "measurement", f"{was.text} became {now.text}", source, passage)
                break


def _is_required(measure: Measure, source: Passage) -> bool:
    """A laboratory value in the history is not, nor is the size at an earlier exam."""
    is_aside = any(not statement.roles.isdisjoint(("symptom", "advice", "history")) for statement in source.statements)
    is_ill = any(not f.ordinary for statement in source.statements for f in statement.findings)
    is_ill = is_ill or any(axis == "trend" or axis.endswith("RADS") for axis in source.attributes)
    is_ill = (
        is_ill or any(m.prior for m in source.measures) or not shared_words("after").isdisjoint(source.sentence.words)
    )
    if measure.kind == "weeks" and (is_ill or not any(statement.positive for statement in source.statements)):
        return False  # The time since something, and not a gestational age
    if "<" in source.sentence.words and any("caveat" in statement.roles for statement in source.statements):
        return False
    owners = [statement for statement in source.statements if any(own is measure for own in statement.measures)]
    if measure.kind != "length" and owners and all("symptom" in s.roles and not s.findings for s in owners):
        return False  # An oxygen saturation, or the volume of a hemoptysis
    return not measure.prior and not (
        (is_aside and measure.kind in ("number", "weeks"))
        or (measure.kind == "number" and measure.values[0].is_integer())
    )


def _moved(dictation: list[Passage], findings: Matching) -> Iterator[Suspicion]:
    """A size that was dictated once names its finding, which must then keep its side and level."""
    sized = [s for passage in dictation for s in passage.statements if s.positive and len(s.measures) == 1]
    for claim in (
        claim
        for claim in findings.claims
        if len(claim.measures) == 1 and claim.roles.isdisjoint(("respectively", "dimension distance"))
    ):
        size = claim.measures[0]
        owners = [
            given for given in sized if given.measures[0].values == size.values and given.measures[0].kind == size.kind
        ]
        for axis in ("side", "level") if owners and size.kind == "length" and not size.prior else ():
            said = claim.attributes.get(axis) if axis not in claim.inherited else None
            given = [owner.attributes.get(axis) if axis not in owner.inherited else None for owner in owners]
            if said and all(values and said.isdisjoint(reach(axis, values)) for values in given):
                was = spell(axis, owners[0].attributes[axis])
                problem = f"the {size.text} finding was {was}, and became {spell(axis, said)}"
                yield Suspicion("moved size", axis, problem, owners[0], claim)


def _turned_in_time(dictation: list[Passage], section: list[Passage]) -> Iterator[Suspicion]:
    """Today's size is given as the earlier one, and the earlier one as today's."""
    for source in (passage for passage in dictation if any(measure.prior for measure in passage.measures)):
        was, now = _by_time(source)
        for passage in section:
            said_was, said_now = _by_time(passage)
            is_turned = shared(said_was, now) and shared(said_now, was)
            if is_turned and not shared(said_was, was) and not shared(said_now, now):
                yield Suspicion(
                    "turned in time", "measurement", f"{now[0].text} and {was[0].text} changed places", source, passage
                )


def _by_time(passage: Passage) -> tuple[list[Measure], list[Measure]]:
    return [m for m in passage.measures if m.prior], [m for m in passage.measures if not m.prior]

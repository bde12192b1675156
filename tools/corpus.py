"""The labelled batches, as the suspicions that each report raises."""

import json
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from mutations import borrowed, borrowed_throughout, halves, mutations

from overread.grading.rubric import load_rubric
from overread.tasks.base import Task
from overread.tasks.radiology.alignment.weighing.weights import family
from overread.tasks.radiology.report import Report

PAIRS = Path(__file__).resolve().parent.parent / "tests" / "tasks" / "radiology" / "pairs"
MUTATED_EVERY = 4
FIRST_BATCH = 137
"""The rules were fitted to the earlier ones case by case, which leaves too few false alarms there to learn from."""


class Noticed(NamedTuple):
    rule: str
    family: str
    words: tuple[str, ...]
    """Its problem and its two passages, by which it is known again in a variant of the report."""
    cues: tuple[str, ...]


class Sample(NamedTuple):
    case: str
    label: str
    """Faithful, error or mutation; probe, for a case with no variant; subtle, for one with only wrong variants."""
    noticed: list[Noticed]
    kind: str = ""


def bundled_batches() -> list[Path]:
    return [path for path in sorted(PAIRS.glob("*.jsonl")) if int(path.stem[-3:]) >= FIRST_BATCH]


@cache
def task() -> Task[Any, Report]:
    return load_rubric("radiology").task


def samples_of(batch: Path) -> list[Sample]:
    rows = map(json.loads, batch.read_text(encoding="utf-8").splitlines())
    earlier: list[Report] = []
    return [one for number, row in enumerate(rows) for one in _samples(row, number % MUTATED_EVERY, earlier)]


def _samples(row: dict[str, Any], turn: int, earlier: list[Report]) -> Iterator[Sample]:
    """`turn` says which errors are planted. `earlier` holds the batch's right reports so far, and gains this one."""
    case = task().case({name: row[name] for name in ("id", "locale", "exam", "findings")})
    base = task().parse(case, row["report"])
    yield Sample(case.id, "faithful" if row["variants"] else "probe", _noticed(base))
    has_right_variants = any(variant["label"] == "faithful" for variant in row["variants"])
    for variant in (variant for variant in row["variants"] if variant["kind"] != "contrast_hallucination"):
        text = row["report"]
        for old, new in variant["edits"]:
            text = text.replace(old, new)
        label, kind = (variant["label"], variant["kind"]) if has_right_variants else ("subtle", "")
        yield Sample(case.id, label, _noticed(task().parse(case, text)), kind)
        for half in halves(row["report"], text, variant["kind"]) if turn == 1 and has_right_variants else ():
            yield Sample(case.id, "mutation", _noticed(task().parse(case, half)))
    planted = mutations(base) if turn == 0 else borrowed(base, earlier) if turn == 2 else ()
    for text in (*planted, *borrowed_throughout(base, earlier)):
        yield Sample(case.id, "mutation", _noticed(task().parse(case, text)))
    earlier.append(base)


def _noticed(report: Report) -> list[Noticed]:
    alignment = report.alignment
    return [
        Noticed(
            one.rule, family(one), (one.problem, *one.texts), tuple(map(sys.intern, sorted(alignment.cues.of(one))))
        )
        for one in alignment.suspicions
    ]

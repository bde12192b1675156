"""Right reports and wrong variants of them: none that was once graded rightly may be graded wrongly again.

The batches in pairs/ are synthetic and model-labelled. The reader was tuned on them, so they say nothing of its
accuracy on unseen text. The tests grade every eighth case of each, or all with OVERREAD_ALL_PAIRS=1. To accept the
present misses:

    python -m tests.tasks.radiology.test_regression_pairs
"""

import json
import os
import sys
from functools import cache
from multiprocessing import Pool
from pathlib import Path

import pytest

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).resolve().parents[3]))

from tests.tasks.radiology.reports import edited, grade, quotes

PAIRS = Path(__file__).resolve().parent / "pairs"
BATCHES = sorted(PAIRS.glob("*.jsonl"))
KNOWN_MISSES = PAIRS / "known-misses.txt"
PREFACE = "# Wrongly graded variants: case.variant (0 is the report itself), verdict, then label and kind.\n"
EXPECTED = {"faithful": "PASS", "error": "FAIL"}
NOTHING_TO_QUOTE = {"sections"}
EVERY = 1 if __name__ == "__main__" or os.environ.get("OVERREAD_ALL_PAIRS") else 8
# A bare report has only findings and a conclusion, so only the checks that compare it with its dictation count.
CLINICAL = {
    *("laterality", "vertebral_level", "measurement", "site", "grade", "category", "detail_left_out", "negation"),
    *("invented_finding", "omitted_finding", "unsure_support", "conclusion_contradiction", "conclusion_omission"),
}

each_batch = pytest.mark.parametrize("batch", BATCHES, ids=lambda path: path.stem)


@cache
def graded(batch):
    """Each variant's name, description and record."""
    results = []
    for row in map(json.loads, batch.read_text(encoding="utf-8").splitlines()[::EVERY]):
        case = {name: row[name] for name in ("id", "locale", "exam", "findings")}
        for number, variant in enumerate([{"label": "faithful", "kind": "base", "edits": []}, *row["variants"]]):
            results.append((f"{row['id']}.{number}", variant, grade(case, edited(row["report"], variant["edits"]))))
    return results


def verdict_of(batch, record):
    if not batch.name.startswith("bare"):
        return record.verdict
    severities = {failure.severity for failure in record.failed if failure.check in CLINICAL}
    return "FAIL" if "critical" in severities else "PARTIAL" if severities else "PASS"


def misses(batch):
    """The verdict is part of a miss, so that a right report cannot slip from PARTIAL to FAIL unnoticed."""
    verdicts = ((name, variant, verdict_of(batch, record)) for name, variant, record in graded(batch))
    return [
        f"{name} {verdict} {variant['label']} {variant['kind']}"
        for name, variant, verdict in verdicts
        if verdict != EXPECTED[variant["label"]]
    ]


def test_there_are_batches():
    assert BATCHES


@each_batch
def test_only_known_misses_are_graded_wrongly_and_each_failure_is_proved(batch):
    known = set(KNOWN_MISSES.read_text(encoding="utf-8").splitlines())
    assert [miss for miss in misses(batch) if miss not in known] == []
    for name, _, record in graded(batch):
        assert record.error is None, name
        critical = [failure for failure in record.failed if failure.severity == "critical"]
        assert bool(critical) == (record.verdict == "FAIL"), name
        for failure in critical:
            assert quotes(failure.evidence) or failure.check in NOTHING_TO_QUOTE, (name, failure)


if __name__ == "__main__":
    with Pool() as pool:
        found = [miss for batch in pool.map(misses, BATCHES, chunksize=1) for miss in batch]
    KNOWN_MISSES.write_text(PREFACE + "".join(f"{miss}\n" for miss in found), encoding="utf-8")
    print(f"{len(found):,} misses in {len(BATCHES)} batches")

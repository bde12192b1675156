"""Suspicions are weighed before they decide a verdict."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from overread.tasks.radiology.alignment.weighing.weights import SURE, family, weights
from tests.tasks.radiology.examples import CHEST, EXAMPLES
from tests.tasks.radiology.reports import EN, PT, brief, critical, failed, rubric

CHECKOUT = Path(__file__).resolve().parents[3]
BATCH = CHECKOUT / "tests" / "tasks" / "radiology" / "pairs" / "batch-033.jsonl"


def alignment_of(row, html):
    task = rubric().task
    return task.parse(task.case(row), html).alignment


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.exam)
def test_a_right_report_raises_nothing_near_a_conflict(example):
    assert all(one.points < 0 for one in alignment_of(example.row, example.html).weighed)


def test_a_plain_swap_is_far_past_the_threshold_and_its_points_add_up():
    gravest = alignment_of(CHEST.row, CHEST.html.replace("left pneumothorax", "right pneumothorax")).weighed[0]
    assert (gravest.suspicion.kind, gravest.suspicion.problem) == ("side", "left became right")
    assert gravest.points == sum(gravest.reasons.values()) > SURE + 10


def test_every_rule_that_fires_has_points_of_its_own():
    rules = set()
    for row in map(json.loads, BATCH.read_text(encoding="utf-8").splitlines()):
        for variant in row["variants"]:
            html = row["report"]
            for old, new in variant["edits"]:
                html = html.replace(old, new)
            rules |= {(family(one), one.rule) for one in alignment_of(row, html).suspicions}
    assert len(rules) > 20
    assert [rule for name, rule in rules if f"rule: {rule}" not in weights()[name]] == []


@pytest.mark.parametrize(
    ("example", "edit", "check"),
    [
        (
            brief(
                EN,
                "mri brain w/o",
                "L frontal convexity meningioma 2cm.",
                "A 2 cm meningioma lies over the left frontal convexity.",
                "Left frontal meningioma.",
            ),
            ("frontal", "occipital"),
            "site",
        ),
        (
            brief(
                EN,
                "us shoulder",
                "R supraspinatus partial tear.",
                "Partial tear of the right supraspinatus.",
                "Right supraspinatus tear.",
            ),
            ("Partial", "Full-thickness"),
            "grade",
        ),
        (
            brief(
                EN,
                "us abdomen",
                "Ileocolic intussusception. Flow preserved.",
                "There is an ileocolic intussusception, with preserved flow.",
                "Intussusception.",
            ),
            ("preserved", "absent"),
            "negation",
        ),
        (
            brief(PT, "us rins", "Cólica renal, litíase? Sem cálculos.", "Não há cálculos renais.", "Exame normal."),
            ("Não há", "Há"),
            "negation",
        ),
        (
            brief(EN, "mri breasts w/o", "Implants intact.", "Both implants are intact.", "No rupture."),
            ("are intact.", "are intact. Background parenchymal enhancement is minimal."),
            "contrast",
        ),
        (
            brief(
                EN,
                "ct abdomen w/o",
                "L psoas hematoma 5cm.",
                "A 5 cm hematoma lies in the left psoas.",
                "Left psoas hematoma.",
            ),
            ("left psoas.", "left psoas, without contrast extravasation."),
            "contrast",
        ),
    ],
)
def test_a_subtle_change_fails_where_the_right_report_does_not(example, edit, check):
    assert critical(example.grade()) == set()
    assert check in critical(example.grade(edit))


@pytest.mark.parametrize(
    "example",
    [
        brief(
            EN,
            "us leg veins",
            "34F, calf pain. L popliteal DVT.",
            "Thrombus fills the left popliteal vein.",
            "Left popliteal deep vein thrombosis.",
        ),
        brief(
            EN,
            "mri brain w/o",
            "3wk post craniotomy. R frontal SDH 4mm.",
            "A right frontal subdural hematoma is 4 mm thick.",
            "Right subdural hematoma.",
        ),
        brief(
            PT,
            "tc abdome sc",
            "Apendicite. Sem abscesso.",
            "Apêndice espessado e inflamado. Não se formou abscesso.",
            "Apendicite.",
        ),
        brief(
            EN,
            "ct head w/o",
            "Bilat hygromas R 6mm L 3mm.",
            "Subdural hygromas measure 3 mm on the left and 6 mm on the right.",
            "Bilateral hygromas.",
        ),
        brief(
            PT,
            "tc torax sc",
            "Nódulo LSD 6mm.",
            "Nódulo de 6 mm no lobo superior direito. Não foi administrado contraste.",
            "Nódulo pulmonar.",
        ),
    ],
    ids=lambda example: example.dictation,
)
def test_history_and_indirect_wording_fail_nothing(example):
    record = example.grade()
    assert critical(record) == set(), failed(record)


def test_the_fit_is_repeatable_and_ranks_a_rule_over_a_lead(tmp_path):
    written = []
    for seed in ("1", "2"):
        command = [sys.executable, CHECKOUT / "tools" / "fit_weights.py", BATCH, "--out", tmp_path / seed]
        subprocess.run(command, check=True, capture_output=True, env=os.environ | {"PYTHONHASHSEED": seed})
        written.append((tmp_path / seed).read_text(encoding="utf-8"))
    assert written[0] == written[1]
    shared = written[0].split("[any]")[1].split("\n[")[0].strip().splitlines()
    points = {cue: int(number) for number, cue in (line.split(maxsplit=1) for line in shared)}
    assert points["rule: changed"] > 0 > points["rule: unnamed"]

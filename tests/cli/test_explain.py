"""`overread explain`, as a user runs it."""

import json

import pytest

from tests.tasks.radiology.examples import CHEST, TORAX

STORED = ("--suite=cases.jsonl", "--predictions=answers.jsonl")
SWAPPED = CHEST.html.replace("left pneumothorax", "right pneumothorax")


def store(project, answers):
    project.write("cases.jsonl", [CHEST.row | {"id": name} for name in answers])
    project.write("answers.jsonl", [{"instance_id": name, "model_output": out} for name, out in answers.items()])


def explained(project, *args):
    result = project.overread("explain", "--json", *args)
    assert result.status == 0, result
    return json.loads(result.stdout)


def test_a_failure_is_shown_with_its_reading_and_alignment(project):
    store(project, {"fine": CHEST.html, "swapped": SWAPPED.replace("intact", "intact\x1b[2J")})
    result = project.overread("explain", "swapped", *STORED)
    assert result.status == 0, result
    assert result.stdout.startswith("swapped: FAIL")
    assert "dictated “Small L pneumothorax”; reported “Small right pneumothorax”" in result.stdout
    (aligned,) = (line for line in result.stdout.splitlines() if "OTHER side" in line)
    assert "Small right pneumothorax" in aligned
    assert "fine:" not in result.stdout
    assert "\x1b" not in result.stdout


def test_without_a_case_failures_come_first_and_the_rest_are_counted(project):
    store(project, {f"fine-{n}": CHEST.html for n in range(10)} | {"swapped": SWAPPED, "empty": ""})
    lines = project.overread("explain", *STORED).stdout.splitlines()
    shown = [line.split()[:2] for line in lines if line.startswith(("fine-", "swapped:", "empty:"))]
    assert [name for name, _ in shown] == ["swapped:", "empty:", *(f"fine-{n}:" for n in range(8))]
    assert shown[1][1].startswith("ERROR")
    assert lines[-1].startswith("2 more")


def test_a_run_file_is_explained_as_it_was_graded(project):
    store(project, {"fine": CHEST.html, "swapped": SWAPPED})
    project.overread("score", *STORED, "--run-out=run.jsonl")
    (one,) = explained(project, "run.jsonl", "swapped")
    record = project.records()[1]
    assert all(one[name] == record[name] for name in ("id", "verdict", "score", "failed", "answer_hash"))
    assert [table["title"] for table in one["tables"]] == ["Exam", "Dictation", "Findings", "Conclusion", "Suspicions"]
    assert one["tables"][-1]["rows"][0][1] == "conflict"
    assert all(len(row) == len(table["columns"]) for table in one["tables"] for row in table["rows"])


def test_one_report_needs_no_suite_and_takes_a_profile(project):
    project.write("laudo.html", TORAX.html.replace("Conclusão", "Em suma").replace("7 mm", "17 mm"))
    project.write("house.toml", '[radiology.headings]\nconclusion = ["Em suma"]')
    case = ("--exam", TORAX.exam, "--findings", TORAX.dictation, "--locale", TORAX.locale)
    (one,) = explained(project, *case, "--report=laudo.html", "--profile=house.toml")
    assert (one["id"], one["verdict"]) == ("laudo", "FAIL")
    assert [failure["check"] for failure in one["failed"]] == ["measurement"]


def test_a_waiver_overrules_one_check_of_one_answer(project):
    store(project, {"same": SWAPPED, "changed": SWAPPED})
    waivers = [
        {"case": one["id"], "check": "laterality", "answer_hash": one["answer_hash"], "reason": "a slip in dictation"}
        for one in explained(project, *STORED)
    ]
    project.write("waivers.jsonl", waivers)
    store(project, {"same": SWAPPED, "changed": SWAPPED.replace("intact", "normal")})
    result = project.overread("explain", *STORED, "--waivers=waivers.jsonl")
    assert "same: PASS" in result.stdout
    assert "changed: FAIL" in result.stdout
    assert result.stdout.count("waived laterality: a slip in dictation") == 1


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ((), "say which answers"),
        ((*STORED, "other"), "no case 'other'"),
        ((*STORED, "--run=run.jsonl"), "leave out --suite"),
        (("--exam=ct head",), "--exam, --findings and --report"),
        (("--exam=ct head", "--findings=Normal.", "--report=missing.html"), "missing.html"),
    ],
)
def test_bad_input_is_refused_with_its_cause(project, args, cause):
    store(project, {"fine": CHEST.html})
    result = project.overread("explain", *args)
    assert result.status != 0, result
    assert cause in result.stderr
    assert "Traceback" not in result.text

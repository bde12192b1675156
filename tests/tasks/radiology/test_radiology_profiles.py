"""`--profile`: a team's own headings, words, findings and style rules."""

import json
import re

import pytest

from overread.errors import InputError
from overread.grading.profile import load_profile
from overread.grading.rubric import load_rubric
from tests.project import Project
from tests.tasks.radiology.examples import ABDOME, ABDOMEN, CHEST, TORAX
from tests.tasks.radiology.reports import edited, failed, grade, rubric

HOUSE = """
[checks]
conclusion_measurements = "off"
coverage_full = "critical"

[radiology]
tags = ["center", "b", "br", "i"]
forbidden_terms = { "free air" = "pneumoperitoneum" }
forbidden_openers = ["We see"]

[radiology.headings]
findings = ["What we saw", "O que vimos"]
conclusion = ["Bottom line", "Em suma"]

[radiology.synonyms]
pneumothorax = ["pleural zorb"]
aorta = ["zorba"]

[radiology.abbreviations]
QZX = "splenomegaly"

[radiology.findings.quell_pattern]
terms = ["quell pattern", "vantry change"]
rank = "urgent"
at = ["lung"]
"""
QUELL = CHEST.but(dictation=f"{CHEST.dictation} Quell pattern.").adding("Vantry change in the lungs.")

# The example, edits to its report, and the verdict under the house style, which is not the bundled style's.
HOUSE_CASES = {
    "headings": (CHEST, {"Findings": "What we saw", "Impression": "Bottom line"}, "PASS"),
    "headings-pt": (TORAX, {"Análise": "O que vimos", "Conclusão": "Em suma"}, "PASS"),
    "tag": (CHEST, {"intact": "<i>intact</i>"}, "PASS"),
    "synonym": (CHEST, {"pneumothorax": "pleural zorb"}, "PASS"),
    "abbreviation": (ABDOMEN.but(dictation=ABDOMEN.dictation.replace("Splenomegaly", "QZX")), {}, "PASS"),
    "finding-unconcluded": (QUELL, {"Vantry change": "Quell pattern"}, "FAIL"),
    "finding-invented": (CHEST.adding("Quell pattern."), {}, "FAIL"),
    "own-term": (ABDOMEN, {"No ascites": "No ascites or free air"}, "PARTIAL"),
    "own-opener": (ABDOMEN, {"No ascites": "We see no ascites"}, "PARTIAL"),
    "replaced-lists": (ABDOMEN, {"No ascites": "There is no evidence of ascites"}, "PASS"),
    "check-off": (ABDOMEN, {"nephrolithiasis": "nephrolithiasis of 4 mm"}, "PASS"),
    "check-regraded": (ABDOMEN, {"The aorta is normal in caliber.<br>": ""}, "FAIL"),
}
OTHER_ANSWERS = {
    "concluded": (QUELL, f"{QUELL.html}<br>Vantry change."),
    "site": (ABDOME, ABDOME.html.replace("Aorta", "Zorba")),
}


def run(project, profile, answers):
    """Grade answers, given by id as (example, output), with real pytest."""
    project.write("house.toml", profile)
    project.write("cases.jsonl", [example.row | {"id": name} for name, (example, _) in answers.items()])
    project.write("answers.jsonl", [{"instance_id": name, "model_output": out} for name, (_, out) in answers.items()])
    return project.pytest(
        "--suite=cases.jsonl", "--predictions=answers.jsonl", "--profile=house.toml", "--run-out=run.jsonl"
    )


def rubric_with(folder, profile, name="house.toml"):
    return load_rubric("radiology", profile=load_profile(Project(folder).write(name, profile)))


def as_text(example):
    return re.sub("<[^>]+>", "", example.html.replace("</b><br>", ":\n").replace("<br>", "\n"))


@pytest.fixture(scope="module")
def house_run(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("house"))
    answers = {name: (one, edited(one.html, edits.items())) for name, (one, edits, _) in HOUSE_CASES.items()}
    result = run(project, HOUSE, answers | OTHER_ANSWERS)
    assert result.status == 1, result
    return project


def record_of(project, name):
    return next(record for record in project.records() if record["id"] == name)


@pytest.mark.parametrize("name", HOUSE_CASES)
def test_each_setting_changes_a_verdict(house_run, name):
    example, edits, verdict = HOUSE_CASES[name]
    record = record_of(house_run, name)
    assert record["verdict"] == verdict, record["failed"]
    assert example.grade(*edits.items()).verdict != verdict


def test_a_finding_of_the_team_has_its_rank(house_run):
    (failure,) = record_of(house_run, "finding-unconcluded")["failed"]
    assert failure["check"] == "conclusion_omission"
    assert "Quell pattern" in failure["evidence"]
    assert record_of(house_run, "concluded")["failed"] == []


def test_a_synonym_of_a_site_covers_it(house_run):
    assert record_of(house_run, "site")["failed"] == []
    assert "aorta" in failed(grade(ABDOME.row, OTHER_ANSWERS["site"][1]))["coverage_full"]


def test_a_term_of_the_team_comes_with_its_replacement(house_run):
    (failure,) = record_of(house_run, "own-term")["failed"]
    assert failure["evidence"] == '“free air” is forbidden: write "pneumoperitoneum"'


def test_the_profile_is_part_of_the_rubric_hash(tmp_path):
    profiles = ["", '[radiology]\nformat = "text"', '[checks]\nmarkdown = "off"']
    hashes = [rubric_with(tmp_path, profile).hash for profile in profiles]
    assert hashes[0] == rubric().hash
    assert len(set(hashes)) == len(profiles)


def test_the_agent_is_told_the_house_style(tmp_path):
    task = rubric_with(tmp_path, HOUSE).task
    prompt = task.system_prompt(task.case(CHEST.row))
    assert [words for words in ("What we saw", "Bottom line", "<i>", "free air", "We see") if words not in prompt] == []
    assert "no evidence of" not in prompt


def test_a_profile_leaves_the_bundled_lexicon_as_it_was(tmp_path):
    output, own = CHEST.html.replace("pneumothorax", "pleural zorb"), rubric_with(tmp_path, HOUSE)
    assert own.grade(own.task.case(CHEST.row), output).verdict == "PASS"
    assert "pneumothorax" in "".join(failed(grade(CHEST.row, output)).values())


def test_plain_text_reports(project):
    answers = {
        "en": (CHEST, as_text(CHEST)),
        "pt": (TORAX, as_text(TORAX).replace("\n", "\r\n")),
        "run-in": (CHEST, as_text(CHEST).replace(":\n", ": ")),
        "swapped": (TORAX, as_text(TORAX).replace("pneumotórax à esquerda", "pneumotórax à direita")),
        "tagged": (CHEST, as_text(CHEST).replace("intact", "<b>intact</b>")),
    }
    result = run(project, '[radiology]\nformat = "text"', answers)
    assert result.status == 1, result
    checks = {record["id"]: [failure["check"] for failure in record["failed"]] for record in project.records()}
    assert checks == {"en": [], "pt": [], "run-in": [], "swapped": ["laterality"], "tagged": ["tag_whitelist"]}


def test_a_profile_may_be_json(tmp_path):
    own = rubric_with(tmp_path, json.dumps({"radiology": {"format": "text"}}), "house.json")
    assert failed(own.grade(own.task.case(CHEST.row), as_text(CHEST))) == {}


@pytest.mark.parametrize(
    ("profile", "cause"),
    [
        ("[radiology", "not a valid profile"),
        ("[radiolgy]", "unknown table 'radiolgy'"),
        ('[checks]\nlaterlity = "off"', "no check named 'laterlity'"),
        ('[checks]\nlaterality = "low"', "'low'"),
        ("[radiology]\nheading = 1", "no setting 'heading'"),
        ('[radiology]\nformat = "pdf"', "'pdf'"),
        ('[radiology]\ntags = "b"', "tags must be a list"),
        ('[radiology]\nforbidden_terms = [""]', "forbidden_terms must be a list"),
        ('[radiology.headings]\nsummary = ["Summary"]', "no section 'summary'"),
        ('[radiology.headings]\nfindings = "Body"', "must be a list"),
        ('[radiology.synonyms]\nzorb = ["quell"]', "'zorb' is no finding or site"),
        ("[radiology.abbreviations]\nQZX = 1", "abbreviations"),
        ('[radiology]\nfindings = ["zorb"]', "each finding is a table"),
        ('[radiology.findings.zorb]\nrank = "high"', "'high'"),
        ('[radiology.findings.zorb]\nsite = ["lung"]', "takes terms"),
        ('[radiology.findings.zorb]\nat = ["nowhere"]', "at:nowhere"),
    ],
)
def test_a_bad_setting_names_the_file_and_the_cause(tmp_path, profile, cause):
    with pytest.raises(InputError, match=re.escape(cause)) as raised:
        rubric_with(tmp_path, profile)
    assert "house.toml" in str(raised.value)


def test_a_bad_profile_stops_pytest_before_any_case(project):
    result = run(project, '[radiology]\nformat = "pdf"', {"one": (CHEST, CHEST.html)})
    assert result.status == pytest.ExitCode.USAGE_ERROR, result
    assert re.search("house.toml.*'pdf'", result.text)
    assert "Traceback" not in result.text
    assert not (project.folder / "run.jsonl").exists()

"""No text or markup crashes the grader, and nothing but the case and the answer decides a grade."""

import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import overread
from tests.tasks.radiology.examples import EXAMPLES
from tests.tasks.radiology.reports import EN, PT, edited, grade, rubric

BATCH = Path(__file__).resolve().parent / "pairs" / "batch-001.jsonl"

WORDS = sorted({word for e in EXAMPLES for word in f"{e.exam} {e.dictation} {e.findings} {e.conclusion}".split()})
ODDITIES = """
    no not without and or but vs likely cannot excluded previously from to both rest otherwise suggest
    não sem e ou nem mas provável antes ambos demais sugere-se à D E R L w/ c/ s/ , ; : . ? - / ( ) % x × + = <
    0 1 2,5 3.0 1.000,5 1e9 99999999999999999999 ½ ² ٣ 5th 3º mm cm ml HU L5-S1 T13 C0 S1-C1 L4-
    segment IV grade TR o'clock İ ß ﬁ … “ ”
""".split()  # noqa: SIM905
MARKUP = """
    <br> <br/> <b> </b> <center> </center> <p> </div> <!-- --> <script> </html> <table><td> <a <?xml <![CDATA[
    &amp; &#0; &#xD800; &#99999999; &lt &nbsp; <b>Findings</b> <b>Impression</b> Conclusão:
    ** ``` { } [ ] \x00 \ud800 \u202e \u0301
""".split()  # noqa: SIM905


def soup(*kinds):
    pieces = st.tuples(st.one_of(*map(st.sampled_from, kinds)), st.sampled_from([" ", " ", " ", ", ", ". ", "\n", ""]))
    return st.lists(pieces.map("".join), max_size=25).map("".join)


prose = soup(WORDS, ODDITIES) | st.text(max_size=40)
examples = st.sampled_from(EXAMPLES)
seeded = settings(max_examples=150, derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)


def assert_graded(row, output):
    """The rubric turns a crash into an ERROR, so the record is what tells."""
    record = grade(row, output)
    assert record.error is None
    assert 0 <= record.score <= 100
    assert all(failure.evidence for failure in record.failed)
    task, case = rubric().task, rubric().task.case(row)
    assert task.explain(case, task.parse(case, output))


@seeded
@given(examples, prose, prose)
def test_any_report_is_graded(example, findings, conclusion):
    assert_graded(example.row, example.adding(findings).but(conclusion=conclusion).html)


@seeded
@given(examples, prose.filter(str.strip), prose.filter(str.strip), prose)
def test_any_exam_and_dictation_are_read(example, exam, dictation, title):
    changed = example.adding(dictation).but(exam=exam, dictation=dictation, title=title)
    assert_graded(changed.row, changed.html)


@seeded
@given(examples, soup(MARKUP, WORDS).filter(str.strip), st.integers(0, 600))
def test_any_markup_is_graded(example, markup, at):
    assert_graded(example.row, markup)
    assert_graded(example.row, example.html[:at] + markup + example.html[at:])


@seeded
@given(prose, prose, st.sampled_from([EN, PT]))
def test_mention_answers_for_any_text(text, phrase, locale):
    assert overread.mention(f"{text} {phrase}", phrase, locale) in ("affirmed", "negated", "uncertain", "absent")


@pytest.mark.parametrize("unit", ["<b>", "<div>", "(", "no ", "1 x ", "cyst and "])
def test_deep_nesting_and_long_runs_are_graded(unit):
    assert_graded(EXAMPLES[0].row, EXAMPLES[0].adding(unit * 1500).html)


def test_records_depend_neither_on_the_hash_seed_nor_on_the_order_of_cases(project):
    answers = [
        (row | {"id": f"{row['id']}.{number}"}, edited(row["report"], variant["edits"]))
        for row in map(json.loads, BATCH.read_text(encoding="utf-8").splitlines())
        for number, variant in enumerate(row["variants"][::2])
    ]
    project.write("answers.jsonl", [{"instance_id": row["id"], "model_output": output} for row, output in answers])
    cases = [{name: row[name] for name in ("id", "locale", "exam", "findings")} for row, _ in answers]
    runs = []
    for seed, ordered in (("1", cases), ("2", cases[::-1])):
        project.environment["PYTHONHASHSEED"] = seed
        project.write("cases.jsonl", ordered)
        project.overread("score", "--suite=cases.jsonl", "--predictions=answers.jsonl", f"--run-out={seed}.jsonl")
        runs.append({record["id"]: record for record in project.records(f"{seed}.jsonl")})
    assert len(runs[0]) == len(cases)
    assert runs[0] == runs[1]

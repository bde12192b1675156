"""How a report and its dictation were read and aligned, as tables."""

from overread.runs.records import Table
from overread.tasks.radiology.alignment.attributes import KINDS, spell
from overread.tasks.radiology.alignment.likeness import RELATIONS
from overread.tasks.radiology.alignment.matching import Matching
from overread.tasks.radiology.alignment.weighing.weights import SURE, UNSURE
from overread.tasks.radiology.alignment.whole import Weighed
from overread.tasks.radiology.exam import Exam
from overread.tasks.radiology.report import Report
from overread.text.derivation import UNLISTED
from overread.text.lexicon import RANKS
from overread.text.statements import NORMAL, Statement

_LONGEST = 60
_FAINTEST, _MOST_SUSPICIONS = -20, 12
_SHOWN_ROLES = ("history", "advice", "caveat", "inferred", "rest")
_CONTRAST = {True: "with", False: "without", None: "not stated"}


def explain(report: Report) -> list[Table]:
    alignment = report.alignment
    dictated = [statement for passage in report.dictation for statement in passage.statements]
    numbers = {statement: f"D{number}" for number, statement in enumerate(dictated, 1)}
    parts = {"findings": alignment.findings, "conclusion": alignment.conclusion}
    dictation = Table("Dictation", ["#", "Words", "Read as", "Reported in"], [])
    for given in dictated:
        carried = ", ".join(name for name, part in parts.items() if given in part.covered)
        dictation.rows.append([numbers[given], _words(given), _reading(given), carried or "nowhere" * given.positive])
    dictation.note = "A value in (brackets) was taken from a heading, a neighbour or the exam."
    exams = [["Asked", *_exam(report.exam)], ["Title", *_exam(report.titled)]]
    return [
        Table("Exam", ["", "Modality", "Region", "Side", "Contrast"], [[*row] for row in exams]),
        dictation,
        *(_section(name, part, numbers) for name, part in parts.items() if part.passages),
        *_suspicions(alignment.weighed),
    ]


def _suspicions(weighed: list[Weighed]) -> list[Table]:
    table = Table("Suspicions", ["Points", "Verdict", "Problem", "Most for it", "Most against it"], [])
    for one, points, reasons in [one for one in weighed if one.points > _FAINTEST][:_MOST_SUSPICIONS]:
        cues = sorted((cue for cue in reasons if not cue.startswith("rule:")), key=lambda cue: (reasons[cue], cue))
        strongest = [f"{cue} ({reasons[cue]:+})" for cue in cues[-1:] + cues[:1]] or ["", ""]
        verdict = "conflict" if points > SURE else "unsure" if points > UNSURE else "dismissed"
        table.rows.append([points, verdict, _short(one.problem), *strongest])
    table.note = f"Over {SURE} points is a conflict, and over {UNSURE} a doubt."
    return [table] if table.rows else []


def _exam(exam: Exam) -> list[str]:
    modality, region = (
        ", ".join(names).replace("_", " ") or "unclassified" for names in (exam.modalities, exam.regions)
    )
    return [modality, region, spell("side", exam.sides), _CONTRAST[exam.contrast]]


def _section(name: str, matching: Matching, numbers: dict[Statement, str]) -> Table:
    table = Table(name.capitalize(), ["Words", "Read as", "Aligned with"], [])
    for statement in (s for passage in matching.passages for s in passage.statements):
        aligned = "nothing" if statement.positive and statement.findings else ""
        if (pair := matching.chosen.get(statement)) is not None:
            differs = dict.fromkeys(KINDS.get(axis, "category") for axis in pair.conflicts)
            aligned = f"{numbers[pair.dictated]}, {RELATIONS[pair.relation]}" + "".join(f", OTHER {k}" for k in differs)
        table.rows.append([_words(statement), _reading(statement), aligned])
    return table


def _words(statement: Statement) -> str:
    return _short(statement.passage.text if len(statement.passage.statements) == 1 else statement.text)


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST - 1]}…"


def _reading(statement: Statement) -> str:
    parts = [_what(statement)]
    if statement.sites:
        sites = ", ".join(dict.fromkeys(site.name for site in statement.sites))
        parts.append(f"(at {sites})" if "site" in statement.inherited else f"at {sites}")
    for axis, values in statement.attributes.items():
        is_plain = axis in KINDS and axis not in ("segment", "station", "clock", "ordinal", "dominant")
        value = spell(axis, values) if is_plain else f"{axis} {spell(axis, values)}"
        parts.append(f"({value})" if axis in statement.inherited else value)
    parts += [f"{'earlier ' * measure.prior}{measure.text}" for measure in statement.measures]
    parts += [role for role in _SHOWN_ROLES if role in statement.roles]
    return "; ".join(dict.fromkeys(parts)).replace("_", " ")


def _what(statement: Statement) -> str:
    if statement.polarity == NORMAL:
        return "normal in one respect" if statement.kinds else "normal"
    if not statement.findings:
        return "no listed finding" if statement.positive else "denial"
    name = statement.findings[-1].name if "described" in statement.roles else statement.findings[0].name
    name = "unlisted disease" if name.startswith(UNLISTED) else name
    return f"{name} [{RANKS[statement.rank]}]" if statement.polarity == "affirmed" else f"{statement.polarity} {name}"

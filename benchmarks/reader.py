"""The CPU that it takes to read and check one radiology report, and how that grows with its length.

    python benchmarks/reader.py
    python benchmarks/reader.py --profile    # where the time goes

The reports are the right ones of the regression batches. Each is brought to 1,500 characters with lines of the others
that claim no finding. The reader remembers no line and no exam from one report to the next.
The baseline parses the same HTML and counts its words.
"""

import argparse
import cProfile
import json
import pstats
import random
import re
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from lxml import etree

from overread.grading.rubric import Rubric, load_rubric
from overread.locales import LOCALES
from overread.tasks.base import Case, Row
from overread.tasks.radiology.exam import read_exam
from overread.text.reader import bundled_reader

CHECKOUT = Path(__file__).resolve().parent.parent
PAIRS = CHECKOUT / "tests" / "tasks" / "radiology" / "pairs"
LENGTH = 1_500
ROUNDS = 3

Answer = tuple[Case, str]


def rows_of(locale: str) -> list[Row]:
    lines = (line for path in sorted(PAIRS.glob("batch-*.jsonl")) for line in path.read_bytes().splitlines())
    return [row for row in map(json.loads, lines) if row["locale"] == locale]


def lengthened(report: str, lines: Sequence[str]) -> str:
    """Add lines to the findings, which end where the last heading starts."""
    body, heading, conclusion = report.rpartition("<br><b>")
    for line in lines:
        if len(body + heading + conclusion) + len(line) / 2 > LENGTH:
            break
        body += f"{line}<br>"
    return body + heading + conclusion


def claims_nothing(line: str, locale: str) -> bool:
    passages = bundled_reader(locale).read([line], "findings")
    return not any(one.contrast or any(statement.positive for statement in one.statements) for one in passages)


def answers_of(rubric: Rubric, locale: str, count: int) -> Iterator[Answer]:
    rows, chance = rows_of(locale), random.Random(0)
    lines = dict.fromkeys(line for row in rows for line in row["report"].split("<br>") if line and "<" not in line)
    normal = [line for line in lines if claims_nothing(line, locale)]
    for row in chance.sample(rows, min(count, len(rows))):
        yield rubric.task.case(row), lengthened(row["report"], chance.sample(normal, len(normal)))


def repeated(answer: Answer, times: int) -> Answer:
    """Each section several times over, against the same dictation."""
    case, report = answer
    return case, re.sub(r"(?<=</b><br>)[^<].*?(?=<b>|$)", lambda text: f"{text[0]}<br>" * times, report)


def grade(rubric: Rubric, answers: Sequence[Answer]) -> None:
    for case, report in answers:
        read_exam.cache_clear()
        if error := rubric.grade(case, report).error:
            raise SystemExit(f"{case.id}: {error}")


def count_words(answers: Sequence[Answer]) -> None:
    for _, report in answers:
        Counter(re.findall(r"\w+", etree.tostring(etree.HTML(report), method="text", encoding="unicode").lower()))


def least_cpu(*actions: Callable[[], None]) -> list[float]:
    """In turns, so that a busy machine slows each alike."""
    seconds: list[list[float]] = [[] for _ in actions]
    for _ in range(ROUNDS):
        for action, taken in zip(actions, seconds, strict=True):
            started = time.process_time()
            action()
            taken.append(time.process_time() - started)
    return [min(taken) for taken in seconds]


def characters(answers: Sequence[Answer]) -> float:
    return sum(len(report) for _, report in answers) / len(answers)


def show_cost(rubric: Rubric, answers: Sequence[Answer]) -> None:
    graded, baseline = least_cpu(partial(grade, rubric, answers), partial(count_words, answers))
    print(f"  {len(answers)} reports of {characters(answers):,.0f} characters: ", end="")
    print(f"{graded / len(answers) * 1000:.2f} ms each, {graded / baseline:.0f} times the baseline")
    sets = [[repeated(answer, times) for answer in answers[:30]] for times in (1, 2, 4, 8)]
    once, *longer = least_cpu(*(partial(grade, rubric, one) for one in sets))
    for one, seconds in zip(sets[1:], longer, strict=True):
        print(f"  {characters(one) / characters(sets[0]):.1f} times the length: {seconds / once:.1f} times the CPU")


def show_profile(rubric: Rubric, answers: Sequence[Answer]) -> None:
    profile = cProfile.Profile(time.process_time, builtins=False)  # A built-in's time goes to its caller.
    profile.runcall(grade, rubric, answers)
    by_module: dict[str, float] = {}
    for (file, _, _), (_, _, own, _, _) in vars(pstats.Stats(profile))["stats"].items():
        module = str(Path(file).relative_to(CHECKOUT)) if Path(file).is_relative_to(CHECKOUT) else "(libraries)"
        by_module[module] = by_module.get(module, 0) + own
    for module, seconds in sorted(by_module.items(), key=lambda item: -item[1])[:20]:
        print(f"  {seconds / sum(by_module.values()):6.1%}  {module}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--reports", type=int, default=200, metavar="N", help="in each language (default: %(default)s)")
    parser.add_argument("--profile", action="store_true", help="print each module's share of the time")
    args = parser.parse_args()
    rubric = load_rubric("radiology")
    for locale in LOCALES:
        bundled_reader(locale).memory = 0
        answers = list(answers_of(rubric, locale, args.reports))
        grade(rubric, answers[:1])  # Loads what is loaded once in a run.
        print(locale)
        (show_profile if args.profile else show_cost)(rubric, answers)


if __name__ == "__main__":
    main()

"""The points of each cue, and what their sum decides."""

from collections.abc import Iterable
from functools import cache

from overread.tasks.radiology.alignment.leads.escalations import ESCALATIONS
from overread.tasks.radiology.alignment.suspicion import Suspicion
from overread.tasks.radiology.exam import DATA

WEIGHTS = DATA / "weights.txt"
ANY = "any"
"""The heading of the points that count in every family."""
RULE = "rule: "
"""Starts the cue that names a rule, and the heading of the points that count for that rule alone."""
ALSO = "also: "
SURE, UNSURE = 7, -5
"""A suspicion with more points than the first is a conflict. With more than the second, a person should look."""
UNWEIGHED = ("only asked", "played down", "in a normal exam", "only one side")
"""Strict rules whose errors the batches have too few of to fit their points. Each has `UNWEIGHED_POINTS`."""
UNWEIGHED_POINTS = 20
STRICT = (
    *UNWEIGHED,
    "urgent",
    "sound device",
    "benign instead",
    "body cleared",
    "restored flow",
    "unknown name",
    "plainly changed",
    "unfounded denial",
    "trend of its own",
    "opposite word",
    "lapsed denial",
    "lapsed claim",
    "moved",
    "turned relation",
    "undictated thing",
    "turned course",
    "unbacked address",
    "not spared",
    "sized, with another address",
    "opens with all well",
    "undictated cure",
    "undictated recurrence",
    "against its sizes",
    "phrase affirmed",
    "body's phrase denied",
)
"""Rules that seldom err. Each is weighed for itself, though another has noticed the same."""
_FAMILIES = {
    **dict.fromkeys(("urgent", "unconcluded"), "summary"),
    **dict.fromkeys(("side", "level", "grade", "category"), "value"),
    **dict.fromkeys(("negation", "conclusion"), "denied"),
}


def family(suspicion: Suspicion) -> str:
    """Suspicions of one family weigh their cues alike."""
    if suspicion.rule in STRICT and suspicion.kind != "urgent":
        return "strict"
    if suspicion.rule in ESCALATIONS:
        return "escalated"
    return "affirmed" if suspicion.problem.startswith("affirms") else _FAMILIES.get(suspicion.kind, suspicion.kind)


@cache
def weights() -> dict[str, dict[str, int]]:
    """By family or rule, then by cue. A family's points include those that count everywhere."""
    found: dict[str, dict[str, int]] = {}
    points: dict[str, int] = {}
    for line in WEIGHTS.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            points = found[line.strip("[]")] = {}
        elif line and not line.startswith("#"):
            number, cue = line.split(maxsplit=1)
            points[cue] = int(number)
    shared = found.pop(ANY)
    for name, own in found.items():
        if not name.startswith(RULE):
            own.update({cue: number + own.get(cue, 0) for cue, number in shared.items()})
    return found


def points_of(suspicion: Suspicion, cues: Iterable[str]) -> dict[str, int]:
    if suspicion.rule in UNWEIGHED:
        return {RULE + suspicion.rule: UNWEIGHED_POINTS}
    cues, tables = set(cues), weights()
    wide = tables[family(suspicion)]
    found = {cue: wide[cue] for cue in sorted(cues & wide.keys())}
    for own in (tables.get(heading, {}) for heading in rule_headings(suspicion.rule, suspicion.cues)):
        for cue in sorted(cues & own.keys()):
            found[cue] = found.get(cue, 0) + own[cue]
    return found


def rule_headings(rule: str, cues: Iterable[str]) -> list[str]:
    """Those of each rule that noticed it."""
    return [RULE + rule, *sorted({RULE + cue.removeprefix(ALSO) for cue in cues if cue.startswith(ALSO)})]

"""The points of each cue, and what their sum decides."""

from collections.abc import Iterable
from functools import cache

from overread.tasks.radiology.alignment.leads.escalations import ESCALATIONS
from overread.tasks.radiology.alignment.suspicion import Suspicion
from overread.tasks.radiology.exam import DATA

WEIGHTS = DATA / "weights.txt"
ANY = "any"
"""The heading of the points that count in every family."""
SURE, UNSURE = 7, -5
"""A suspicion with more points than the first is a conflict. With more than the second, a person should look."""
STRICT = (
    "urgent",
    "only asked",
    "played down",
    "sound device",
    "benign instead",
    "body cleared",
    "restored flow",
    "unknown name",
    "in a normal exam",
    "plainly changed",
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
    """By family, then by cue."""
    found: dict[str, dict[str, int]] = {}
    points: dict[str, int] = {}
    for line in WEIGHTS.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            points = found[line.strip("[]")] = {}
        elif line and not line.startswith("#"):
            number, cue = line.split(maxsplit=1)
            points[cue] = int(number)
    shared = found.pop(ANY)
    return {name: {cue: shared.get(cue, 0) + own.get(cue, 0) for cue in shared | own} for name, own in found.items()}


def points_of(suspicion: Suspicion, cues: Iterable[str]) -> dict[str, int]:
    table = weights()[family(suspicion)]
    return {cue: table[cue] for cue in cues if cue in table}

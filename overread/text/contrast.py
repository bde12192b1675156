"""Whether a phrase speaks of contrast as given."""

from overread.text.negation import NEGATED
from overread.text.segments import Segment

_OF_SOUND = ("through_transmission", "enhanced_myometrial_vascularity")
_EXCUSES = frozenset(("advice", "caveat"))


def speaks_of_contrast(segment: Segment, marks: list[str], section: str) -> bool:
    """To deny an enhancement, or an uptake, claims contrast too."""
    roles = segment.roles
    if "contrast" not in roles and not any("enhancement" in senses[0].kinds for _, senses in segment.findings):
        return False
    if 0 <= segment.past <= segment.start + 2 or not roles.isdisjoint(_EXCUSES):
        return False
    if any(senses[0].name in _OF_SOUND for _, senses in segment.findings):
        return False  # "Posterior acoustic enhancement"
    if "phase" in roles:
        return True
    if "no contrast" in roles:
        return False
    is_withheld = NEGATED in marks[segment.start : segment.end] and (section != "findings" or "uptake" not in roles)
    return bool(segment.findings or segment.normals) or not is_withheld


def is_proposed(segment: Segment, sentence: list[Segment]) -> bool:
    """It is the contrast of another exam, in a sentence that gives advice: "MRI with gadolinium would show more"."""
    is_advice = any(not other.roles.isdisjoint(("advice", "modal")) for other in sentence)
    beside = (other for other in sentence if other is segment or other.end == segment.start - 1)
    return is_advice and not (segment.findings or segment.normals) and any("technique" in one.roles for one in beside)

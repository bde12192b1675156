"""What an earlier size and a present one say of a finding's course."""

from collections.abc import Sequence

from overread.text.composing import STABLE, TRENDS
from overread.text.lexicon import SIGN
from overread.text.numerals import Measure
from overread.text.statements import Statement
from overread.text.vocabulary import Values

_WITHIN_ERROR, _LEAST_LENGTH, _SURE_LENGTH = 0.09, 1, 3
"""A change of a share this small may be none; and so may one of a millimetre, but not one of more than three."""
_SHRUNKEN = frozenset(("atrophy", "stenosis", "height_loss", "thinning", "degeneration", "displacement"))
_BENT = frozenset(("deformity", "displacement", "fracture", "stenosis", "height_loss"))
_SWOLLEN = frozenset(("lesion", "enlargement", "dilatation", "thickening", "cavitation", "opacity", "fluid"))


def trend_of(measures: list[Measure], sized: Sequence[Statement] = ()) -> Values:
    """What one earlier size and one present size of its kind say. A kidney or a gap that shrinks may be worse."""
    before = [measure for measure in measures if measure.prior]
    now = [m for m in measures if not m.prior and len(before) == 1 and m.kind == before[0].kind]
    if len(now) != 1:
        return frozenset()
    old, new = max(before[0].values), max(now[0].values)
    if new == old:
        return STABLE
    error = old * _WITHIN_ERROR
    if now[0].kind == "length":
        error = min(max(error, _LEAST_LENGTH if old >= 5 * _LEAST_LENGTH else 0), _SURE_LENGTH)
    is_open = new < old and bool(sized) and not any(map(_is_better_smaller, sized))
    if now[0].kind in ("angle", "share") and sized and all(one.kinds.isdisjoint(_BENT) for one in sized):
        return TRENDS[0] | TRENDS[1]  # A hip's alpha angle, or an ejection fraction, is the better for growing.
    return TRENDS[new < old] | TRENDS[new < old and not is_open] | (STABLE if abs(new - old) <= error else frozenset())


def _is_better_smaller(statement: Statement) -> bool:
    is_shrunken = not statement.kinds.isdisjoint(_SHRUNKEN)
    return not is_shrunken and (statement.rank > SIGN or not statement.kinds.isdisjoint(_SWOLLEN))

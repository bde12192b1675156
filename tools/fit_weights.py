"""Fit the points of each cue to the labelled batches, and write weights.txt. See docs/weights.md.

python tools/fit_weights.py
"""

import argparse
import gc
from collections.abc import Callable, Sequence
from multiprocessing import Pool
from pathlib import Path
from typing import Any

import numpy as np
from corpus import Noticed, Sample, bundled_batches, samples_of
from scipy import optimize, sparse

from overread.tasks.radiology.alignment.weighing.weights import ANY, RULE, STRICT, WEIGHTS, rule_headings

Array = Any
PREFACE = "# The points of each cue, written by tools/fit_weights.py. Ten points multiply the odds of an error by e.\n"
POINTS = 10
# Where a rule starts from, before the batches are heard.
WEAK = (
    "unsure",
    "perhaps",
    "other",
    "added",
    "unnamed",
    "differs",
    "pooled",
    "stray",
    "named",
    "sited",
)
WEAK_PRIOR, USUAL_PRIOR, STRICT_PRIOR = -4.0, 1.0, 3.5
WORTH = {"faithful": 3.5, "probe": 2.0, "error": 1.0, "subtle": 0.5, "mutation": 0.35}
HARD_KINDS = {"conclusion_contradiction": 3.0, "negation_flip": 2.0, "wrong_site": 1.5}
"""A miss of these costs more, since each kind has a floor of its own and these are nearest to it."""
CREDIT = 0.2
"""How far each strong rule that an error sets off is taken to be right, though another would have caught it."""
MISLABELLED = 0.01
LASSO, RIDGE, RULE_SCALE, SHARED_SCALE = 2.5, 10.0, 4.0, 0.5
FEWEST_SEEN, LEAST_WEIGHT = 25, 0.05


def prior(rule: str) -> float:
    return STRICT_PRIOR if rule in STRICT else WEAK_PRIOR if rule.startswith(WEAK) else USUAL_PRIOR


class Problem:
    """No suspicion of a right report should fail it, and one that a wrong report adds should."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        self.rows: dict[Noticed, int] = {}
        self._false: list[tuple[int, float]] = []
        self._bags: list[tuple[list[int], float]] = []
        case, known = None, set[object]()
        for sample in samples:
            if sample.case != case:
                case, known = sample.case, set()
            new = [one for one in sample.noticed if (one.rule, one.words) not in known]
            rows = [self.rows.setdefault(one, len(self.rows)) for one in new]
            if sample.label in ("faithful", "probe"):
                known.update((one.rule, one.words) for one in new)
                self._false += [(row, WORTH[sample.label]) for row in rows]
            elif rows:
                self._bags.append((rows, WORTH[sample.label] * HARD_KINDS.get(sample.kind, 1)))
        self.is_weak = np.array([one.rule.startswith(WEAK) for one in self.rows])

    def loss(self) -> Callable[[Array], tuple[float, Array]]:
        """From the log odds of each row to the loss and its gradient."""
        against = np.bincount([row for row, _ in self._false], [worth for _, worth in self._false], len(self.rows))
        cells = [(bag, row) for bag, (rows, _) in enumerate(self._bags) for row in rows]
        bags = sparse.csr_matrix((np.ones(len(cells)), tuple(np.transpose(cells))), (len(self._bags), len(self.rows)))
        worth = np.array([worth for _, worth in self._bags])
        credit = CREDIT * ~self.is_weak * (bags.T @ (worth / np.maximum(bags @ (1.0 - self.is_weak), 1)))

        def measure(odds: Array) -> tuple[float, Array]:
            surprise = np.logaddexp(0, odds)
            chance, missed = -np.expm1(-surprise), (1 - MISLABELLED) * np.exp(-(bags @ surprise))
            loss = against @ surprise + credit @ (surprise - odds) - worth @ np.log(1 - missed)
            pull = bags.T @ (worth * missed / (1 - missed))
            return loss, (against - pull) * chance - credit * (1 - chance)

        return measure


def design(rows: Sequence[Noticed]) -> tuple[Array, list[tuple[str, str]], Array]:
    """A column for each cue, and one for it in each family and under each rule. A larger scale is a lighter penalty."""
    columns: dict[tuple[str, str], int] = {}
    found = [
        [
            columns.setdefault((heading, cue), len(columns))
            for heading in (ANY, one.family, *rule_headings(one.rule, one.cues))
            for cue in one.cues
        ]
        for one in rows
    ]
    names, indexes = list(columns), np.concatenate(found)
    scales = np.array([(RULE_SCALE if c.startswith(RULE) else 1) * (SHARED_SCALE if h == ANY else 1) for h, c in names])
    scales *= np.bincount(indexes) >= np.array([1 if cue.startswith(RULE) else FEWEST_SEEN for _, cue in names])
    matrix = sparse.csr_matrix((scales[indexes], indexes, np.cumsum([0, *map(len, found)])))
    matrix.eliminate_zeros()
    return matrix, names, scales


def fit(samples: Sequence[Sample]) -> dict[str, dict[str, int]]:
    problem = Problem(samples)
    (matrix, names, scales), measure = design(list(problem.rows)), problem.loss()
    priors = np.array([prior(one.rule) for one in problem.rows])

    def penalised(weights: Array) -> tuple[float, Array]:
        loss, gradient = measure(matrix @ weights + priors)
        size = np.hypot(weights, 0.02)  # An absolute value without its corner
        penalty = RIDGE * weights @ weights / 2 + LASSO * size.sum()
        return loss + penalty, matrix.T @ gradient + RIDGE * weights + LASSO * weights / size

    best = optimize.minimize(penalised, np.zeros(len(names)), jac=True, method="L-BFGS-B", options={"maxiter": 200}).x
    found: dict[str, dict[str, int]] = {heading: {} for heading, _ in names}
    for (heading, cue), weight in zip(names, best * scales * (np.abs(best) >= LEAST_WEIGHT), strict=True):
        if heading == ANY and cue.startswith(RULE):
            weight += prior(cue.removeprefix(RULE))
        if points := round(weight * POINTS):
            found[heading][cue] = points
    return found


def write(weights: dict[str, dict[str, int]], path: Path) -> None:
    blocks = (
        f"\n[{heading}]\n" + "".join(f"{points:+} {cue}\n" for cue, points in sorted(cues.items()))
        for heading, cues in sorted(weights.items())
        if cues or not heading.startswith(RULE)
    )
    path.write_text(PREFACE + "".join(blocks), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("batches", nargs="*", type=Path, help="files of labelled cases (default: the tests' own)")
    parser.add_argument("--out", type=Path, default=WEIGHTS, metavar="FILE")
    args = parser.parse_args()
    gc.set_threshold(100_000)
    with Pool() as pool:
        batches = pool.map(samples_of, args.batches or bundled_batches(), chunksize=1)
    weights = fit([sample for batch in batches for sample in batch])
    write(weights, args.out)
    print(f"{sum(map(len, weights.values())):,} weights from {sum(map(len, batches)):,} reports in {args.out}")


if __name__ == "__main__":
    main()

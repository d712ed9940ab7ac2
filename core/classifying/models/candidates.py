"""Ways to rule out most training rows as a point's neighbours, without ever ruling out a true one."""

from itertools import chain
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...clustering.distances import TIE
from ...matrix import Floats, Indices
from ...running.blocks import over_rows
from .model import Training

Singles = NDArray[np.float32]
CandidateSearch: TypeAlias = "ProductSearch | KDTreeSearch"

_MOST_COLUMNS_FOR_TREE, _FEWEST_ROWS_FOR_TREE = 8, 10_000
_GROUP = 32
"""Training rows are ruled out in groups of this many, by the nearest of them."""
_BOUNDS_PER_BLOCK = 1 << 23
_BOUNDS_PER_PRODUCT = 1 << 17


def search_for(training: Training, count: int) -> CandidateSearch:
    is_narrow = training.values.shape[1] <= _MOST_COLUMNS_FOR_TREE
    kind = KDTreeSearch if is_narrow and len(training.rows) >= _FEWEST_ROWS_FOR_TREE else ProductSearch
    return kind(training, count)


class KDTreeSearch:
    """A k-d tree, which in few dimensions visits few rows."""

    def __init__(self, training: Training, count: int) -> None:
        from scipy.spatial import KDTree

        self.tree: Any = KDTree(training.values[training.rows], leafsize=32, balanced_tree=False)
        self.count = count
        self.points_at_once = 1024

    def candidates(self, points: Floats) -> tuple[Indices, Indices]:
        """Pairs of a point and a training row, among which are all of each point's neighbours."""
        distances, others = self.tree.query(points, self.count + 1)
        reach = distances[:, -2] * (1 + TIE)
        clear, tied = np.flatnonzero(distances[:, -1] > reach), np.flatnonzero(distances[:, -1] <= reach)
        within = self.tree.query_ball_point(points[tied], reach[tied], return_sorted=False)
        lengths = np.fromiter(map(len, within), np.intp)
        return (
            np.concatenate([clear.repeat(self.count), tied.repeat(lengths)]),
            np.concatenate([others[clear, :-1].ravel(), np.fromiter(chain(*within), np.intp)]),
        )


class ProductSearch:
    """Lower bounds on squared distances, from one single-precision product."""

    def __init__(self, training: Training, count: int) -> None:
        values, rows = training.values, training.rows
        self.count, self.size, width = count, len(rows), values.shape[1]
        self.points_at_once = max(32, min(256, _BOUNDS_PER_BLOCK // len(rows)))
        # Near the data and at its scale, so that neither an offset nor a unit costs precision.
        spread = values[rows[:: 1 + len(rows) // 32]]
        self.origin = spread.mean(axis=0)
        self.scale = 1 / max(float(np.abs(spread - self.origin).max()), 1e-150)
        self.slack = (16 + 2 * width**0.5) * float(np.finfo(np.float32).eps)
        self.group = max(1, min(_GROUP, len(rows) // (16 * count)))
        self.terms = np.empty((self.group * -(-len(rows) // self.group), width + 1), np.float32)
        self.terms[len(rows) :] = 0

        def convert(part: slice) -> None:
            terms = self.terms[: len(rows)][part]
            terms[:, -1] = (1 - self.slack) * self._place(values[rows[part]], terms[:, :-1])

        over_rows(convert, (len(rows), width))

    def candidates(self, points: Floats) -> tuple[Indices, Indices]:
        with np.errstate(all="ignore"):
            own = np.ones((len(points), self.terms.shape[1]), np.float32)
            norms = self._place(points.copy(), own[:, :-1]).astype(float)
            own[:, :-1] *= -2
            bounds, lowest = self._bounds(own)
            last = np.partition(lowest.T, self.count - 1, axis=1)[:, self.count - 1]
            # A row within distance d of x has ‖y‖² ≤ 2‖x‖² + 2d², which limits the rounding in its bound.
            limit = last + self.slack * (8 * norms + 6 * np.abs(last + norms)) + 1e-30
            # Written so that an overflow, which gives NaN, rules nothing out.
            limit = np.where(np.isfinite(limit), limit, np.nan)
            groups, tested = np.nonzero(~(lowest > limit))
            pairs, members = np.nonzero(~(bounds[groups, :, tested] > limit[tested, None]))
        tested, others = tested[pairs], groups[pairs] * self.group + members
        return tested[others < self.size], others[others < self.size]

    def _bounds(self, own: Singles) -> tuple[Singles, Singles]:
        """groups × members × points, each short by the point's ‖x‖²; and the lowest in each group."""
        groups = len(self.terms) // self.group
        bounds = np.empty((groups, self.group, len(own)), np.float32)
        lowest = np.empty((groups, len(own)), np.float32)
        flat = bounds.reshape(len(self.terms), len(own))
        step = 1 + _BOUNDS_PER_PRODUCT // (self.group * max(1, len(own)))
        for first in range(0, groups, step):
            rows = slice(first * self.group, (first + step) * self.group)
            np.matmul(self.terms[rows], own.T, out=flat[rows])
            flat[max(self.size, rows.start) : rows.stop] = np.inf
            bounds[first : first + step].min(axis=1, out=lowest[first : first + step])
        return bounds, lowest

    def _place(self, points: Floats, out: Singles) -> Singles:
        """Writes `points`, which it spoils, in the units of `terms`, and gives their squared norms."""
        points -= self.origin
        np.multiply(points, self.scale, out=out, casting="same_kind")
        return np.einsum("ij,ij->i", out, out)

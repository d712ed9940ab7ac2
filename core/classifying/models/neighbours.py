"""k-nearest neighbours. Single precision only rules rows out; those that may be near are measured exactly."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...clustering.distances import TIE
from ...errors import InputError
from ...matrix import Floats, Indices, Texts
from ...preparing.blocks import CELLS_PER_BLOCK, over_rows
from ...running.progress import Progress
from ...running.threads import run_tasks
from ...text import counted
from ..options import ClassifyOptions
from ..result import DroppedColumn
from .model import Training, Verdicts

Singles = NDArray[np.float32]

_GROUP = 32
"""Training rows are ruled out in groups of this many, by the nearest of them."""
_MOST_TESTED_AT_ONCE = 256
_BOUNDS_PER_BLOCK = 1 << 23
_BOUNDS_PER_PRODUCT = 1 << 17


def fit_knn(training: Training, options: ClassifyOptions, progress: Progress) -> "Neighbours":
    if options.neighbours > len(training.rows):
        raise InputError(
            f"{options.neighbours:,} neighbours cannot be found among "
            f"{counted(len(training.rows), 'training row')}; lower --neighbours."
        )
    return Neighbours(training, options.neighbours)


@dataclass(frozen=True, eq=False)
class Neighbours:
    """As in R's `knn`, rows as near as the last neighbour vote too, so the order of rows does not matter."""

    training: Training
    count: int
    dropped: tuple[DroppedColumn, ...] = ()
    notes: Texts = ()

    def predict(self, values: Floats, rows: Indices, progress: Progress) -> Verdicts:
        screen = _Screen(self.training, self.count)
        height = max(8, min(_MOST_TESTED_AT_ONCE, _BOUNDS_PER_BLOCK // len(self.training.rows)))
        blocks = np.array_split(rows, 2 * -(-len(rows) // (2 * height)))
        parts = run_tasks(lambda block: self._vote(values[block], screen), blocks, progress)
        return Verdicts(*map(np.concatenate, zip(*parts, strict=True)))

    def _vote(self, points: Floats, screen: "_Screen") -> tuple[Indices, Floats, NDArray[np.bool_]]:
        tested, others = screen.candidates(points)
        distances = self._squared_distances(points, tested, others)
        order = np.lexsort((others, distances, tested))
        tested, others, distances = tested[order], others[order], distances[order]
        last = distances[np.searchsorted(tested, np.arange(len(points))) + self.count - 1]
        voting = distances <= last[tested] * (1 + TIE)
        tested, choices = tested[voting], self.training.truth[others[voting]]
        classes = len(self.training.classes)
        votes = np.bincount(tested * classes + choices, minlength=len(points) * classes).reshape(-1, classes)
        leading = votes == votes.max(axis=1, keepdims=True)
        winners = leading[tested, choices]
        nearest = choices[winners][np.searchsorted(tested[winners], np.arange(len(points)))]
        return nearest, votes / votes.sum(axis=1, keepdims=True), leading.sum(axis=1) > 1

    def _squared_distances(self, points: Floats, tested: Indices, others: Indices) -> Floats:
        distances = np.empty(len(tested))
        size = 1 + CELLS_PER_BLOCK // (2 * points.shape[1])
        for first in range(0, len(tested), size):
            part = slice(first, first + size)
            differences = self.training.values[self.training.rows[others[part]]]
            differences -= points[tested[part]]
            distances[part] = np.einsum("ij,ij->i", differences, differences)
        return distances


class _Screen:
    """Lower bounds on squared distances, from one single-precision product."""

    def __init__(self, training: Training, count: int) -> None:
        values, rows = training.values, training.rows
        self.count, self.size, width = count, len(rows), values.shape[1]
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
        """Pairs of a point and a training row, among which are all of each point's neighbours."""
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
        """Writes `points`, which it spoils, in the screen's units, and gives their squared norms."""
        points -= self.origin
        np.multiply(points, self.scale, out=out, casting="same_kind")
        return np.einsum("ij,ij->i", out, out)

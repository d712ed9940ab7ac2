"""Principal components: centred, not scaled."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..matrix import Floats
from ..running.progress import Progress, part_of, silent
from .blocks import means, over_rows

_TASK = "Finding principal components"
_WIDEST_PER_THREAD = 1200
_NO_VARIANCE = 1e-13
"""Below this share of the first component's variance, a component is rounding error."""


@dataclass(frozen=True, eq=False)
class Components:
    centre: Floats
    axes: Floats
    """components × columns, unit rows whose largest loading is positive. Zero where no variance is left."""
    variances: Floats
    total_variance: float

    @property
    def explained(self) -> Floats:
        """Each component's share of the total variance."""
        return self.variances / (self.total_variance or 1.0)

    def apply(self, rows: Floats, progress: Progress = silent) -> Floats:
        """The scores of any rows over the same columns: rows × components."""
        scores = np.empty((len(rows), len(self.axes)))
        over_rows(
            lambda block: np.matmul(rows[block] - self.centre, self.axes.T, out=scores[block]),
            *rows.shape,
            progress,
        )
        return scores


def fit_components(values: Floats, count: int, progress: Progress = silent) -> Components:
    """The first `count` components of rows without gaps; always `count`, however small the matrix."""
    rows, columns = values.shape
    centre = means(values, 0)
    scatter = _scatter(values, centre, part_of(progress, _TASK, 0, 0.9))
    squares, vectors = np.linalg.eigh(scatter)
    squares, vectors = squares[::-1][:count], vectors.T[::-1][:count]
    found = np.count_nonzero(squares > _NO_VARIANCE * squares[0])
    axes, variances = np.zeros((count, columns)), np.zeros(count)
    if columns > rows:
        axes[:found] = (vectors[:found] / np.sqrt(squares[:found, None])) @ (values - centre)
    else:
        axes[:found] = vectors[:found]
    axes *= np.sign(np.take_along_axis(axes, np.abs(axes).round(10).argmax(axis=1)[:, None], 1))
    variances[:found] = squares[:found] / max(1, rows - 1)
    return Components(centre, axes, variances, float(np.trace(scatter)) / max(1, rows - 1))


def cross_products(
    block_of: Callable[[slice], Floats], length: int, width: int, progress: Progress
) -> Floats:
    """Bᵀ·B for a B of `length` × `width`, which `block_of` gives some rows at a time."""

    def product(part: slice) -> Floats:
        block = block_of(part)
        return block.T @ block

    if width <= _WIDEST_PER_THREAD:
        parts = over_rows(product, length, width, progress, fewest=2 * width)
        return sum(parts[1:], parts[0])
    # Each thread would need a large sum of its own, so BLAS shares out the work instead.
    total = np.zeros((width, width))
    for top in range(0, length, _WIDEST_PER_THREAD):
        progress(_TASK, top / length)
        total += product(slice(top, top + _WIDEST_PER_THREAD))
    return total


def _scatter(values: Floats, centre: Floats, progress: Progress) -> Floats:
    """The centred cross-products of the columns or, if there are fewer of them, of the rows."""
    rows, columns = values.shape
    if columns > rows:
        return cross_products(lambda part: (values[:, part] - centre[part]).T, columns, rows, progress)
    return cross_products(lambda part: values[part] - centre, rows, columns, progress)

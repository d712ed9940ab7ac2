"""Principal components: centred, not scaled."""

from dataclasses import dataclass

import numpy as np

from ..matrix import Floats
from ..running.progress import Progress, part_of, silent
from .blocks import means, over_rows

_TASK = "Finding principal components"
_CELLS_PER_PRODUCT = 1 << 19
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


def _scatter(values: Floats, centre: Floats, progress: Progress) -> Floats:
    """The centred cross-products of the columns or, if there are fewer of them, of the rows."""
    wide = values.shape[1] > len(values)

    def product(part: slice) -> Floats:
        block = (values[:, part] - centre[part]).T if wide else values[part] - centre
        return block.T @ block

    side = min(values.shape)
    parts = over_rows(product, max(values.shape), side, progress, max(_CELLS_PER_PRODUCT, 4 * side * side))
    return sum(parts[1:], parts[0])

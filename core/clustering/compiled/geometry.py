"""The points as the kernels take them: by their coordinates, or by their inner products with each other."""

from typing import NamedTuple

import numpy as np

from ...matrix import Floats
from ...running.progress import Progress
from ..distances import CANCELLED
from ..space import Space

_MOST_ROWS_PER_COLUMN = 24
_MOST_SPARE_CELLS = 1 << 23
_GRAM_ROUNDING = 1e-12


class Geometry(NamedTuple):
    """A centroid is a multiple of a sum of `rows` in either form, so the kernels differ only in measuring."""

    rows: Floats
    """The points about the origin of their space, or their Gram matrix."""
    norms: Floats
    """The squared norm of each point."""
    is_gram: bool
    noise: float
    """A squared distance from the Gram matrix that is below this is 0."""


def geometry_of(space: Space, runs: int, progress: Progress) -> Geometry:
    """The form that is quicker for so many runs."""
    points, origin = space.points, space.origin
    if _gram_pays(*points.shape, runs):
        gram = space.gram(progress)
        norms = gram.diagonal().copy()
        if _tells_rows_apart(gram, norms, space):
            return Geometry(_read_only(gram), norms, True, _GRAM_ROUNDING * norms.max())
    points = points - origin if origin.any() else points
    return Geometry(_read_only(points), np.einsum("ij,ij->i", points, points), False, 0.0)


def _gram_pays(rows: int, columns: int, runs: int) -> bool:
    """With it, measuring a row costs 1 and moving it `rows`; without, each costs `columns`."""
    fits = rows * rows <= max(_MOST_SPARE_CELLS, rows * columns)
    return fits and rows <= _MOST_ROWS_PER_COLUMN * columns and rows <= 1000 * (runs - 1)


def _tells_rows_apart(gram: Floats, norms: Floats, space: Space) -> bool:
    """Whether no two different rows are so near, beside their norms, that rounding would blur them."""
    blurred = (gram > (1 - CANCELLED) / 2 * norms[:, None] + (norms / 2 - 1e-9 * norms.max())).sum(axis=1) > 1
    if not blurred.any():
        return True
    distinct = space.distinct_rows
    return len(distinct) < len(norms) and _tells_rows_apart(
        gram[np.ix_(distinct, distinct)], norms[distinct], space
    )


def _read_only(rows: Floats) -> Floats:
    """numba would compile twice, were some inputs writable and others not."""
    view = rows.view()
    view.flags.writeable = False
    return view

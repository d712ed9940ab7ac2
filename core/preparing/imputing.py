"""Filling gaps from the nearest rows, after Troyanskaya et al. 2001 (Bioinformatics 17:520)."""

from dataclasses import dataclass

import numpy as np

from ..matrix import Floats, Indices
from ..running.progress import Progress
from ..running.r_random import RStream
from .blocks import over_rows

NEIGHBOURS = 10
MOST_DONORS = 5000

_SHORTLIST = 32
"""So many of the nearest donors nearly always include enough that have the value."""
_CELLS_PER_BLOCK = 1 << 20


@dataclass(frozen=True, eq=False)
class Donors:
    rows: Floats
    """With their own gaps."""
    column_means: Floats

    def fill(self, values: Floats, receivers: Indices, progress: Progress) -> Floats:
        """A copy of `values` in which the rows at `receivers` have no gaps."""
        filled = values.copy()
        present = ~np.isnan(self.rows)
        centred = np.where(present, self.rows - self.column_means, 0.0)
        terms = np.hstack([present, centred * centred, -2 * centred])
        weights = present.astype(np.float32)

        def fill_block(part: slice) -> None:
            block = values[receivers[part]]
            gaps = np.isnan(block)
            own = np.where(gaps, 0.0, block - self.column_means)
            distances = np.hstack([own * own, ~gaps, own]) @ terms.T
            shared = (~gaps).astype(np.float32) @ weights.T
            distances /= shared
            distances[shared == 0] = np.inf
            rows, columns = np.nonzero(gaps)
            block[rows, columns] = self._estimates(distances, rows, columns, _SHORTLIST)
            filled[receivers[part]] = block

        over_rows(fill_block, (len(receivers), max(self.rows.shape)), progress, cells=_CELLS_PER_BLOCK)
        return filled

    def _estimates(self, distances: Floats, rows: Indices, columns: Indices, length: int) -> Floats:
        length = min(length, len(self.rows))
        nearest = np.argpartition(distances, length - 1, axis=1)[:, :length]
        near = np.take_along_axis(distances, nearest, 1)
        order = np.lexsort((nearest, near))
        nearest, near = np.take_along_axis(nearest, order, 1), np.take_along_axis(near, order, 1)
        offered = self.rows[nearest[rows], columns[:, None]]
        taken = ~np.isnan(offered) & np.isfinite(near)[rows]
        taken &= taken.cumsum(axis=1) <= NEIGHBOURS
        counts = taken.sum(axis=1)
        estimates = np.where(
            counts > 0, offered.sum(axis=1, where=taken) / counts, self.column_means[columns]
        )
        short = np.flatnonzero(counts < NEIGHBOURS)
        if len(short) and length < len(self.rows):
            again, places = np.unique(rows[short], return_inverse=True)
            estimates[short] = self._estimates(distances[again], places, columns[short], 4 * length)
        return estimates


def choose_donors(values: Floats, column_means: Floats, seed: int) -> Donors:
    if len(values) > MOST_DONORS:
        values = values[np.sort(RStream(seed).sample(len(values), MOST_DONORS))]
    return Donors(values, column_means)

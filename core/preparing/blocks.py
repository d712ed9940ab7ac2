"""Passes over a matrix in blocks that fit the cache, on our threads. Statistics pass over gaps."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from ..matrix import Floats
from ..running.progress import Progress, silent
from ..running.threads import run_tasks

Result = TypeVar("Result")

CELLS_PER_BLOCK = 1 << 17
ROUNDING = 64 * float(np.finfo(float).eps)
"""Values within this share of each other differ only by rounding."""


def over_rows(
    work: Callable[[slice], Result],
    count: int,
    width: int,
    progress: Progress = silent,
    *,
    cells: int = CELLS_PER_BLOCK,
    fewest: int = 16,
) -> list[Result]:
    """`work` for each block of `count` rows. Dividing by zero gives NaN or infinity quietly."""
    height = max(fewest, cells // max(1, width))
    with np.errstate(all="ignore"):
        if count <= height:
            return [work(slice(0, count))]
        return run_tasks(work, [slice(top, top + height) for top in range(0, count, height)], progress)


def reduced(
    values: Floats, axis: int, measure: Callable[[Floats], Any], join: np.ufunc, progress: Progress = silent
) -> np.ndarray:
    """`measure` reduces a block along `axis`; `join` combines the blocks' results for the same columns."""
    parts = over_rows(lambda rows: measure(values[rows]), *values.shape, progress)
    return np.concatenate(parts, axis=-1) if axis == 1 else join.reduce(parts)


def peaks(values: Floats, axis: int, progress: Progress = silent) -> Floats:
    return reduced(values, axis, lambda block: np.fmax.reduce(block, axis), np.fmax, progress)


def totals(values: Floats, axis: int, progress: Progress = silent) -> Floats:
    return reduced(values, axis, lambda block: _sums(block, axis)[1], np.add, progress)


def norms(values: Floats, axis: int, progress: Progress = silent) -> Floats:
    return np.sqrt(reduced(values, axis, lambda block: _sums(block, axis, True)[2], np.add, progress))


def means(values: Floats, axis: int, progress: Progress = silent) -> Floats:
    count, total = reduced(values, axis, lambda block: _sums(block, axis), np.add, progress)
    return total / np.where(count > 0, count, np.nan)


@dataclass(frozen=True, eq=False)
class Moments:
    mean: Floats
    sd: Floats
    """The sample standard deviation: exactly 0 for a constant or a single value, NaN for none."""


def moments(values: Floats, axis: int, progress: Progress = silent) -> Moments:
    # Measured from one of their own values, the squares lose no digits to an offset, in a single pass.
    origin = _first_present(values, axis)

    def measure(rows: slice) -> Floats:
        return _sums(values[rows] - (origin[rows, None] if axis == 1 else origin), axis, True)

    parts = over_rows(measure, *values.shape, progress)
    count, total, squares = np.concatenate(parts, axis=1) if axis == 1 else sum(parts[1:], parts[0])
    with np.errstate(all="ignore"):
        mean = origin + total / count
        sd = np.sqrt(np.maximum(squares - total * total / count, 0) / np.maximum(count - 1, 1))
    sd[sd <= ROUNDING * np.abs(mean)] = 0
    return Moments(mean, sd)


def is_complete(values: Floats) -> bool:
    """Whether every value is finite, and small enough to square. One pass, with no copy."""
    flat = values.ravel(order="K")
    with np.errstate(all="ignore"):
        return bool(flat @ flat < 1e300)


def _sums(block: Floats, axis: int, squared: bool = False) -> Floats:
    """The count of the values present, their sum and, if asked for, the sum of their squares."""
    kept = "ij->i" if axis == 1 else "ij->j"
    total = np.einsum(kept, block)
    count = np.full(len(total), block.shape[axis], dtype=float)
    if np.isnan(total).any():
        gaps = np.isnan(block)
        block = np.where(gaps, 0.0, block)
        total = np.einsum(kept, block)
        count -= gaps.sum(axis)
    return np.array([count, total, np.einsum(f"ij,{kept}", block, block)] if squared else [count, total])


def _first_present(values: Floats, axis: int) -> Floats:
    lines = values if axis == 1 else values.T
    first = lines[:, 0].copy()
    late = np.flatnonzero(np.isnan(first))
    first[late] = lines[late, np.isnan(lines[late]).argmin(axis=1)]
    return first

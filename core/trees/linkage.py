"""Merging the nearest two groups until one is left.

Merges are made in order of height, and of tied pairs the one with the earliest rows goes first, which gives
R's tree even where distances tie; a nearest-neighbour chain would not. A group's stale nearest neighbour is
kept as a lower bound, and renewed only when it comes up (Müllner 2011, arXiv:1109.2378).
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from ..matrix import Floats, Indices
from ..running.progress import Progress
from .options import LINKAGES
from .pairs import Triangle

AVERAGE, SINGLE, COMPLETE = map(LINKAGES.index, ("average", "single", "complete"))
_MERGES_PER_REPORT = 64

Join: TypeAlias = Callable[[int, Floats, Indices, Indices, Floats, int, int], None]
"""(linkage, distances, offsets, rows, sizes, a, b): gives group a the distances of its union with b.
The groups still standing are listed by their first rows, ascending; a < b are places in that list."""


def agglomerate(distances: Triangle, linkage: str, join: Join, progress: Progress) -> tuple[Indices, Floats]:
    """The merges and their heights. It uses up `distances`, which for Ward's linkage are squared."""
    later, n = distances.later, len(distances.offsets)
    nearest = [int(each.argmin()) for each in later[:-1]]
    bounds = np.array([*(each[place] for each, place in zip(later, nearest, strict=False)), np.inf])
    offsets, rows, sizes = distances.offsets.copy(), np.arange(n), np.ones(n)
    gone = np.zeros(n)
    """Infinite for a row that no longer stands for a group."""
    nodes = list(range(n))
    merges, heights = np.empty((n - 1, 2), dtype=np.int64), np.empty(n - 1)
    for merge in range(n - 1):
        if merge % _MERGES_PER_REPORT == 0:
            progress("Building the tree", 1 - (1 - merge / n) ** 2)
        while True:
            first = int(bounds.argmin())
            second = first + 1 + nearest[first]
            if not gone[second] and later[first][nearest[first]] == bounds[first]:
                break
            candidates = later[first] + gone[first + 1 :]
            nearest[first] = int(candidates.argmin())
            bounds[first] = candidates[nearest[first]]
        merges[merge], heights[merge] = sorted((nodes[first], nodes[second])), bounds[first]
        nodes[first] = n + merge
        bounds[second] = gone[second] = np.inf

        a, b = rows.searchsorted((first, second)).tolist()
        join(LINKAGES.index(linkage), distances.values, offsets, rows, sizes, a, b)
        sizes[a] += sizes[b]
        offsets, rows, sizes = _without(offsets, b), _without(rows, b), _without(sizes, b)
    # Rounding can leave a merge a last bit below the one before it.
    return merges, np.maximum.accumulate(heights)


def to_union(linkage: int, to_a: Any, to_b: Any, a_to_b: float, a: float, b: float, other: Any) -> Any:
    """Lance and Williams's distance from other groups to the union of two; a, b and other are sizes."""
    if linkage == AVERAGE:
        return (a * to_a + b * to_b) / (a + b)
    if linkage == SINGLE:
        return np.minimum(to_a, to_b)
    if linkage == COMPLETE:
        return np.maximum(to_a, to_b)
    return ((a + other) * to_a + (b + other) * to_b - other * a_to_b) / (a + b + other)


def join_in_numpy(
    linkage: int, distances: Floats, offsets: Indices, rows: Indices, sizes: Floats, a: int, b: int
) -> None:
    with_a, with_b = offsets[a] + rows, offsets[b] + rows
    with_a[:a], with_b[:b] = offsets[:a] + rows[a], offsets[:b] + rows[b]
    # Neither has a distance from itself; that between them is not needed again, and takes the write.
    with_a[a] = with_b[b] = with_a[b]
    to_a, to_b = distances.take(with_a), distances.take(with_b)
    distances[with_a] = to_union(linkage, to_a, to_b, to_a[b], sizes[a], sizes[b], sizes)


def _without(values: np.ndarray, place: int) -> np.ndarray:
    values[place:-1] = values[place + 1 :]
    return values[:-1]

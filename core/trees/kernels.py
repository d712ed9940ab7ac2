"""The compiled counterpart of `join_in_numpy`, for large trees."""

import numpy as np

from ..matrix import Floats, Indices
from ..running.kernels import kernel
from .linkage import to_union

_to_union = kernel(allocates=False, inline=True)(to_union)


@kernel(allocates=False)
def join_compiled(
    linkage: int, distances: Floats, offsets: Indices, rows: Indices, sizes: Floats, a: int, b: int
) -> None:
    # A loop for each place that the other group can have, and unsigned indices, keep branches out of the
    # way, so that many reads from memory are under way at once.
    row_a, row_b, offset_a, offset_b, size_a, size_b = (
        rows[a],
        rows[b],
        offsets[a],
        offsets[b],
        sizes[a],
        sizes[b],
    )
    a_to_b = distances[offset_a + row_b]
    for other in range(a):
        with_a, to_b = np.uint64(offsets[other] + row_a), distances[np.uint64(offsets[other] + row_b)]
        distances[with_a] = _to_union(linkage, distances[with_a], to_b, a_to_b, size_a, size_b, sizes[other])
    for other in range(a + 1, b):
        with_a, to_b = np.uint64(offset_a + rows[other]), distances[np.uint64(offsets[other] + row_b)]
        distances[with_a] = _to_union(linkage, distances[with_a], to_b, a_to_b, size_a, size_b, sizes[other])
    for other in range(b + 1, len(rows)):
        with_a, to_b = np.uint64(offset_a + rows[other]), distances[np.uint64(offset_b + rows[other])]
        distances[with_a] = _to_union(linkage, distances[with_a], to_b, a_to_b, size_a, size_b, sizes[other])

"""The compiled counterpart of `run_lloyd`, with running sums and the bounds of Hamerly (2010).

Matrix products only settle the rows whose nearest centroid is beyond doubt, so their rounding decides nothing.
"""

from typing import Any

import numpy as np

from ...running.kernels import kernel_part
from ..distances import TIE
from .clusters import cost, measure_sse, move, multiply, nearest_two, place_centroids, tally
from .geometry import Geometry
from .state import Bounds, Centroids, Clusters, Scratch

_FALL_BEFORE_MEASURING = 1e-2
"""The running SSE keeps the rounding of its larger past, so it is measured anew once it falls to this share."""


@kernel_part()
def find_nearest(
    geometry: Geometry,
    centroids: Centroids,
    bounds: Bounds,
    scratch: Scratch,
    first: int,
    stop: int,
    every_row: bool,
) -> None:
    """Updates `bounds.nearest` for these rows."""
    if geometry.is_gram:
        for row in range(first, stop):
            bounds.nearest[row] = nearest_two(geometry, row, centroids)[0]
        return
    nearest, safe_until = bounds.nearest[first:stop], bounds.safe_until[first:stop]
    count = 0
    for place in range(len(nearest)):
        scratch.rows[count] = first + place
        count += every_row or safe_until[place] <= bounds.drifts[np.uint32(nearest[place])]
        if count == len(scratch.rows):
            _measure_block(geometry, centroids, bounds, scratch, count)
            count = 0
    if count:
        _measure_block(geometry, centroids, bounds, scratch, count)


@kernel_part()
def move_to_nearest(
    geometry: Geometry, clusters: Clusters, centroids: Centroids, bounds: Bounds, status: Any
) -> None:
    """Brings the clusters and `status.sse` up to date."""
    of_row, nearest = clusters.of_row, bounds.nearest
    if status.iteration == 0:
        for row in range(len(nearest)):
            of_row[row] = nearest[row]
    for row in range(len(nearest)):
        if nearest[row] != of_row[row]:
            status.sse += cost(geometry, row, centroids, nearest[row]) - cost(
                geometry, row, centroids, of_row[row]
            )
            move(geometry, clusters, row, nearest[row])
    due = not 0 < _FALL_BEFORE_MEASURING * status.measured_sse < status.sse
    if due:
        tally(geometry, clusters)
    if due or geometry.is_gram:
        status.sse = status.measured_sse = measure_sse(geometry, clusters, centroids)


@kernel_part(reorder=True)
def update_centroids(
    geometry: Geometry, clusters: Clusters, centroids: Centroids, bounds: Bounds, status: Any
) -> None:
    """Also takes what that gains off `status.sse`, and widens the drifts."""
    shifts = bounds.shifts
    place_centroids(geometry, clusters, centroids, status.spherical, shifts)
    if geometry.is_gram:
        return
    largest = second = 0.0
    for cluster in range(len(shifts)):
        weight = 0.0 if status.spherical else float(clusters.sizes[cluster])
        for column in range(clusters.sums.shape[1] if status.spherical else 0):
            weight += clusters.sums[cluster, column] * centroids.vectors[cluster, column]
        if not weight:
            status.measured_sse = 0.0
        status.sse -= weight * shifts[cluster]
        shifts[cluster] = np.sqrt(shifts[cluster])
        largest, second = max(largest, shifts[cluster]), max(second, min(largest, shifts[cluster]))
    for cluster in range(len(shifts)):
        bounds.drifts[cluster] += shifts[cluster] + (second if shifts[cluster] == largest else largest)


@kernel_part()
def _measure_block(
    geometry: Geometry, centroids: Centroids, bounds: Bounds, scratch: Scratch, count: int
) -> None:
    rows, lowest, second, nearest = scratch.rows, scratch.lowest, scratch.second, scratch.nearest
    k = len(centroids.norms)
    products = scratch.products[: k * count].reshape(k, count)
    if rows[count - 1] - rows[0] < count:
        multiply(centroids.vectors, geometry.rows[rows[0] : rows[0] + count], products)
    else:
        for place in range(count):
            point, copy = geometry.rows[rows[place]], scratch.points[place]
            for column in range(len(point)):
                copy[column] = point[column]
        multiply(centroids.vectors, scratch.points[:count], products)

    for place in range(count):
        lowest[place] = second[place] = np.inf
    for cluster in range(k):
        norm, inner = centroids.norms[cluster], products[cluster]
        for place in range(count):
            each, low, next_low, near = norm - 2 * inner[place], lowest[place], second[place], nearest[place]
            nearest[place] = cluster if each < low else near
            second[place] = min(next_low, max(each, low))
            lowest[place] = min(each, low)

    margins = scratch.products
    for place in range(count):
        margins[place] = geometry.norms[rows[place]]
    for place in range(count):
        norm = margins[place]
        farther = (second[place] + norm) * (1 - 4 * TIE) - TIE * norm
        margins[place] = np.sqrt(max(farther, 0.0)) - np.sqrt(max(lowest[place] + norm, 0.0) + TIE * norm)
    for place in range(count):
        row = rows[place]
        cluster = nearest[place] if margins[place] > 0 else nearest_two(geometry, row, centroids)[0]
        bounds.nearest[row] = cluster
        bounds.safe_until[row] = bounds.drifts[cluster] + margins[place]

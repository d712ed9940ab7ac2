"""The compiled counterpart of `start_centroids`."""

import numpy as np

from ...matrix import Floats, Indices
from ...running.kernels import kernel_part
from ..distances import CANCELLED, TIE
from .clusters import multiply, place_centroids, tally
from .geometry import Geometry
from .state import GIVEN, PARTITION, Centroids, Clusters, Scratch, Seeding


@kernel_part()
def place_start(
    geometry: Geometry,
    clusters: Clusters,
    centroids: Centroids,
    start: int,
    spherical: int,
    draw: Floats,
    picks: Indices,
    spare: Floats,
) -> None:
    """From the given centroids, a partition, or else the rows `picks`."""
    k, columns = centroids.vectors.shape
    if start == GIVEN:
        for cluster in range(k):
            centroids.scales[cluster], centroids.norms[cluster] = 1.0, 0.0
            for column in range(columns):
                centroids.vectors[cluster, column] = draw[cluster * columns + column]
                centroids.norms[cluster] += draw[cluster * columns + column] ** 2
        return
    for row in range(len(clusters.of_row)):
        clusters.of_row[row] = draw[row] if start == PARTITION else -1
    for cluster in range(0 if start == PARTITION else k):
        clusters.of_row[picks[cluster]] = cluster
    tally(geometry, clusters)
    place_centroids(geometry, clusters, centroids, spherical, spare[:k])


@kernel_part()
def draw_candidates(geometry: Geometry, seeding: Seeding, uniforms: Floats, picked: int) -> None:
    """The first centroid is any row; each later one is drawn in proportion to its cost."""
    costs, running = seeding.costs, seeding.outcomes[0]
    total = 0.0
    for row in range(len(costs)):
        if picked:
            total += costs[row]
            running[row] = total
        else:
            costs[row] = np.inf
    for trial in range(len(seeding.candidates)):
        low = 0 if picked else int(uniforms[0] * len(costs))
        high = len(costs) - 1 if picked else low
        while low < high:
            middle = (low + high) // 2
            beyond = running[middle] <= uniforms[trial] * total
            low, high = (middle + 1 if beyond else low), (high if beyond else middle)
        seeding.candidates[trial] = low
        for column in range(geometry.rows.shape[1]):
            seeding.vectors[trial, column] = geometry.rows[low, column]


@kernel_part()
def try_candidates(geometry: Geometry, seeding: Seeding, scratch: Scratch, first: int, stop: int) -> None:
    """Fills in the outcomes for these rows."""
    trials = len(seeding.candidates)
    for start in range(first, stop, len(scratch.rows)):
        end = min(stop, start + len(scratch.rows))
        products = scratch.products[: trials * (end - start)].reshape(trials, end - start)
        if not geometry.is_gram:
            multiply(seeding.vectors, geometry.rows[start:end], products)
        norms, costs = geometry.norms[start:end], seeding.costs[start:end]
        for trial in range(trials):
            candidate = seeding.candidates[trial]
            own_norm, outcomes = geometry.norms[candidate], seeding.outcomes[trial, start:end]
            inner = seeding.vectors[trial, start:end] if geometry.is_gram else products[trial]
            cancelled = 0
            for place in range(len(norms)):
                each = norms[place] - 2 * inner[place] + own_norm
                cancelled += each < CANCELLED * own_norm
                outcomes[place] = min(each if each > geometry.noise else 0.0, costs[place])
            for place in range(len(norms) if cancelled and not geometry.is_gram else 0):
                if outcomes[place] < CANCELLED * own_norm:
                    outcomes[place] = min(
                        _apart(geometry.rows[start + place], seeding.vectors[trial]), costs[place]
                    )


@kernel_part(reorder=True)
def pick_candidate(seeding: Seeding) -> int:
    """The one that leaves the lowest SSE."""
    best, lowest = 0, np.inf
    for trial in range(len(seeding.candidates)):
        total = 0.0
        for row in range(len(seeding.costs)):
            total += seeding.outcomes[trial, row]
        if total < lowest * (1 - TIE):
            best, lowest = trial, total
    for row in range(len(seeding.costs)):
        seeding.costs[row] = seeding.outcomes[best, row]
    return seeding.candidates[best]


@kernel_part(reorder=True, inline=True)
def _apart(point: Floats, other: Floats) -> float:
    total = 0.0
    for column in range(len(point)):
        total += (point[column] - other[column]) ** 2
    return total

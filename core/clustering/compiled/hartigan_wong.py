"""Hartigan and Wong's k-means (Applied Statistics 28:100, 1979), which visits rows in the order that R's does."""

from typing import Any

from ...running.kernels import kernel_part
from ..distances import TIE
from .clusters import cost, move, nearest_two, scale_sums
from .geometry import Geometry
from .state import Centroids, Clusters, Transfers

PAUSED, PASS_ENDED, NO_MOVE_LEFT, TOO_MANY_SWEEPS = range(4)

_MOST_QUICK_SWEEPS = 50
"""R gives up after as many."""


@kernel_part()
def assign_to_start(
    geometry: Geometry, clusters: Clusters, centroids: Centroids, transfers: Transfers, first: int, stop: int
) -> None:
    for row in range(first, stop):
        clusters.of_row[row], transfers.runner_up[row] = nearest_two(geometry, row, centroids)


@kernel_part()
def begin_transfers(
    geometry: Geometry, clusters: Clusters, means: Centroids, transfers: Transfers, status: Any
) -> None:
    rows = len(clusters.of_row)
    scale_sums(geometry, clusters, means, 0)
    status.visits = status.optimal_visits = status.optimal_calm = 0
    status.quick_visits = -1
    for cluster in range(len(clusters.sizes)):
        transfers.live_until[cluster] = transfers.fresh_until[cluster] = rows + 1
    # A row that refilled a cluster may have gone to its runner-up.
    for row in range(rows):
        if transfers.runner_up[row] == clusters.of_row[row]:
            transfers.runner_up[row] = (clusters.of_row[row] + 1) % len(clusters.sizes)


@kernel_part()
def optimal_transfers(
    geometry: Geometry,
    clusters: Clusters,
    means: Centroids,
    transfers: Transfers,
    status: Any,
    most_visits: int,
) -> int:
    """Offers each row every cluster that it has not seen as it is now, or all if its own has changed."""
    rows, k, sizes = len(clusters.of_row), len(clusters.sizes), clusters.sizes
    first = status.optimal_visits % rows
    for row in range(first, min(rows, first + most_visits)):
        status.visits += 1
        status.optimal_visits += 1
        status.optimal_calm += 1
        own, now = clusters.of_row[row], status.optimal_visits
        if sizes[own] > 1 and k > 1:
            runner_up = best = transfers.runner_up[row]
            lowest = _joining(geometry, row, means, sizes[best], best)
            own_is_live = now < transfers.live_until[own]
            for other in range(k):
                if other != own and other != runner_up and (own_is_live or now < transfers.live_until[other]):
                    each = _joining(geometry, row, means, sizes[other], other)
                    if each < lowest * (1 - TIE):
                        best, lowest = other, each
            transfers.runner_up[row] = best
            if _pays(geometry, row, means, sizes[own], own, lowest):
                _transfer(geometry, clusters, means, transfers, status, row, now + rows)
        if status.optimal_calm == rows:
            return NO_MOVE_LEFT
    if status.optimal_visits % rows:
        return PAUSED
    status.quick_visits = status.quick_calm = 0
    return PASS_ENDED


@kernel_part()
def quick_transfers(
    geometry: Geometry,
    clusters: Clusters,
    means: Centroids,
    transfers: Transfers,
    status: Any,
    most_visits: int,
) -> int:
    """Offers each row its runner-up, round and round until all have declined."""
    rows, sizes, fresh_until = len(clusters.of_row), clusters.sizes, transfers.fresh_until
    row = status.quick_visits % rows
    for _ in range(most_visits):
        status.visits += 1
        status.quick_visits += 1
        status.quick_calm += 1
        if status.quick_visits >= _MOST_QUICK_SWEEPS * rows:
            return TOO_MANY_SWEEPS
        own, other = clusters.of_row[row], transfers.runner_up[row]
        if sizes[own] > 1 and own != other and status.visits < max(fresh_until[own], fresh_until[other]):
            if _pays(
                geometry, row, means, sizes[own], own, _joining(geometry, row, means, sizes[other], other)
            ):
                _transfer(geometry, clusters, means, transfers, status, row, status.optimal_visits + rows + 1)
        if status.quick_calm == rows:
            status.quick_visits = -1
            return PASS_ENDED
        row = row + 1 if row + 1 < rows else 0
    return PAUSED


@kernel_part(inline=True)
def _joining(geometry: Geometry, row: int, means: Centroids, size: int, cluster: int) -> float:
    """What the row would add to the SSE of a cluster."""
    return cost(geometry, row, means, cluster) * size / (size + 1)


@kernel_part(inline=True)
def _pays(geometry: Geometry, row: int, means: Centroids, size: int, own: int, joining: float) -> bool:
    """Whether leaving takes more off the SSE than joining adds."""
    return joining * (size - 1) < cost(geometry, row, means, own) * size * (1 - TIE)


@kernel_part(inline=True)
def _transfer(
    geometry: Geometry,
    clusters: Clusters,
    means: Centroids,
    transfers: Transfers,
    status: Any,
    row: int,
    live_until: int,
) -> None:
    """To the runner-up, whose place the row's old cluster takes."""
    source, destination = clusters.of_row[row], transfers.runner_up[row]
    for cluster, change in ((source, -1), (destination, 1)):
        size = clusters.sizes[cluster]
        means.scales[cluster] = 1 / (size + change)
        if geometry.is_gram:
            grown = (
                means.norms[cluster] * size**2
                + 2 * change * clusters.sums[cluster, row]
                + geometry.norms[row]
            )
            means.norms[cluster] = grown * means.scales[cluster] ** 2
        transfers.live_until[cluster] = live_until
        transfers.fresh_until[cluster] = status.visits + len(clusters.of_row)
    move(geometry, clusters, row, destination)
    transfers.runner_up[row] = source
    status.optimal_calm = status.quick_calm = 0

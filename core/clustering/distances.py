"""How near a row is to a centroid. Each distance is Euclidean in a space of its own."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..matrix import Floats


def unit_rows(rows: Floats) -> Floats:
    """Each row divided by its norm. A row of zeros stays as it is."""
    norms = np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]
    return rows / np.where(norms > 0, norms, 1.0)


def centred_unit_rows(rows: Floats) -> Floats:
    return unit_rows(rows - rows.mean(axis=1, keepdims=True))


def _squared_distances(points: Floats, centroids: Floats) -> Floats:
    # A large offset would eat the precision of the expanded norm.
    origin = centroids.mean(axis=0)
    points, centroids = points - origin, centroids - origin
    costs = points @ (-2 * centroids.T)
    costs += np.einsum("ij,ij->i", centroids, centroids)
    costs += np.einsum("ij,ij->i", points, points)[:, None]
    return np.maximum(costs, 0, out=costs)


def _squared_chords(points: Floats, centroids: Floats) -> Floats:
    return np.maximum(2 - 2 * (points @ centroids.T), 0)


def _unsigned_chords(points: Floats, centroids: Floats) -> Floats:
    return np.maximum(2 - 2 * np.abs(points @ centroids.T), 0)


@dataclass(frozen=True)
class Distance:
    name: str
    score_name: str
    """What users read beside a row: a distance, or a similarity if `spherical`."""
    space: Callable[[Floats], Floats]
    """Rows or centroids as points of the space in which this distance is Euclidean."""
    costs: Callable[[Floats, Floats], Floats]
    """Squared distances in that space, points × centroids."""
    spherical: bool

    def scores(self, costs: Floats) -> Floats:
        return 1 - costs / 2 if self.spherical else np.sqrt(costs)


EUCLIDEAN = Distance("euclidean", "distance", lambda rows: rows, _squared_distances, spherical=False)
CORRELATION = Distance("correlation", "r", centred_unit_rows, _squared_chords, spherical=True)
COSINE = Distance("cosine", "cosine", unit_rows, _squared_chords, spherical=True)
ABSOLUTE_CORRELATION = Distance(
    "absolute correlation", "|r|", centred_unit_rows, _unsigned_chords, spherical=True
)

DISTANCES = {each.name: each for each in (EUCLIDEAN, CORRELATION, COSINE, ABSOLUTE_CORRELATION)}
# Absolute correlation has no mean that lowers the SSE, so only a variant of the Perl workflow uses it.
OFFERED_DISTANCES = (EUCLIDEAN.name, CORRELATION.name, COSINE.name)

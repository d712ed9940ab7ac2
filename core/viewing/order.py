"""The order in which rows are shown."""

import numpy as np

from ..clustering.result import Clustering
from ..matrix import Indices


def final_order(clustering: Clustering) -> Indices:
    """The rows by final cluster, and within each from the most typical to the least."""
    score = clustering.fit(clustering.iterations).score
    by_fit = np.argsort(-score if clustering.distance.spherical else score, kind="stable")
    return grouped(by_fit, clustering.history.assignment(clustering.iterations))


def grouped(order: Indices, clusters: Indices) -> Indices:
    """`order` regrouped by cluster. Rows keep their order within one, so a step shows only who moved."""
    # NumPy sorts 16-bit keys by radix, in linear time.
    keys = clusters[order].astype(np.min_scalar_type(int(clusters.max())))
    return order[np.argsort(keys, kind="stable")]

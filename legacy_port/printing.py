"""The stages' results as the Perl scripts print them, as JSON, and in sentences."""

from collections.abc import Iterator
from typing import Any

from ..core.clustering.result import Clustering
from ..core.formulas import guarded
from ..core.matrix import Floats, Matrix, Texts
from ..core.text import counted, printable
from .workflow import ITERATIONS, every_centroid, first_cluster


def matrix_lines(matrix: Matrix, decimals: int | None = None) -> Iterator[str]:
    yield "\t".join(map(guarded, [matrix.rows.title or "gene", *matrix.column_names]))
    for name, values in zip(matrix.row_names, _printed(matrix.values, decimals, "\t"), strict=True):
        yield f"{guarded(name)}\t{values}"


def run_lines(clustering: Clustering, decimals: int) -> Iterator[str]:
    for iteration in range(1, ITERATIONS + 1):
        yield f"Iteration {iteration}"
        for number, values in enumerate(_printed(clustering.centroids_at(iteration), decimals, " "), 1):
            yield f"Centroid {number}: {values}"
    yield "Genes of centroid 1:"
    yield from map(printable, first_cluster(clustering))


def run_facts(clustering: Clustering) -> dict[str, Any]:
    return {
        "centroids": every_centroid(clustering),
        "column_names": clustering.data.matrix.column_names,
        "names": clustering.names,
        "clusters": clustering.labels + 1,
        "sizes": clustering.sizes,
        "cluster1": first_cluster(clustering),
        "moved": clustering.history.moved_counts,
        "iterations_needed": clustering.history.settled_at,
    }


def run_summary(clustering: Clustering) -> Texts:
    history = clustering.history
    moves = ", ".join(map(str, history.moved_counts))
    if history.settled_at is None:
        settling = f"Genes were still moving after {ITERATIONS} iterations, so more are needed"
    else:
        settling = f"{counted(history.settled_at, 'iteration')} needed: no gene moves from then on"
    sizes = "{:,}, {:,} and {:,}".format(*clustering.sizes.tolist())
    return f"{settling} (moves per iteration: {moves}).", f"The clusters hold {sizes} genes."


def _printed(rows: Floats, decimals: int | None, separator: str) -> Iterator[str]:
    """Without `decimals`, the 15 significant digits of Perl's `print`."""
    template = separator.join(["%.15g" if decimals is None else f"%.{decimals}f"] * rows.shape[1])
    return (template % tuple(row) for row in rows.tolist())

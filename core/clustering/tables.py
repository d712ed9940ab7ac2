"""A run's clustering as tables, as JSON and in sentences."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..comparing.runs import against_labels, clustering_of, clusters_of
from ..interpreting.distinguishing import contrasts
from ..matrix import Floats, Texts
from ..table import Table, named_columns
from ..text import brief, counted
from ..viewing.order import final_order

if TYPE_CHECKING:
    from ..comparing.comparison import Comparison
    from ..jobs.run import Run


def clustering_tables(run: Run) -> Mapping[str, Table]:
    """The tables that apply to `run`, the members first. Each is computed when it is looked up."""
    makers = {
        "members": _members,
        "sizes": _sizes,
        "centroids": _centroids,
        "columns": _distinguishing_columns,
    }
    if run.tree is None:
        makers |= {"history": _centroid_history, "iterations": _iterations}
    if any(run.data.matrix.rows.labels or ()):
        makers |= {"labels": _cross_table, "misplaced": _misplaced}
    return _TablesOnDemand(run, makers)


def clustering_facts(run: Run) -> dict[str, Any]:
    clustering = clustering_of(run)
    facts: dict[str, Any] = {
        "names": clustering.names,
        "clusters": run.data.spread(clusters_of(run).groups + 1, None).tolist(),
        "sizes": clustering.sizes,
        "column_names": run.data.matrix.column_names,
        "centroids": clustering.centroids,
        "sse": clustering.sse,
    }
    if run.tree is None:
        facts |= {
            "sse_start": clustering.history.first_sse,
            "sse_by_iteration": clustering.history.sse[1:],
            "moved": clustering.history.moved_counts,
            "iterations": clustering.iterations,
            "stop_reason": clustering.stop_reason,
            "restart_sse": clustering.restart_sse,
            "restarts_at_best": clustering.restarts_at_best,
        }
    if comparison := against_labels(run):
        facts |= {
            "classes": comparison.second.titles,
            "cross_table": comparison.counts,
            "adjusted_rand": comparison.adjusted_rand,
            "errors": comparison.errors,
            "misplaced": [run.data.matrix.row_names[row] for row in comparison.misplaced],
            "unlabelled": comparison.left_out,
        }
    return facts


def clustering_summary(run: Run) -> Texts:
    clustering = clustering_of(run)
    sizes = [f"{size:,}" for size in clustering.sizes.tolist()]
    # Commas alone would be lost among those of the thousands.
    spelt = (" + " if clustering.sizes.max() >= 1000 else ", ").join(sizes)
    if len(sizes) > 12:
        spelt = f"{clustering.sizes.min():,} to {clustering.sizes.max():,}"
    lines = [f"{counted(clustering.k, 'cluster')} of {spelt} rows; SSE {brief(clustering.sse, 6)}."]
    if run.tree is None:
        lines.append(
            f"Stopped after {counted(clustering.iterations, 'iteration')}: {clustering.stop_reason}."
        )
    if (restarts := len(clustering.restart_sse)) > 1:
        found = clustering.restarts_at_best
        advice = "; more --restarts may find a better one" if found == 1 else ""
        lines.append(f"{found:,} of {restarts:,} restarts found this best result{advice}.")
    if comparison := against_labels(run):
        unlabelled = (
            f" ({counted(comparison.left_out, 'unlabelled row')} left out)" if comparison.left_out else ""
        )
        errors = f"{counted(comparison.errors, 'error')} in {counted(comparison.compared, 'row')}"
        lines.append(
            f"Against the labels: {errors}{unlabelled}; adjusted Rand index {comparison.adjusted_rand:.3f}."
        )
    return tuple(lines)


@dataclass(frozen=True, eq=False)
class _TablesOnDemand(Mapping[str, Table]):
    run: Run
    makers: Mapping[str, Callable[[Run], Table]]

    def __getitem__(self, key: str) -> Table:
        return self.makers[key](self.run)

    def __contains__(self, key: object) -> bool:
        return key in self.makers

    def __iter__(self) -> Iterator[str]:
        return iter(self.makers)

    def __len__(self) -> int:
        return len(self.makers)


def _members(run: Run) -> Table:
    """Every row in file order, those set aside included."""
    clustering, data = clustering_of(run), run.data
    clusters, fit = clusters_of(run).groups, clustering.fit(clustering.iterations)
    places = np.empty(len(clusters), dtype=np.int64)
    places[final_order(clustering) if run.tree is None else run.tree.order] = np.arange(1, len(clusters) + 1)
    columns: list[tuple[str, Any]] = [
        ("name", data.all_rows.names),
        ("cluster", data.spread(clusters + 1, None).tolist()),
        *(
            (title, data.spread(np.array(names, dtype=object)[clusters], None).tolist())
            for title, names in _names(run)
        ),
        ("score", data.spread(fit.score, np.nan)),
        ("margin", data.spread(fit.margin, np.nan)),
        ("order", data.spread(places, None).tolist()),
        *data.all_rows.annotations.items(),
    ]
    if len(clusters) < len(data.all_rows):
        reason = {
            name: group.reason for group in data.set_aside if group.axis == "rows" for name in group.names
        }
        rows = zip(data.all_rows.names, clustering.labels.tolist(), strict=True)
        columns.append(("set_aside", [reason.get(name) if label < 0 else None for name, label in rows]))
    return Table("Members", named_columns(columns))


def _sizes(run: Run) -> Table:
    clustering = clustering_of(run)
    clusters, score = clusters_of(run).groups, clustering.fit(clustering.iterations).score
    costs = 2 * (1 - score) if clustering.distance.spherical else score**2
    sizes = clustering.sizes
    columns = [
        ("cluster", range(1, clustering.k + 1)),
        *_names(run),
        ("size", sizes),
        ("sse", np.bincount(clusters, costs, clustering.k)),
        ("mean_score", np.bincount(clusters, score, clustering.k) / np.where(sizes, sizes, np.nan)),
    ]
    return Table("Clusters", dict(columns))


def _centroids(run: Run) -> Table:
    """A name and then only values, so that `--init FILE` reads it back."""
    clustering = clustering_of(run)
    names = [f"cluster {title}" for title in clusters_of(run).titles]
    return Table("Centroids", named_columns([("centroid", names), *_by_column(run, clustering.centroids)]))


def _distinguishing_columns(run: Run) -> Table:
    return contrasts(clustering_of(run)).table()


def _centroid_history(run: Run) -> Table:
    clustering = clustering_of(run)
    centroids = np.concatenate([clustering.centroids_at(each) for each in range(clustering.iterations + 1)])
    iterations, clusters = np.divmod(np.arange(len(centroids)), clustering.k)
    columns = [("iteration", iterations), ("cluster", clusters + 1), *_by_column(run, centroids)]
    return Table("Centroids per iteration", named_columns(columns))


def _iterations(run: Run) -> Table:
    history = clustering_of(run).history
    columns = {
        "iteration": range(history.last + 1),
        "sse": history.sse,
        "moved": [None, *history.moved_counts],
        "refilled": [None, *(len(each.refills) for each in history.iterations)],
    }
    return Table("Iterations", columns)


def _cross_table(run: Run) -> Table:
    comparison = _labelled(run)
    classes = (*comparison.second.titles, None)
    columns = [
        ("cluster", range(1, len(comparison.counts) + 1)),
        ("matched", [classes[partner] for partner in comparison.matching]),
        *zip(comparison.second.titles, comparison.counts.T, strict=True),
    ]
    return Table("Clusters against labels", named_columns(columns))


def _misplaced(run: Run) -> Table:
    clustering, comparison = clustering_of(run), _labelled(run)
    rows, classes = comparison.misplaced, (*comparison.second.titles, None)
    clusters = comparison.first.groups[rows]
    columns = {
        "name": [run.data.matrix.row_names[row] for row in rows],
        "label": [classes[label] for label in comparison.second.groups[rows]],
        "cluster": clusters + 1,
        "matched": [classes[partner] for partner in comparison.matching[clusters]],
        "margin": clustering.fit(clustering.iterations, rows).margin,
    }
    return Table("Misplaced rows", columns)


def _names(run: Run) -> list[tuple[str, Sequence[Any]]]:
    """The column of the clusters' names, if the user gave any."""
    names = [run.cluster_names.get(cluster) for cluster in range(clustering_of(run).k)]
    return [("cluster_name", names)] if any(names) else []


def _by_column(run: Run, centroids: Floats) -> Iterator[tuple[str, Floats]]:
    return zip(run.data.matrix.column_names, centroids.T, strict=True)


def _labelled(run: Run) -> Comparison:
    comparison = against_labels(run)
    assert comparison is not None
    return comparison

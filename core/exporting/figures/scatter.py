"""The rows on a plane, coloured by cluster or by label, with the centroids and their paths."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ...comparing.runs import clusters_of
from ...matrix import Floats, Indices
from ...running.progress import Progress
from ...viewing.colours import cluster_colour
from ...viewing.projection import Projection
from ...viewing.strips import strips_of
from ...viewing.view import View
from .parts import FAINT, INK, cluster_colours, cluster_titles, label, stage, swatches

if TYPE_CHECKING:
    from ...jobs.run import Run

_MOST_POINTS = 50_000
_MOST_VECTOR_POINTS = 5_000
_MOST_CENTROIDS = 60
_PATH: dict[str, Any] = {"color": INK, "lw": 0.6, "marker": "o", "markersize": 2}


def draw(run: Run, view: View, progress: Progress) -> Figure:
    plane = Projection.of(run).plane(view, progress)
    title, names, colours, codes = _colouring(run, view)
    handles, labels = swatches(names, colours)
    figure = Figure((4.0, 3.6))
    axes = figure.add_subplot(xlabel=label(plane.titles[0]), ylabel=label(plane.titles[1]))
    # Shuffled, so that no group hides another by coming later in the file.
    shown = np.random.default_rng(0).permutation(len(codes))[:_MOST_POINTS]
    axes.scatter(
        *plane.points[shown].T,
        s=float(np.clip(200 / np.sqrt(len(shown)), 0.8, 22)),
        c=to_rgba_array([*colours, FAINT], alpha=0.85)[codes[shown]],
        linewidths=0,
        rasterized=len(shown) > _MOST_VECTOR_POINTS,
    )
    if run.clustering and run.clustering.k <= _MOST_CENTROIDS:
        iteration = run.clustering.iterations if view.iteration is None else view.iteration
        _draw_centroids(axes, plane.paths(run.clustering, iteration))
        if iteration:
            handles.append(Line2D([], [], **_PATH))
            labels.append("centroid's path")
    if run.classification and (wrong := run.classification.wrong()).any():
        handles.append(axes.scatter(*plane.points[wrong].T, s=45, facecolors="none", edgecolors=INK, lw=0.7))
        labels.append(f"misclassified by {label(run.classification.outcomes[0].title)}")
    if names:
        axes.legend(
            handles,
            labels,
            title=title,
            alignment="left",
            loc="upper left",
            bbox_to_anchor=(1, 1),
            handlelength=0.9,
        )
    sampled = f"{len(shown):,} of {len(codes):,} rows, at random" * (len(shown) < len(codes))
    axes.set_title("; ".join(filter(None, [stage(run, view), sampled])))
    return figure


def _colouring(run: Run, view: View) -> tuple[str, list[str], list[str], Indices]:
    """The legend's title, names and colours, and each row's place among them or −1."""
    rows = run.data.matrix.rows
    if rows.labels and (view.scatter_by_label or not run.clustering):
        strip = strips_of(rows)[0]
        return label(strip.name), list(map(label, strip.classes)), list(strip.colours), strip.codes
    if run.clustering:
        colours = cluster_colours(run.clustering.k)
        return "cluster", cluster_titles(run, view), colours, clusters_of(run, view.iteration).groups
    return "", [], [], np.full(len(rows), -1)


def _draw_centroids(axes: Axes, paths: Floats) -> None:
    for cluster, path in enumerate(paths):
        axes.plot(*path.T, **_PATH, markevery=[0])
        axes.plot(*path[-1], "o", markersize=10, color=cluster_colour(cluster), mec=INK, mew=0.7, zorder=3)
        axes.text(
            path[-1, 0], path[-1, 1], str(cluster + 1), ha="center", va="center_baseline", size=6, zorder=3
        )

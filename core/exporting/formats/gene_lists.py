"""The names in each cluster, the most typical first: as lists, or as the gene sets of a GMT file."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import numpy as np

from ...comparing.runs import clusters_of
from ...errors import InputError
from ...text import counted
from ...viewing.order import final_order, grouped
from ..request import Files, Request, as_lines

if TYPE_CHECKING:
    from ...jobs.run import Run

LIST_IN_FOLDER = re.compile(r"cluster[1-9][0-9]*\.txt")


def gene_lists(run: Run, iteration: int | None = None) -> list[list[str]]:
    """Per cluster, at `iteration` or at the end."""
    clusters = clusters_of(run, iteration)
    assert run.clustering is not None
    order = grouped(final_order(run.clustering), clusters.groups)
    stops = np.cumsum(np.bincount(clusters.groups, minlength=len(clusters.titles)))
    return [
        list(map(run.data.matrix.row_names.__getitem__, rows.tolist()))
        for rows in np.split(order, stops[:-1])
    ]


def gene_list_files(request: Request) -> Files:
    """Files go by number, so that no name that a user gave becomes a path."""
    lists = gene_lists(request.run)
    if request.ending != ".gmt":
        return {
            request.path / f"cluster{number}.txt": as_lines(zip(names))
            for number, names in enumerate(lists, 1)
        }
    sets = (
        [
            f"cluster{cluster + 1}",
            request.run.cluster_names.get(cluster, "na"),
            *filter(None, dict.fromkeys(names)),
        ]
        for cluster, names in enumerate(lists)
    )
    return {request.path: as_lines(sets)}


def one_list_files(request: Request) -> Files:
    lists, number = gene_lists(request.run), int(request.name.removeprefix("cluster"))
    if number > len(lists):
        raise InputError(f"There is no cluster {number}; the run has {counted(len(lists), 'cluster')}.")
    return {request.path: as_lines(zip(lists[number - 1]))}

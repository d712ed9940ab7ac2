"""A run's clusters on stdout, for `kmeans` and for the cut of a `tree`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..core.clustering.tables import clustering_tables

if TYPE_CHECKING:
    from ..core.jobs.run import Run
    from .printer import Printer

_MOST_MISPLACED = 20


def print_clusters(run: Run, printer: Printer) -> None:
    """A pipe gets the table of members; a terminal each cluster's size and names, and the labels."""
    tables = clustering_tables(run)
    if not printer.on_terminal:
        printer.table(tables["members"], main=True)
        return
    from .cluster_pictures import member_lists

    printer.picture(lambda width: member_lists(run, width))
    if "labels" in tables:
        printer.table(tables["labels"])
        if misplaced := tables["misplaced"]:
            printer.table(misplaced, most_rows=_MOST_MISPLACED)

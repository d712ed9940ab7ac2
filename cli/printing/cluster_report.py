"""A run's clusters on stdout, for `kmeans` and for the cut of a `tree`."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ...core.jobs.run import Run
    from .printer import Printer

_MOST_MISPLACED = 20


def print_clusters(run: Run, printer: Printer) -> None:
    """A pipe gets the members; a terminal, which has had a picture, how they stand to the labels."""
    tables = run.tables()
    if not printer.on_terminal:
        printer.table(tables["members"], main=True)
    elif "labels" in tables:
        printer.table(tables["labels"])
        if misplaced := tables["misplaced"]:
            printer.table(misplaced, most_rows=_MOST_MISPLACED)
    printer.summary(*run.summary())

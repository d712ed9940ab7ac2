"""`clustty enrich`: the gene sets over-represented in each cluster of a saved run."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

import click

from ...core.comparing.runs import clustering_of
from ...core.interpreting.distinguishing import contrasts
from ...core.interpreting.enrichment import enrich
from ...core.options import Options, option
from ...core.saving.archive import load_run
from ..options import chosen, options_of
from ..output import OutputOptions, run_and_report

if TYPE_CHECKING:
    from ...core.interpreting.result import Enrichment
    from ...core.jobs.run import Run
    from ..printer import Printer


@dataclass(frozen=True, kw_only=True)
class EnrichOptions(Options):
    sets: str | None = option(
        None,
        "A GMT file, or SGD's go_slim_mapping.tab.  [default: the bundled yeast GO slim]",
        metavar="FILE",
    )
    annotate: tuple[str, ...] = option(
        (), "A table that gives the rows other names, such as symbols. May repeat.", metavar="FILE"
    )
    match: str | None = option(
        None, "The annotation to look up in the sets.  [default: whichever matches best]", metavar="COLUMN"
    )


@click.command()
@click.argument("run")
@options_of(EnrichOptions, OutputOptions)
def command(run: str, **values: Any) -> None:
    """Find the gene sets over-represented in each cluster of RUN, a saved run.

    \b
    Examples:
      clustty legacy run -o yeast.clustty && clustty enrich yeast.clustty
      clustty enrich run.clustty --sets hallmark.gmt --annotate symbols.tsv -o sets.xlsx
    """
    options, saved = chosen(EnrichOptions, values), load_run(run)
    found = cache(lambda run: enrich(run, **options.keywords()))
    run_and_report(
        saved.job,
        values,
        lambda run: found(run).facts() | {"distinguishing": contrasts(clustering_of(run)).table().records()},
        lambda run, printer: _show(run, found(run), printer),
        work=lambda *_: saved,
        extra={"enrichment": lambda run: found(run).table()},
    )


def _show(run: Run, enrichment: Enrichment, printer: Printer) -> None:
    if printer.on_terminal:
        from ..cluster_pictures import findings

        printer.picture(lambda width: findings(run, enrichment, width))
    else:
        printer.table(enrichment.table(), main=True)
    printer.summary(*enrichment.summary())

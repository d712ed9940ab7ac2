"""`clustty prepare`: the matrix after its steps."""

from __future__ import annotations

import shlex
import sys
from itertools import accumulate
from typing import TYPE_CHECKING, Any

import click

from ...core.exporting.formats.matrix_text import write_matrix
from ...core.matrix import Matrix
from ...core.preparing.options import PrepareOnly, PrepareOptions
from ...core.preparing.steps.table import parse_steps, steps_help
from ...core.reading.options import ReadOptions
from ...core.table import Table, named_columns
from ...core.text import counted
from ..completion import sources
from ..help import Command
from ..options import job_from, options_of
from ..output import OutputOptions, run_and_report

if TYPE_CHECKING:
    from ...core.jobs.run import Run
    from ..printing.printer import Printer

_ROWS_SHOWN = 10
_WIDTH_OF_A_NUMBER = 9


class _WithSteps(Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section(
            "Steps and presets (rows: and cols: are the file's own, even with --transpose)"
        ):
            formatter.write_dl(steps_help(), col_max=36)


@click.command(cls=_WithSteps)
@click.argument("source", shell_complete=sources)
@options_of(PrepareOptions, ReadOptions, OutputOptions)
def command(source: str, **values: Any) -> None:
    """Filter, transform and scale SOURCE, and write the matrix with its annotations.

    Gaps are written as gaps. In a pipe, the result is the matrix as TSV.

    \b
    Examples:
      clustty prepare counts.tsv --prep counts -o profiles.tsv
      clustty prepare data.csv --labels labels.csv --prep cols:max-zeros=299,cols:sample=100 -o few.csv
    """
    job = job_from(source, PrepareOnly, values)
    parse_steps(job.preparing.prep)  # A mistake is pointed out before a large file is read.
    run_and_report(job, values, _facts, lambda run, printer: _show(run, printer, bool(values["outputs"])))


def _facts(run: Run) -> dict[str, Any]:
    matrix = run.data.matrix
    rows, columns = matrix.shape
    names = {"row_names": matrix.row_names, "column_names": matrix.column_names}
    return {"rows": rows, "columns": columns, **names, "values": matrix.values}


def _show(run: Run, printer: Printer, written: bool) -> None:
    matrix = run.data.matrix
    if printer.on_terminal and not written:
        printer.table(_corner(matrix, printer.console.width), most_rows=_ROWS_SHOWN)
    elif not written:
        write_matrix(matrix, sys.stdout, "\t")
    rows, columns = matrix.shape
    printer.summary(f"Prepared {counted(rows, 'row')} × {counted(columns, 'column')}.")
    if written and (key := matrix.rows.label_key):
        printer.note(
            f"In a table, the labels are a column like any other; read them with --labels {shlex.quote(key)}."
        )


def _corner(matrix: Matrix, width: int) -> Table:
    """The first columns, as many as fit."""
    labels = [(matrix.rows.label_key or "", matrix.rows.labels)] if matrix.rows.labels else []
    texts = [(matrix.rows.title or "name", matrix.row_names), *labels]
    room = width - sum(3 + max(map(len, (title, *column[:_ROWS_SHOWN]))) for title, column in texts)
    ends = accumulate(3 + max(_WIDTH_OF_A_NUMBER, len(name)) for name in matrix.column_names)
    count = max(1, sum(end <= room for end in ends))
    title = "Prepared matrix" + (f", its first {counted(count, 'column')}" if count < matrix.shape[1] else "")
    return Table(
        title, named_columns([*texts, *zip(matrix.column_names[:count], matrix.values.T, strict=False)])
    )

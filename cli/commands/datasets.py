"""`clustty datasets`: the bundled data."""

from typing import Any

import click

from ...core.table import Table
from ...data import DATASETS
from ..options import chosen, options_of
from ..output import PrintOptions


@click.command()
@options_of(PrintOptions)
def command(**values: Any) -> None:
    """List the bundled data sets. Any command takes their names as SOURCE.

    \b
    Example:
      clustty datasets
    """
    sets = DATASETS.values()
    columns = {
        "name": [each.name for each in sets],
        "rows": [each.shape[0] for each in sets],
        "columns": [each.shape[1] for each in sets],
        "labels": [each.labels for each in sets],
        "summary": [each.summary for each in sets],
        "credit": [each.credit for each in sets],
    }
    table, printer = Table("Bundled data sets", columns), chosen(PrintOptions, values).printer
    if printer.as_json:
        printer.json({"datasets": table.records()})
    elif printer.on_terminal:
        # The credits would not fit beside the rest in 80 columns.
        printer.table(Table(table.title, {name: columns[name] for name in columns if name != "credit"}))
        printer.summary("Please cite:", *(f"  {each.name}: {each.credit}" for each in sets))
    else:
        printer.table(table, main=True)

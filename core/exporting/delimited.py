"""A table as TSV or CSV."""

import csv
from typing import TextIO

from ..table import Table
from ..text import printable


def write_delimited(table: Table, stream: TextIO, separator: str) -> None:
    writer = csv.writer(stream, delimiter=separator, lineterminator="\n")
    writer.writerow(map(printable, table.columns))
    writer.writerows(
        [printable(cell) if isinstance(cell, str) else cell for cell in row] for row in table.rows()
    )

"""A result table for a terminal."""

from itertools import islice

from rich import box
from rich.table import Table as RichTable
from rich.text import Text

from ...core.table import Table
from ...core.text import column_text, counted, printable
from ...core.viewing.colours import cluster_colour


def rich_table(table: Table, most_rows: int) -> RichTable:
    shown = Table(table.title, {name: column[:most_rows] for name, column in table.columns.items()})
    rows = list(islice(shown.rows(), most_rows))
    hidden = len(table) - len(rows)
    drawn = RichTable(
        title=Text(printable(table.title), style="bold"),
        title_justify="left",
        caption=f"… and {counted(hidden, 'more row')}; pipe this, or use -o, for all." if hidden else None,
        caption_justify="left",
        box=box.SIMPLE_HEAD,
        pad_edge=False,
        min_width=max(len(table.title), 60 if hidden else 0),
    )
    for place, name in enumerate(table.columns):
        is_text = any(isinstance(row[place], str) for row in rows)
        is_prose = is_text and any(len(row[place] or "") > 30 for row in rows)
        drawn.add_column(Text(printable(name)), justify="left" if is_text else "right", no_wrap=not is_prose)
    texts = [column_text([row[place] for row in rows]) for place in range(len(table.columns))]
    for row in rows:
        drawn.add_row(
            *(
                _cell(name, value, text(value))
                for name, value, text in zip(table.columns, row, texts, strict=True)
            )
        )
    return drawn


def _cell(column: str, value: object, text: str) -> Text:
    style = f"bold {cluster_colour(value - 1)}" if column == "cluster" and isinstance(value, int) else ""
    return Text(text, style=style, no_wrap=True, overflow="ellipsis")

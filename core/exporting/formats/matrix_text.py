"""The prepared matrix, in a form that reads back to the same values, names and annotations."""

import io
from collections.abc import Iterable, Sequence
from typing import TextIO

import numpy as np

from ...formulas import guarded
from ...matrix import Floats, Matrix
from ...running.progress import Progress, silent
from ...running.resources import thread_count
from ...running.threads import run_tasks
from ..delimited import write_rows

MISSING = "NA"

_CELLS_PER_BLOCK = 1 << 17


def write_matrix(matrix: Matrix, stream: TextIO, separator: str, progress: Progress = silent) -> None:
    """Row annotations follow the names, and column annotations stand under the header."""
    write_rows((map(guarded, row) for row in top_rows(matrix)), stream, separator)
    texts = [matrix.row_names, *matrix.rows.annotations.values()]
    size = max(1, _CELLS_PER_BLOCK // matrix.shape[1])

    def lines(first: int) -> str:
        block = slice(first, first + size)
        starts = io.StringIO()
        cells = zip(*(map(guarded, column[block]) for column in texts), strict=True)
        write_rows(((*row, "") for row in cells), starts, separator)
        numbers = number_lines(matrix.values[block], separator, MISSING)
        return "".join(map("{}{}\n".format, starts.getvalue().split("\n"), numbers))

    firsts, at_once = range(0, matrix.shape[0], size), 4 * thread_count()
    for place in range(0, len(firsts), at_once):
        progress("Writing the matrix", place / len(firsts))
        stream.writelines(run_tasks(lines, firsts[place : place + at_once]))


def top_rows(matrix: Matrix) -> list[Sequence[str]]:
    blanks = [""] * len(matrix.rows.annotations)
    return [
        [matrix.rows.title or "name", *matrix.rows.annotations, *matrix.column_names],
        *([key, *blanks, *texts] for key, texts in matrix.columns.annotations.items()),
    ]


def number_lines(values: Floats, separator: str, missing: str) -> Iterable[str]:
    """Each row with the fewest digits that read back exactly, which pyarrow finds sooner than `repr`."""
    import pyarrow as pa
    import pyarrow.compute as pc

    # From buffers, because `pa.array` imports pandas.
    flat = np.ascontiguousarray(values).reshape(-1)
    present = pa.py_buffer(np.packbits(flat == flat, bitorder="little"))
    numbers = pa.Array.from_buffers(pa.float64(), len(flat), [present, pa.py_buffer(flat)])
    edges = pa.py_buffer(np.arange(0, len(flat) + 1, values.shape[1], dtype=np.int32))
    cells = pc.call_function("coalesce", [numbers.cast(pa.string()), missing])
    rows = pa.Array.from_buffers(pa.list_(pa.string()), len(values), [None, edges], children=[cells])
    return pc.call_function("binary_join", [rows, separator]).to_pylist()

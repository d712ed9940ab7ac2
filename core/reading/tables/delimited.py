"""A delimited table as a matrix."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...errors import InputError
from ...matrix import Axis, Floats, Matrix, Texts
from ...running.progress import Progress
from ...text import counted, listed
from ..decisions import Decision, Reading
from ..files.opening import File
from ..options import FileOptions
from .body import read_body
from .columns import Columns, is_text
from .formats import TOTAL_ROWS, Format
from .layout import find_layout
from .titles import unused_key

_ROWS_AT_EACH_END = 8
"""Where rows of totals are looked for."""


def read_delimited(file: File, options: FileOptions, progress: Progress) -> Reading:
    layout = find_layout(file, options)
    _check_last_line(file, layout.format)
    body = read_body(file, layout, progress)
    if not len(body.values):
        raise InputError(f"{file.name} has a header but no rows of data.")
    for place, cells in zip(layout.columns.texts, body.texts, strict=True):
        if place in layout.columns.guessed and not is_text(
            cells[:: len(cells) // 5000 + 1], layout.notation.missing
        ):
            # The sample misled: this column is numbers after all, and reading it so names the bad cell.
            return read_delimited(
                file, replace(options, data_columns=(*options.data_columns, str(place + 1))), progress
            )
    _check_shape(file.name, layout.format, body.values.shape, options)
    matrix = assembled(body.values, body.texts, layout.columns, layout.column_annotations)
    decisions = list(layout.decisions)
    if body.footnotes:
        finding = (
            f"{counted(len(body.footnotes), 'line')} of text under the table, from line {body.footnotes[0]}"
        )
        decisions.append(Decision("Passed over", finding, notable=True))
    return without_totals(Reading(matrix, tuple(decisions)), options)


def assembled(
    values: Floats, texts: Sequence[Sequence[str]], columns: Columns, column_annotations: Mapping[str, Texts]
) -> Matrix:
    """`texts` are the cells of `columns.texts`."""
    by_place = dict(zip(columns.texts, map(tuple, texts), strict=True))
    rows = (
        Axis.numbered(len(values))
        if columns.names is None
        else Axis(by_place.pop(columns.names), title=columns.titles[columns.names])
    )
    annotations: dict[str, Texts] = {}
    for place, cells in by_place.items():
        annotations[unused_key(columns.title(place), annotations)] = cells
    names = tuple(columns.titles[place] or str(number) for number, place in enumerate(columns.data, 1))
    return Matrix(values, replace(rows, annotations=annotations), Axis(names, column_annotations))


def without_totals(reading: Reading, options: FileOptions) -> Reading:
    names = reading.matrix.row_names
    ends = {*range(len(names))[:_ROWS_AT_EACH_END], *range(len(names))[-_ROWS_AT_EACH_END:]}
    totals = {place for place in ends if TOTAL_ROWS.fullmatch(names[place])}
    # A spreadsheet fills a footnote's row with empty cells.
    for place in reversed(range(len(names))[-_ROWS_AT_EACH_END:]):
        if place not in totals and not (
            names[place].count(" ") > 1 and np.isnan(reading.matrix.values[place]).all()
        ):
            break
        totals.add(place)
    if options.plain or not totals or len(totals) == len(names):
        return reading
    matrix = reading.matrix.take_rows([place for place in range(len(names)) if place not in totals])
    finding = listed([names[place] for place in sorted(totals)])
    return Reading(
        matrix, (*reading.decisions, Decision("Rows that are not data", finding, "--plain", notable=True))
    )


def _check_last_line(file: File, form: Format) -> None:
    if form.last_line:
        file.stream.seek(max(0, file.size - 100_000))
        if form.last_line.encode() not in file.stream.read():
            raise InputError(f"{file.name} is cut short, as it lacks {form.last_line}; download it again.")


def _check_shape(name: str, form: Format, shape: tuple[int, ...], options: FileOptions) -> None:
    declared = form.declared_shape
    if declared and shape != declared and options == FileOptions():
        raise InputError(
            f"{name} declares {declared[0]:,} × {declared[1]:,} values but holds {shape[0]:,} × {shape[1]:,}; "
            "it may be cut short, or if it was edited, give --skip 2 to read it as it is."
        )

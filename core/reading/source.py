"""From a source to a Matrix: `read_file` reads it, and `arrange` orients it and joins other files to it."""

from dataclasses import replace
from typing import Any

from ..errors import InputError
from ..matrix import Matrix
from ..running.progress import Progress, silent
from .decisions import Decision, Reading
from .files.opening import File, PathLike, Piped, exists, hashing, opened, rereadable
from .options import ArrangeOptions, FileOptions, ReadOptions


def read_matrix(source: PathLike | Piped, *, progress: Progress = silent, **options: Any) -> Matrix:
    """Reads a file, `-`, a saved run or a bundled data set. The keywords are those of `ReadOptions`."""
    for repeated in ("annotate", "text_columns", "data_columns", "na"):
        given = options.get(repeated, ())
        options[repeated] = tuple(map(str, given if isinstance(given, list | tuple) else [given]))
    chosen = ReadOptions(**options)
    return arrange(read_file(source, chosen.of_file, progress).matrix, chosen)


def read_file(
    source: PathLike | Piped, options: FileOptions | None = None, progress: Progress = silent
) -> Reading:
    """To read a pipe more than once, pass what `rereadable` gives for it."""
    source = rereadable(source, progress)
    with opened(source) as file, hashing(file) as checksum:
        reading = _read_opened(file, options or FileOptions(), progress)
        notes = tuple(str(decision) for decision in reading.decisions if decision.notable)
        matrix = replace(reading.matrix, notes=notes + reading.matrix.notes, checksum=checksum())
    return Reading(matrix, reading.decisions)


def arrange(matrix: Matrix, options: ArrangeOptions) -> Matrix:
    """`matrix` is as `read_file` gave it."""
    return matrix.transpose() if options.transpose else matrix


def _read_opened(file: File, options: FileOptions, progress: Progress) -> Reading:
    from .files.decoding import decoded, is_workbook
    from .files.unpacking import unpacked
    from .tables.delimited import read_delimited
    from .text_files import PARQUET_START

    inside = unpacked(file, options.sheet, progress)
    decisions = list(inside.decisions)
    if inside.file.start().startswith(PARQUET_START):
        from .tables.parquet import read_parquet

        reading = read_parquet(inside.file, options, progress)
    else:
        text, about_text = decoded(inside.file, options, progress)
        decisions += about_text
        reading = read_delimited(text, options, progress)
    return Reading(reading.matrix, (*decisions, *reading.decisions))

"""From a source to a Matrix: `read_file` reads it, and `arrange` orients it and joins other files to it."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...data import DATASETS
from ..errors import InputError
from ..matrix import Matrix
from ..running.progress import Progress, silent
from ..saving.archive import is_saved_run, load_run
from . import bundled
from .decisions import Decision, Reading
from .files.decoding import decoded, is_parquet
from .files.opening import File, PathLike, Piped, exists, hashing, opened, rereadable
from .files.unpacking import unpacked
from .noticing import noticed
from .options import ArrangeOptions, FileOptions, ReadOptions
from .tables.delimited import read_delimited
from .text_files import read_table


def read_matrix(source: PathLike | Piped, *, progress: Progress = silent, **options: Any) -> Matrix:
    """Reads a file, `-`, a saved run or a bundled data set. The keywords are those of `ReadOptions`."""
    for declared in ReadOptions.declared():
        given = options.get(declared.name)
        if declared.kind is str and given is not None:
            several = given if isinstance(given, list | tuple) else [given]
            options[declared.name] = tuple(map(str, several)) if declared.repeats else str(given)
    chosen = ReadOptions(**options)
    return arrange(read_file(source, chosen.of_file, progress).matrix, chosen)


def read_file(
    source: PathLike | Piped, options: FileOptions | None = None, progress: Progress = silent
) -> Reading:
    """To read a pipe more than once, pass what `rereadable` gives for it."""
    source = rereadable(source, progress)
    options = options or FileOptions()
    # A folder of results may well be called yeast.
    if isinstance(source, str) and (not exists(source) or (source in DATASETS and Path(source).is_dir())):
        return _read_bundled(source, options)
    with opened(source) as file, hashing(file) as checksum:
        if isinstance(source, str) and is_saved_run(source):
            return _read_saved_run(source, checksum, progress)
        reading = _read_opened(file, options, progress)
        decided = tuple(str(decision) for decision in reading.decisions if decision.notable)
        notes = decided + reading.matrix.notes + noticed(reading.matrix)
        return Reading(replace(reading.matrix, notes=notes, checksum=checksum()), reading.decisions)


def arrange(matrix: Matrix, options: ArrangeOptions) -> Matrix:
    """`matrix` is as `read_file` gave it. Annotations come first, so that one of them can be the labels."""
    if options.transpose:
        matrix = matrix.transpose()
    for path in options.annotate:
        from .joining.annotations import with_annotations

        matrix = with_annotations(matrix, read_table(path))
    if options.labels is not None:
        from .joining.labels import with_labels

        matrix = with_labels(matrix, options.labels)
    return matrix


def _read_bundled(name: str, options: FileOptions) -> Reading:
    if name not in DATASETS:
        hint = "" if {".", "/"} & set(name) else f"; the bundled data sets are {', '.join(DATASETS)}"
        raise InputError(f"There is no file {name}{hint}.")
    dataset = DATASETS[name]
    matrix = read_file(dataset.path, bundled.options_for(dataset, options)).matrix
    decision = Decision("Bundled data set", f"{dataset.summary} ({dataset.credit})")
    return Reading(bundled.described(matrix, dataset), (decision,))


def _read_saved_run(path: str, checksum: Callable[[], str], progress: Progress) -> Reading:
    """Its rows, as they were clustered, are now the file's own."""
    run = load_run(path, progress)
    matrix = replace(run.data.matrix, notes=(), transposed=False, checksum=checksum())
    return Reading(matrix, (Decision("Saved run", f"the prepared matrix of `{run.job.command()}`"),))


def _read_opened(file: File, options: FileOptions, progress: Progress) -> Reading:
    inside = unpacked(file, options.sheet, progress)
    decisions = list(inside.decisions)
    if is_parquet(inside.file):
        from .tables.parquet import read_parquet

        reading = read_parquet(inside.file, options, progress)
    else:
        text, about_text = decoded(inside.file, options, progress)
        decisions += about_text
        reading = read_delimited(text, options, progress)
    matrix = reading.matrix if inside.labels is None else _with_labels_beside(reading.matrix, inside.labels)
    return Reading(matrix, (*decisions, *reading.decisions))


def _with_labels_beside(matrix: Matrix, labels: File) -> Matrix:
    """Nobody asked for these labels, so a fault in them does not keep the matrix from being read."""
    from .joining.labels import with_labels_of

    try:
        return with_labels_of(matrix, labels, either_axis=True).noting(f"Labels come from {labels.name}.")
    except InputError as error:
        return matrix.noting(f"The archive's labels are not used. {error}")

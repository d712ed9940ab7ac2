"""Centroids that the user gives as the start, from a file or from Python."""

import os
from collections import Counter

import numpy as np

from ...errors import InputError
from ...matrix import Axis, Floats, Matrix, MatrixLike, as_matrix
from ...text import counted, listed
from ..distances import Distance
from ..options import STARTS
from .space import squarable


def given_start(init: "str | os.PathLike[str] | MatrixLike", columns: Axis, distance: Distance) -> Floats:
    """k × `columns`, in the space of `distance`."""
    given = _read(os.fspath(init)) if isinstance(init, str | os.PathLike) else as_matrix(init)
    centroids = _in_columns(given, columns)
    if not len(centroids) or not np.isfinite(centroids).all():
        raise InputError("The start centroids have missing values; give every centroid a value per column.")
    centroids = distance.space(squarable(centroids))
    if distance.spherical and not centroids.any(axis=1).all():
        flat = int(centroids.any(axis=1).argmin()) + 1
        raise InputError(f"Start centroid {flat} is flat, so it has no {distance.name} with any row.")
    return np.array(centroids, order="C")


def _read(path: str) -> Matrix:
    from ...reading.files.carried import carried_text
    from ...reading.source import read_matrix

    if path != "-" and not os.path.lexists(path) and carried_text(path) is None:
        raise InputError(
            f"init must be {', '.join(STARTS)} or a file of centroids; there is no file {path!r}."
        )
    return read_matrix(path)


def _in_columns(given: Matrix, columns: Axis) -> Floats:
    names, wanted = _keys(given.columns), _keys(columns)
    if names == wanted:
        return given.values
    copies, places = Counter(names), {name: place for place, name in enumerate(names)}
    if (
        _is_named(given.columns)
        and len(set(wanted)) == len(wanted)
        and all(copies[name] == 1 for name in wanted)
    ):
        return given.values[:, [places[name] for name in wanted]]
    if _is_named(given.columns) and _is_named(columns):
        absent = [name for name, key in zip(columns.names, wanted, strict=True) if key not in places]
        fault = f"lack the columns {listed(absent)}" if absent else "repeat column names in another order"
        raise InputError(f"The start centroids {fault}; name their columns as in the data, or not at all.")
    if len(names) != len(wanted):
        raise InputError(
            f"The start centroids have {counted(len(names), 'column')}, but the data has {len(wanted):,}; "
            "give a centroid per row, with a value per column."
        )
    return given.values


def _keys(columns: Axis) -> list[str]:
    return [name.strip().casefold() for name in columns.names]


def _is_named(columns: Axis) -> bool:
    """Files without a header count their columns from 1, and DataFrames from 0."""
    return all(columns.names != tuple(map(str, range(first, first + len(columns)))) for first in (0, 1))

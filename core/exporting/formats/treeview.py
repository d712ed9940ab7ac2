"""Cluster 3.0's files, which TreeView opens: .kgg, and .cdt with .gtr."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from ...comparing.runs import clusters_of
from ...formulas import guarded
from ...viewing.order import shown_order
from ...viewing.view import View
from ..request import Files, Request, as_lines, as_text
from .matrix_text import number_lines

if TYPE_CHECKING:
    from ...trees.result import Tree

_CELLS_PER_BLOCK = 1 << 17


def kgg_files(request: Request) -> Files:
    rows, clusters = request.run.data.matrix.rows, clusters_of(request.run).groups.tolist()
    members = ((rows.names[row], str(clusters[row])) for row in shown_order(request.run, View()).tolist())
    return {request.path: as_lines([(rows.title or "name", "GROUP"), *members])}


def cdt_files(request: Request) -> Files:
    files = {request.path: as_text(lambda text: text.writelines(_cdt_lines(request)))}
    if request.run.tree:
        files[request.path.with_suffix(".gtr")] = as_lines(_gtr_rows(request.run.tree))
    return files


def _cdt_lines(request: Request) -> Iterator[str]:
    matrix, has_tree = request.run.data.matrix, request.run.tree is not None
    header = [*["GID"] * has_tree, matrix.rows.title or "name", "NAME", "GWEIGHT", *matrix.column_names]
    yield "\t".join(map(guarded, header)) + "\n"
    yield "\t".join(["EWEIGHT", *[""] * (2 + has_tree), *["1"] * matrix.shape[1]]) + "\n"
    descriptions = matrix.rows.descriptions or matrix.row_names
    order, size = shown_order(request.run, View()), max(1, _CELLS_PER_BLOCK // matrix.shape[1])
    for first in range(0, len(order), size):
        request.progress("Writing the matrix", first / len(order))
        rows = order[first : first + size]
        for row, numbers in zip(rows.tolist(), number_lines(matrix.values[rows], "\t", ""), strict=True):
            name = matrix.row_names[row]
            cells = [
                *[f"GENE{row}X"] * has_tree,
                guarded(name),
                guarded(descriptions[row] or name),
                "1",
                numbers,
            ]
            yield "\t".join(cells) + "\n"


def _gtr_rows(tree: Tree) -> Iterator[list[str]]:
    rows = len(tree.order)
    ids = [*(f"GENE{row}X" for row in range(rows)), *(f"NODE{merge}X" for merge in range(1, rows))]
    as_shown = np.take_along_axis(tree.merges, tree.spans[tree.merges, 0].argsort(axis=1), axis=1)
    for node, ((left, right), height) in enumerate(
        zip(as_shown.tolist(), tree.heights.tolist(), strict=True), rows
    ):
        yield [ids[node], ids[left], ids[right], repr(1 - height)]

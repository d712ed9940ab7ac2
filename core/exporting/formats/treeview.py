"""Cluster 3.0's files, which TreeView opens: .kgg, and .cdt with .gtr."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from ...comparing.runs import clusters_of
from ...formulas import guarded
from ...running.blocks import row_blocks
from ...viewing.order import shown_order
from ...viewing.view import View
from ..request import Files, Request, as_lines, as_text
from .matrix_text import number_lines

if TYPE_CHECKING:
    from ...trees.result import Tree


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
    """The first column, which links each row to the .gtr file, is there only for a tree."""
    matrix, order = request.run.data.matrix, shown_order(request.run, View())
    names, descriptions = matrix.row_names, matrix.rows.descriptions or matrix.row_names

    def line(link: str, *cells: str) -> str:
        return "\t".join([link, *cells] if request.run.tree else cells) + "\n"

    yield line("GID", *map(guarded, [matrix.rows.title or "name", "NAME", "GWEIGHT", *matrix.column_names]))
    blanks = ["", "", ""] if request.run.tree else ["", ""]
    yield "\t".join(["EWEIGHT", *blanks, *["1"] * matrix.shape[1]]) + "\n"
    for block in row_blocks(matrix.shape):
        request.progress("Writing the matrix", block.start / len(order))
        rows = order[block]
        for row, numbers in zip(rows.tolist(), number_lines(matrix.values[rows], "\t", ""), strict=True):
            yield line(
                f"GENE{row}X", guarded(names[row]), guarded(descriptions[row] or names[row]), "1", numbers
            )


def _gtr_rows(tree: Tree) -> Iterator[list[str]]:
    rows = len(tree.order)
    ids = [*(f"GENE{row}X" for row in range(rows)), *(f"NODE{merge}X" for merge in range(1, rows))]
    as_shown = np.take_along_axis(tree.merges, tree.spans[tree.merges, 0].argsort(axis=1), axis=1)
    for node, ((left, right), height) in enumerate(
        zip(as_shown.tolist(), tree.heights.tolist(), strict=True), rows
    ):
        yield [ids[node], ids[left], ids[right], repr(1 - height)]

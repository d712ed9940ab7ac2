"""The bundled data sets as matrices, with their labels and gene descriptions."""

from dataclasses import replace

from ... import data
from ..matrix import Axis, Matrix
from .options import FileOptions
from .text_files import read_text


def bundled_sets() -> dict[str, str]:
    """Each one's name and summary."""
    return {name: dataset.summary for name, dataset in data.DATASETS.items()}


def options_for(dataset: data.Dataset, given: FileOptions) -> FileOptions:
    """Their form is known, so nothing is guessed."""
    labels = (dataset.labels,) if dataset.labels else ()
    return FileOptions(
        separator="tab", header="yes", row_names="1", text_columns=labels + given.text_columns, plain=True
    )


def described(matrix: Matrix, dataset: data.Dataset) -> Matrix:
    rows = with_yeast_genes(matrix.rows) if dataset.yeast_genes else matrix.rows
    return replace(matrix, rows=replace(rows, label_key=dataset.labels))


def with_yeast_genes(rows: Axis) -> Axis:
    """Adds the annotations `gene` and `description`, empty for a name that is no known ORF."""
    known = {
        orf: about for orf, *about in (line.split("\t") for line in read_text(data.YEAST_GENES).split("\n"))
    }
    genes, descriptions = zip(*(known.get(data.orf_of(name)) or ("", "") for name in rows.names), strict=True)
    return replace(rows, annotations={**rows.annotations, "gene": genes, "description": descriptions})

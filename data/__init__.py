"""The bundled data: a catalogue of plain tab-separated tables, and the yeast annotation.

Every table has a header, the row's name in its first column, and no missing cell.
"""

from pathlib import Path
from typing import NamedTuple

_FOLDER = Path(__file__).parent
_CHO = "Cho et al. 1998, Mol Cell 2:65"

YEAST_GENES = _FOLDER / "yeast" / "genes.tsv.gz"
"""Columns orf, symbol and description. The symbol is empty for a gene that has none."""
YEAST_GO_SLIM = _FOLDER / "yeast" / "go-slim.gmt.gz"
"""A line per set: its readable name, its GO identifier, and its ORFs."""


class Dataset(NamedTuple):
    name: str
    summary: str
    shape: tuple[int, int]
    credit: str
    path: Path
    """Compressed if it ends in .gz."""
    labels: str | None = None
    """The second column, if it holds the rows' classes. Every other column is numbers."""
    yeast_genes: bool = False
    """Whether `orf_of` finds the rows in `YEAST_GENES`."""


DATASETS = {
    each.name: each
    for each in (
        Dataset(
            "yeast",
            "Cell cycle: varying genes × times",
            (390, 15),
            _CHO,
            _FOLDER / "tables" / "yeast.tsv",
            yeast_genes=True,
        ),
        Dataset(
            "yeast-raw",
            "Cell cycle: all probes × times",
            (6601, 17),
            _CHO,
            _FOLDER / "tables" / "yeast-raw.tsv.gz",
            yeast_genes=True,
        ),
        Dataset(
            "iris",
            "Flowers × measurements in cm",
            (150, 4),
            "Anderson 1935; Fisher 1936",
            _FOLDER / "tables" / "iris.tsv",
            labels="species",
        ),
        Dataset(
            "breast",
            "Cancer patients × prognosis genes",
            (144, 70),
            "van 't Veer et al. 2002; van de Vijver et al. 2002",
            _FOLDER / "tables" / "breast.tsv.gz",
            labels="event",
        ),
        Dataset(
            "tumours",
            "Childhood tumours × genes",
            (83, 2308),
            "Khan et al. 2001, Nat Med 7:673",
            _FOLDER / "tables" / "tumours.tsv.gz",
            labels="type",
        ),
    )
}


def orf_of(name: str) -> str:
    """'YER070w/RNR1' gives 'YER070W'."""
    return name.partition("/")[0].upper()

"""The options that override what the reader decides, and what it joins to the matrix."""

from dataclasses import dataclass

from ..options import Options, option


@dataclass(frozen=True, kw_only=True)
class ReadOptions(Options):
    transpose: bool = option(False, "Cluster the file's columns instead of its rows.")
    labels: str | None = option(
        None, "Known classes: a column of the source, FILE, FILE:COLUMN or name-prefix.", metavar="LABELS"
    )
    annotate: tuple[str, ...] = option((), "A table of annotations, joined by name.", metavar="FILE")

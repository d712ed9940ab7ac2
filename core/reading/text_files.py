"""Files that are read as text: lists of names, and tables of labels and annotations."""

from collections import Counter
from dataclasses import dataclass
from itertools import dropwhile, takewhile

from ..errors import InputError
from ..formulas import unguarded
from ..matrix import Texts
from ..running.progress import silent
from ..running.resources import require_memory
from .files.decoding import decoded, is_parquet
from .files.opening import File, PathLike, opened
from .files.unpacking import refusing_damage, unpacked
from .layout.separators import choose_separator
from .options import FileOptions
from .records import Record, lines_of, records


@dataclass(frozen=True)
class TextTable:
    """Rows of equal width, without titles and comments. The caller says whether the first is a header."""

    name: str
    rows: list[list[str]]

    @property
    def header(self) -> list[str]:
        return self.rows[0]


def read_text(path: PathLike) -> str:
    """The decoded and decompressed text of a file or of `-`, each line ending in a line feed."""
    with opened(path) as file:
        return "\n".join(lines_in(readable(file))) + "\n"


def read_names(path: PathLike) -> Texts:
    """A list of names: one a line, the first column of a table, or all on one line."""
    with opened(path) as file:
        lines = [line for line in lines_in(readable(file)) if line.strip() and not line.startswith("#")]
    separator = choose_separator(lines, of_numbers=False)
    # A name may hold spaces and bars, but R's write.table quotes what it separates by spaces.
    if separator in " |" and len(lines) > 1 and not lines[-1].startswith('"'):
        separator = "\t"
    rows = [unguarded(tuple(record.cells)) for record in records(lines, separator)]
    if not rows:
        raise InputError(f"{file.name} lists no names.")
    if len(rows) == 1:
        return tuple(filter(None, map(str.strip, rows[0])))
    # R writes a vector under the title x, and numbers its rows.
    if [*filter(None, rows[0])] == ["x"] and len(rows[1]) == 2:
        return tuple(cells[-1].strip() for cells in rows[1:])
    return tuple(filter(None, (cells[0].strip() for cells in rows)))


def read_table(path: PathLike) -> TextTable:
    with opened(path) as file:
        return table_of(readable(file))


def readable(file: File) -> File:
    """Unpacked, and decoded unless it is Parquet."""
    file = unpacked(file, None, silent).file
    return file if is_parquet(file) else decoded(file, FileOptions(), silent)[0]


def lines_in(file: File) -> list[str]:
    """Of a `readable` file."""
    if is_parquet(file):
        return ["\t".join(cells) for cells in table_of(file).rows]
    if file.size > 10**7:
        require_memory(15 * file.size, f"Reading {file.name} as text", "keep only the columns that you need")
    return lines_of(file.rewound().read())


def table_of(file: File) -> TextTable:
    """Of a `readable` file."""
    if is_parquet(file):
        from .tables.parquet import parquet_columns, texts_of

        with refusing_damage(file.name, "Parquet"):
            titles, arrays, _ = parquet_columns(file)
            return TextTable(file.name, [titles, *map(list, zip(*map(texts_of, arrays), strict=True))])
    lines = lines_in(file)
    found = list(records(lines, choose_separator(lines[:200], of_numbers=False)))
    uncommented = [record for record in found if not record.is_commented]
    if not uncommented:
        raise InputError(f"{file.name} is empty.")
    width = Counter(len(record.cells) for record in reversed(uncommented)).most_common(1)[0][0]
    rows = [[*unguarded(tuple(map(str.strip, record.cells)))] for record in uncommented]
    rows = [*dropwhile(lambda cells: _is_title(cells, width), rows[:-1]), rows[-1]]
    if header := _commented_header(found, width):
        rows.insert(0, header)
    elif len(rows[0]) == width - 1:
        rows[0].insert(0, "")
    width = max(width, len(rows[0]))
    for record in uncommented:
        if any(map(str.strip, record.cells[width:])) and record.cells != uncommented[0].cells:
            raise InputError(
                f"Line {record.line} of {file.name} has too many cells; a name may hold the separator."
            )
    return TextTable(file.name, [cells[:width] + [""] * (width - len(cells)) for cells in rows])


def _is_title(cells: list[str], width: int) -> bool:
    """One cell of text; over two columns, a single word is R's header without its corner."""
    return width > 1 and bool(cells[0]) and not any(cells[1:]) and (width > 2 or " " in cells[0])


def _commented_header(found: list[Record], width: int) -> list[str] | None:
    """As in `#SampleID`. Several such lines, as cBioPortal writes, stand above the real header."""
    full = [cells for _, cells in takewhile(lambda row: row.is_commented, found) if len(cells) == width]
    if len(full) != 1 or width == 1 or full[0][0].startswith("# ") or not all(full[0]):
        return None
    return [full[0][0][1:], *full[0][1:]]

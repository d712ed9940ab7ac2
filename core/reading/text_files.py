"""Files that are read as text: lists of names, and tables of labels and annotations."""

from collections import Counter
from dataclasses import dataclass

from ..errors import InputError
from ..matrix import Texts
from ..running.progress import silent
from .files.decoding import decoded, with_line_feeds
from .files.limits import check_unpacked_size
from .files.opening import File, PathLike, opened
from .files.unpacking import refusing_damage, unpacked
from .options import FileOptions
from .tables.records import lines_of, records
from .tables.separators import choose_separator

PARQUET_START = b"PAR1"


@dataclass(frozen=True)
class TextTable:
    """Rows of equal width, without titles and comments. Whether the first is a header is the caller's to say."""

    name: str
    rows: list[list[str]]

    @property
    def header(self) -> list[str]:
        return self.rows[0]


def read_text(path: PathLike) -> str:
    """The decoded and decompressed text of a file or of `-`, its lines ending in line feeds."""
    with opened(path) as file:
        return _text_of(unpacked(file, None, silent).file).decode()


def read_names(path: PathLike) -> Texts:
    """A list of names: one a line, the first column of a table, or all on one line."""
    with opened(path) as file:
        lines = lines_of(_text_of(unpacked(file, None, silent).file))
    lines = [line for line in lines if line.strip() and not line.startswith("#")]
    if not lines:
        raise InputError(f"{file.name} lists no names.")
    separator = choose_separator(lines, of_numbers=False)
    # A name may hold spaces and bars, but R's write.table quotes what it separates by spaces.
    if separator in " |" and len(lines) > 1 and not lines[-1].startswith('"'):
        separator = "\t"
    rows = [record.cells for record in records(lines, separator)]
    if len(rows) == 1:
        return tuple(filter(None, map(str.strip, rows[0])))
    # R writes a vector under the title x, and numbers its rows.
    if [*filter(None, rows[0])] == ["x"]:
        return tuple(cells[-1].strip() for cells in rows[1:])
    return tuple(filter(None, (cells[0].strip() for cells in rows)))


def read_table(path: PathLike) -> TextTable:
    with opened(path) as file:
        return table_of(file)


def table_of(file: File) -> TextTable:
    file = unpacked(file, None, silent).file
    if file.start().startswith(PARQUET_START):
        from .tables.parquet import parquet_columns, texts_of

        with refusing_damage(file.name, "Parquet"):
            titles, arrays, _ = parquet_columns(file)
            return TextTable(file.name, [titles, *map(list, zip(*map(texts_of, arrays), strict=True))])
    lines = lines_of(_text_of(file))
    found = list(records(lines, choose_separator(lines[:200], of_numbers=False)))
    if not found:
        raise InputError(f"{file.name} is empty.")
    width = Counter(len(record.cells) for record in reversed(found)).most_common(1)[0][0]
    rows = [
        [cell.strip() for cell in record.cells]
        for place, record in enumerate(found)
        if not record.is_commented or (len(record.cells) == width and not _is_commented(found, place + 1))
    ]
    while len(rows) > 1 and width > 1 and _is_title(rows[0], width):
        del rows[0]
    if len(rows) > 1 and len(rows[0]) == width - 1:
        rows[0].insert(0, "")
    width = max(map(len, rows), default=0)
    if not rows or width * len(rows) > 10 * sum(map(len, rows)):
        raise InputError(f"{file.name} is not a table; its lines should have the same number of cells.")
    return TextTable(file.name, [cells + [""] * (width - len(cells)) for cells in rows])


def _is_commented(found: list, place: int) -> bool:
    return place < len(found) and found[place].is_commented


def _is_title(cells: list[str], width: int) -> bool:
    """One cell of text; over two columns, a single word is R's header without its corner."""
    return bool(cells[0]) and not any(cells[1:]) and (width > 2 or " " in cells[0])


def _text_of(file: File) -> bytes:
    check_unpacked_size(file.name, file.size, None)
    return with_line_feeds(decoded(file, FileOptions(), silent)[0].rewound().read())

"""Where a table starts, and whether its first row is a header."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from ...errors import InputError
from ..decisions import Decision
from .formats import Format
from .notation import is_number, is_whole
from .records import Record
from .titles import titles_names

_MOST_COLUMNS_JUDGED = 200


@dataclass(frozen=True)
class Top:
    """The top of a table. Whatever stands above it is titles and comments."""

    header: Record | None
    annotation_rows: Sequence[Record]
    body: Sequence[Record]
    """The first rows of data."""
    decision: Decision


def find_top(
    name: str, head: Sequence[Record], form: Format, wanted: str | None, missing: frozenset[str]
) -> Top:
    """`wanted` is the --header option."""
    if form.header is not None and wanted != "no":
        start = form.header + 1 + (form.annotation_rows or 0)
        header = head[form.header]
        return Top(header, head[form.header + 1 : start], head[start:], _decided(header))
    table = _Shape.of(name, head, missing)
    start = next(place for place, record in enumerate(head) if table.holds_numbers(record))
    above = [record for record in head[:start] if table.could_be_header(record)]
    # Rows of nothing but missing values may come before the first with numbers.
    while start and table.is_all_missing(head[start - 1]) and (above or table.has_names):
        start -= 1
    above = [record for record in above if record.line < head[start].line]
    above = [record for record in above if not record.is_commented] or [
        record for record in above[-1:] if table.is_commented_header(record)
    ]
    if wanted == "no":
        body = [record for record in head if record.line >= (above or head[start:])[0].line]
        return Top(None, (), body, _decided(None))
    if above:
        header = _best_header(above)
        others = [row for row in above if row is not header and len(row.cells) >= table.width]
        return Top(header, others, head[start:], _decided(header))
    first, rest = head[start], head[start + 1 :]
    is_header, is_sure = (True, True) if wanted else table.judge_numeric_row(first, rest)
    if is_header:
        return Top(first, (), rest, _decided(first, "" if is_sure else ", though it holds numbers"))
    return Top(None, (), head[start:], _decided(None, "" if is_sure else f"; line {first.line} is data"))


def _decided(header: Record | None, doubt: str = "") -> Decision:
    finding = f"line {header.line}" if header else "none"
    return Decision("Header", finding + doubt, "--header", notable=bool(doubt))


def _best_header(rows: Sequence[Record]) -> Record:
    """Of several rows of text: one with a telling corner, then one whose cells differ, then the first."""

    def merit(row: Record) -> tuple[bool, bool, bool]:
        is_prose = any(cell.startswith(" ") for cell in row.cells)
        return not is_prose, len(set(row.cells)) == len(row.cells), titles_names(row.cells[0])

    return max(rows, key=merit)


@dataclass(frozen=True)
class _Shape:
    """What the rows of data look like."""

    width: int
    numeric: list[int]
    """Some of the columns that hold numbers."""
    missing: frozenset[str]

    @classmethod
    def of(cls, name: str, head: Sequence[Record], missing: frozenset[str]) -> "_Shape":
        rows = [row.cells for row in head if not row.is_commented] or [row.cells for row in head]
        rows = [cells for cells in rows if any(map(is_number, cells))]
        if not rows:
            raise InputError(
                f"{name} has no rows of numbers; if it is a table of them, give its --separator."
            )
        # Of widths that are as common, the later is that of the data rather than of a title.
        width = Counter(len(cells) for cells in reversed(rows)).most_common(1)[0][0]
        rows = [cells for cells in rows if len(cells) == width][-50:]
        judged = range(width) if width <= _MOST_COLUMNS_JUDGED else [*range(100), *range(width - 100, width)]
        numeric = [
            place
            for place in judged
            if (present := [cells[place] for cells in rows if cells[place].strip() not in missing])
            and 2 * sum(map(bool, map(is_number, present))) >= len(present)
        ]
        if not numeric:
            raise InputError(f"{name} has no column of numbers; if it should, give its --separator.")
        return cls(width, numeric, missing)

    @property
    def has_names(self) -> bool:
        return self.numeric[0] > 0

    def values_of(self, record: Record) -> list[str]:
        """Without the first column, which may be numbered names."""
        places = [place for place in self.numeric if place > 0] or self.numeric
        return [record.cells[place] for place in places if place < len(record.cells)]

    def holds_numbers(self, record: Record) -> bool:
        present = [cell for cell in self.values_of(record) if cell.strip() not in self.missing]
        numbers = sum(map(bool, map(is_number, present)))
        return numbers > 0 and 2 * numbers >= len(present) and not self._is_title(record)

    def _is_title(self, record: Record) -> bool:
        """Such as `Date:,2021`; a row of data that was cut short is not passed over as one."""
        cells = record.cells
        if record.is_commented:
            return len(cells) != self.width or not all(map(is_number, self.values_of(record)))
        return self.width > 3 and not any(cells[2:]) and (len(cells) == 2 or cells[0].endswith(":"))

    def is_all_missing(self, record: Record) -> bool:
        is_full = len(record.cells) == self.width and not record.is_commented
        values = [cell.strip() for cell in self.values_of(record)]
        is_padded_title = not any(values) and (" " in record.cells[0] or record.line == 1)
        return is_full and not is_padded_title and self.missing.issuperset(values)

    def could_be_header(self, record: Record) -> bool:
        filled = sum(map(bool, map(str.strip, record.cells)))
        if self.width == 2 and len(record.cells) == 1:
            return " " not in record.cells[0].strip()
        return filled >= min(2, self.width) and 2 * filled >= len(self.numeric)

    def is_commented_header(self, record: Record) -> bool:
        return (
            len(record.cells) == self.width or record.cells[0] == "#" and len(record.cells) == self.width + 1
        )

    def judge_numeric_row(self, first: Record, rest: Sequence[Record]) -> tuple[bool, bool]:
        """Whether a first row of numbers is a header (of time points, say), and whether that is sure."""
        below = [row for row in rest[:200] if len(row.cells) == self.width]
        corner = first.cells[0].strip()
        if not below:
            return False, True
        if len(first.cells) == self.width - 1 and self.has_names and is_number(corner):
            return True, True
        is_data_column = not self.has_names and not all(is_whole(row.cells[0]) for row in below)
        if titles_names(corner) and not (is_data_column and not corner) and not _is_like(corner, below):
            return True, True
        if not self.has_names and corner not in self.missing and not is_number(corner):
            return True, False
        if self.has_names and _is_like(corner, below):
            return False, True
        return self._judge_values(first, below)

    def _judge_values(self, first: Record, below: Sequence[Record]) -> tuple[bool, bool]:
        def numbers(record: Record) -> list[float]:
            cells = [record.cells[place] for place in self.numeric if place < len(record.cells)]
            return [float(cell) for cell in cells if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", cell.strip())]

        def rises(values: list[float]) -> bool:
            return len(set(values)) > 1 and values == sorted(values)

        values, cells = numbers(first), [cell for row in below for cell in self.values_of(row)]
        if len(values) < max(2, len(self.numeric) - 1):
            return False, True
        is_distinct = len(set(values)) == len(values)
        whole_below = sum(map(bool, map(is_whole, cells))) / len(cells)
        stands_out = all(map(is_whole, self.values_of(first))) and whole_below ** len(values) < 0.01
        only_it_rises = rises(values) and 4 * sum(rises(numbers(row)) for row in below) <= len(below)
        if stands_out and (rises(values) or (is_distinct and len(values) > 3)):
            return True, False
        if not (only_it_rises and is_distinct and len(values) > 2):
            return False, True
        is_even = len({round(after - before, 6) for before, after in pairwise(values)}) == 1
        is_round = values[0] == 0 and (is_even or all(value % 5 == 0 for value in values))
        return (is_round or len(values) > 7, False) if is_round or len(values) > 4 else (False, True)


def _is_like(corner: str, below: Sequence[Record]) -> bool:
    """Whether the corner is one more of the names below it, as g0 is of g1 and g2."""
    outline = re.sub("[0-9]+", "0", corner)
    if len(corner) == 1 and corner.isalpha():
        return all(len(row.cells[0].strip()) == 1 and row.cells[0].strip().isalpha() for row in below)
    return outline != corner and any(re.sub("[0-9]+", "0", row.cells[0].strip()) == outline for row in below)

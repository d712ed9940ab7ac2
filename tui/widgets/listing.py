"""A sortable list that formats only the lines in view, so that its length costs nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import BindingType

from ...core.matrix import Indices
from ...core.table import Table, plain_values
from ...core.text import column_text
from ..drawing.lines import TextLine, fitted, padded
from ..drawing.look import ink
from .canvas import clickable
from .keys import cursor_keys, key
from .pane import Pane

_ITEMS_MEASURED = 300
_WIDEST = 24
_NARROWEST_CUT = 8
_WIDTH_FOR_WIDE_GAPS, _AMPLE_WIDTH = 54, 90
_FEW_ITEMS = 20
_LINES_PER_NOTCH = 3
NO_ITEMS: Indices = np.empty(0, dtype=np.intp)


@dataclass(frozen=True)
class Column:
    title: str
    values: Callable[[Indices], Sequence[Any] | np.ndarray]
    """Of the given items: text, or numbers with NaN for none."""
    text: Callable[[Any], str] | None = None
    style: Callable[[int, Any], Style | None] = lambda item, value: None
    width: int | None = None
    """For numbers; None fits a sample of the values. The last column, if it is text, takes what is left."""
    stretches: bool = False
    """It takes what the others leave."""


class _Fit(NamedTuple):
    width: int
    right: bool
    gap: int
    text: Callable[[Any], str]


class Listing(Pane):
    """Items are numbers, such as rows. Subclasses give `inputs`, `items` and `columns`."""

    BINDINGS: ClassVar[list[BindingType]] = [
        *cursor_keys("line"),
        key("s", "sort", "Sort by the next column", "sort"),
        key("S", "reverse", "Reverse the order"),
        key("enter", "open"),
    ]

    FRAMED: ClassVar[bool] = True
    """Without a frame it has no line of titles either."""

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.sorted_by: str | None = None
        self.descending = False
        self._cursor: int | None = None
        self._top, self._followed = 0, None

    def inputs(self) -> object:
        """All that `items` and the values of `columns` depend on."""
        raise NotImplementedError

    def items(self) -> Indices:
        raise NotImplementedError

    def columns(self) -> list[Column]:
        """Those that do not fit are left out from the right."""
        raise NotImplementedError

    @property
    def current(self) -> int | None:
        """The item under the cursor. Override it, with `chosen`, to share the session's selection."""
        return self._cursor

    def chosen(self, item: int) -> None:
        self._cursor = item
        self.explorer.redraw()

    def opened(self, item: int) -> None:
        """Enter, or a double click."""

    def empty_message(self) -> str:
        return "Nothing to list."

    def ordered(self) -> Indices:
        return self.remembered("ordered", (self.inputs(), self.sorted_by, self.descending), self._sort)

    def draw(self, width: int, height: int) -> list[TextLine]:
        items = self.ordered()
        if not len(items):
            return self.message(self.empty_message(), width, height)
        place, room = self.place, height - 1
        if place is not None and (place, self.current, room) != self._followed:
            is_near = self._top - 1 <= place <= self._top + room
            self._top = min(max(self._top, place - room + 1), place) if is_near else place - room // 2
        self._followed = place, self.current, room
        self._top = max(0, min(self._top, len(items) - room))
        visible = items[self._top : self._top + room]

        fits = self.remembered("fits", (self.inputs(), width), lambda: self._measure(width))
        heads: TextLine = []
        lines: list[TextLine] = [[] for _ in visible]
        for number, (column, fit) in enumerate(zip(self.columns(), fits, strict=False)):
            is_key = column.title == self.sorted_by
            style = clickable(f"sort({number})", ink(None if is_key else self.look.muted, bold=is_key))
            arrow = ("▼" if self.descending else "▲") if is_key else ""
            heads.append(
                Segment(arrow.rjust(fit.gap) + padded(column.title, fit.width, right=fit.right), style)
            )
            values = plain_values(column.values(visible))
            for line, item, value in zip(lines, visible.tolist(), values, strict=True):
                text = padded("" if value is None else fit.text(value), fit.width, right=fit.right)
                line.append(Segment(" " * fit.gap + text, column.style(item, value)))
        if place is not None and 0 <= place - self._top < len(lines):
            line = fitted(lines[place - self._top], width)
            lines[place - self._top] = self.look.highlighted(line)
        return [heads, *lines]

    def footing(self, width: int) -> TextLine:
        count, room = len(self.ordered()), self._room
        if count <= room:
            return []
        return [self.muted(f"{self._top + 1:,}–{min(self._top + room, count):,} of {count:,}")]

    def action_move(self, lines: int) -> None:
        place = self.place
        self._choose(self._top if place is None else place + lines)

    def action_page(self, pages: int) -> None:
        self._choose((self.place or self._top) + pages * self._room)

    def action_end(self, direction: int) -> None:
        self._choose(0 if direction < 0 else len(self.ordered()))

    def action_open(self) -> None:
        if self.current is not None and self.place is not None:
            self.opened(self.current)

    def action_sort(self, number: int | None = None) -> None:
        """By column `number`, or by the next; after the last comes the list's own order."""
        titles = [None, *(column.title for column in self.columns())]
        now = titles.index(self.sorted_by) if self.sorted_by in titles else 0
        title = titles[(now + 1 if number is None else number + 1) % len(titles)]
        self.descending = title == self.sorted_by and not self.descending
        self.sorted_by, self._top = title, 0
        self.explorer.redraw()

    def action_reverse(self) -> None:
        self.descending, self._top = not self.descending, 0
        self.explorer.redraw()

    def on_click(self, event: events.Click) -> None:
        line = event.y - 2 * self.FRAMED
        if 0 <= line < min(self._room, len(self.ordered()) - self._top):
            self._choose(self._top + line)
            if event.chain > 1 or not self.FRAMED:
                self.action_open()

    def on_mouse_scroll_down(self) -> None:
        self._top += _LINES_PER_NOTCH
        self.explorer.redraw()

    def on_mouse_scroll_up(self) -> None:
        self._top -= _LINES_PER_NOTCH
        self.explorer.redraw()

    @property
    def _room(self) -> int:
        return max(1, self.size.height - 3 * self.FRAMED)

    @property
    def place(self) -> int | None:
        places = [] if self.current is None else np.flatnonzero(self.ordered() == self.current)
        return int(places[0]) if len(places) else None

    def _choose(self, place: int) -> None:
        items = self.ordered()
        if len(items):
            self.chosen(int(items[min(max(place, 0), len(items) - 1)]))

    def _sort(self) -> Indices:
        items = self.items()
        column = next((column for column in self.columns() if column.title == self.sorted_by), None)
        if column is None or not len(items):
            return items[::-1] if self.descending else items
        values = column.values(items)
        if _is_text(values):
            texts = [(value or "").casefold() for value in values]
            order = np.array(sorted(range(len(texts)), key=texts.__getitem__, reverse=self.descending))
            empty = np.array([not text for text in texts])[order]
            return items[order[np.argsort(empty, kind="stable")]]
        numbers = np.asarray(values, dtype=float)
        return items[np.argsort(-numbers if self.descending else numbers, kind="stable")]

    def _measure(self, width: int) -> list[_Fit]:
        """How each column is laid out, for as many as fit."""
        items, columns = self.items(), self.columns()
        sample = items[:: max(1, len(items) // _ITEMS_MEASURED)]
        short_of_room, width = width < _AMPLE_WIDTH and len(items) > _FEW_ITEMS, width - 1 - (width > 44)
        wishes = [_wish(column, sample, max(_WIDEST, width * 2 // 5), short_of_room) for column in columns]
        if len(wishes) > 1 and not wishes[0].right:
            # Long names must leave room for the column that the list is about.
            most = max(_NARROWEST_CUT, width - wishes[1].width - 1) if wishes[1].right else width
            wishes[0] = wishes[0]._replace(width=min(wishes[0].width, most))
        tight, airy = (_laid_out(columns, wishes, width, gap) for gap in (1, 2))
        costs_nothing = len(airy) == len(tight) and not any(column.stretches for column in columns)
        return airy if costs_nothing or width >= _WIDTH_FOR_WIDE_GAPS else tight


class TableListing(Listing):
    """Lists the `table` that a subclass gives. Its items are the table's rows."""

    def table(self) -> Table:
        raise NotImplementedError

    def items(self) -> Indices:
        return np.arange(len(self._table))

    def columns(self) -> list[Column]:
        return [Column(title, picker(values)) for title, values in self._table.columns.items()]

    @property
    def _table(self) -> Table:
        return self.remembered("table", self.inputs(), self.table)


def picker(values: Sequence[Any] | np.ndarray) -> Callable[[Indices], Sequence[Any] | np.ndarray]:
    """The `values` of a Column whose items are positions in `values`."""
    if isinstance(values, np.ndarray):
        return values.__getitem__
    return lambda items: [values[item] for item in items.tolist()]


def _wish(column: Column, sample: Indices, widest: int, short_of_room: bool) -> _Fit:
    values = [value for value in plain_values(column.values(sample)) if value is not None]
    is_text, text = column.width is None and _is_text(values), column.text or column_text(values)
    lengths = sorted(cell_len(text(value)) for value in values) or [0]
    # Where room is short, the few longest names do not get to squeeze out a column.
    longest = lengths[len(lengths) * 9 // 10 if is_text and short_of_room else -1]
    size = column.width or min(max(cell_len(column.title), longest), widest)
    return _Fit(min(size, 2 * _NARROWEST_CUT) if column.stretches else size, not is_text, 1, text)


def _laid_out(columns: list[Column], wishes: list[_Fit], width: int, gap: int) -> list[_Fit]:
    fits = []
    for wish in wishes:
        takes_the_rest = wish is wishes[-1] and not wish.right and width >= _NARROWEST_CUT
        size = width if takes_the_rest else wish.width
        if size > width and (width < _NARROWEST_CUT or wish.right):
            break
        fits.append(wish._replace(width=min(size, width), gap=gap if fits else 1))
        width -= size + gap
    spare = min(max(width + gap, 0), 2 * _WIDEST)
    return [
        fit._replace(width=fit.width + spare * column.stretches)
        for fit, column in zip(fits, columns, strict=False)
    ]


def _is_text(values: Sequence[Any] | np.ndarray) -> bool:
    return isinstance(next((value for value in values if value is not None), ""), str)

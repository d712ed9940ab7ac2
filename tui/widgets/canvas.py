"""The base of all that we draw: lines of segments, of which only the changed cells are sent."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar, cast

from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from ..drawing.lines import TextLine, fitted, line_width
from ..drawing.look import Look
from ..drawing.terminal import adapted
from ..session.session import Session
from ..session.state import State

if TYPE_CHECKING:
    from ..app import Explorer

Value = TypeVar("Value")

_BYTES_PER_SEGMENT = 32


class Connected:
    """A widget's way to what the whole explorer shares."""

    @property
    def explorer(self) -> Explorer:
        return cast("Explorer", cast(Widget, self).app)

    @property
    def session(self) -> Session:
        return self.explorer.session

    @property
    def state(self) -> State:
        return self.session.state

    @property
    def look(self) -> Look:
        return self.explorer.look


class Canvas(Widget, Connected):
    """`paint` is called after every change to the session, and after `self.explorer.redraw()`."""

    ALLOW_SELECT = False

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self._lines: list[TextLine] = []
        self._strips: list[Strip] = []
        self._painted_for: object = None
        self._remembered: dict[str, tuple[object, Any]] = {}

    def paint(self, width: int, height: int) -> list[TextLine]:
        raise NotImplementedError

    def remembered(self, name: str, inputs: object, compute: Callable[[], Value]) -> Value:
        """What `compute` gave last time, unless `inputs` have changed."""
        if name not in self._remembered or self._remembered[name][0] != inputs:
            self._remembered[name] = inputs, compute()
        return self._remembered[name][1]

    def repaint(self) -> int:
        """Refreshes the cells that differ, and returns about how many bytes they take."""
        old_lines, old_setting = self._lines, self._painted_for
        self._paint()
        if self._painted_for != old_setting:
            self.refresh()
            return _BYTES_PER_SEGMENT * sum(map(len, self._lines))
        pairs = enumerate(zip(old_lines, self._lines, strict=True))
        changes = [_difference(old, new, y) for y, (old, new) in pairs if old != new]
        if changes:
            self.refresh(*(region for region, _ in changes))
        return _BYTES_PER_SEGMENT * sum(segments for _, segments in changes)

    def render_lines(self, crop: Region) -> list[Strip]:
        # Textual's own version styles every segment again, which would double the time of a step.
        if self._painted_for != (self.size, self.look):
            self._paint()
        return [self._strips[y].crop(crop.x, crop.right) for y in crop.line_range]

    @property
    def text(self) -> str:
        """What it shows now, without colours."""
        return "\n".join(strip.text for strip in self._strips)

    def _paint(self) -> None:
        width, height = self.size
        setting = self.size, self.look
        lines = [fitted(line, width) for line in (self.paint(width, height) + [[]] * height)[:height]]
        same_setting = self._painted_for == setting
        self._strips = [
            self._strips[y]
            if same_setting and self._lines[y] == line
            else Strip(adapted(line, self.look), width)
            for y, line in enumerate(lines)
        ]
        self._lines, self._painted_for = lines, setting


@cache
def clickable(action: str, style: Style) -> Style:
    """`style` for text that runs `action` when it is clicked."""
    return style + Style.on(click=action)


def _difference(old: TextLine, new: TextLine, y: int) -> tuple[Region, int]:
    """The part of line `y` between a common start and a common end, and how many segments it has."""
    same = [before == after for before, after in zip(old, new, strict=False)]
    head = same.index(False) if False in same else len(same)
    same = [before == after for before, after in zip(old[head:][::-1], new[head:][::-1], strict=False)]
    changed = new[head : len(new) - (same.index(False) if False in same else len(same))]
    return Region(line_width(new[:head]), y, line_width(changed), 1), len(changed)

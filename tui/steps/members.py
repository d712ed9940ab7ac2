"""The members of one cluster."""

from typing import ClassVar

import numpy as np
from rich.segment import Segment
from rich.style import Style
from textual.binding import BindingType

from ...core.clustering.result import Fit
from ...core.matrix import Indices
from ...core.text import brief, counted
from ...core.viewing.colours import cluster_colour
from ..drawing.lines import TextLine
from ..drawing.look import ink
from ..widgets.canvas import clickable
from ..widgets.keys import key
from ..widgets.listing import Column, Listing, picker


class Members(Listing):
    NAME = "Members"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("right,l", "screen.cluster(1)", "Next or previous cluster", shown_as="→ ← l h"),
        key("left,h", "screen.cluster(-1)"),
    ]

    def inputs(self) -> object:
        return self.state.step, self.state.cluster

    def items(self) -> Indices:
        return self.state.step.members(self.state.cluster)

    def columns(self) -> list[Column]:
        state, look = self.state, self.look
        rows, step, distance = state.matrix.rows, state.step, state.clustering.distance
        number = "{:.3f}".format if distance.spherical else brief
        width = 6 if distance.spherical else None

        def origins(items: Indices) -> np.ndarray:
            return np.where(step.came_from[items] == state.cluster, np.nan, step.came_from[items] + 1)

        def origin_style(row: int, _: object) -> Style:
            return ink(look.legible(cluster_colour(step.came_from[row])), bold=True)

        columns = [
            Column(state.noun, picker(rows.names), style=self._name_style),
            Column(distance.score_name, lambda items: self._fit(items).score, number, width=width),
            Column("margin", lambda items: self._fit(items).margin, number, width=width),
            Column("from", origins, "{:.0f}".format, origin_style, width=4),
        ]
        if rows.labels is not None:
            columns.append(Column(rows.label_key or "", picker(rows.labels)))
        if rows.descriptions is not None and rows.descriptions is not rows.labels:
            columns.append(Column("description", picker(rows.descriptions), style=lambda *_: ink(look.muted)))
        return columns

    @property
    def current(self) -> int | None:
        return self.state.row

    def chosen(self, item: int) -> None:
        self.session.select(item)

    def empty_message(self) -> str:
        return "This cluster is empty at this iteration."

    def heading(self) -> TextLine:
        state = self.state
        title = self.strong(
            f"Cluster {state.run.cluster_title(state.cluster)}", cluster_colour(state.cluster)
        )
        return [title, self.muted(f" {counted(len(self.items()), state.noun)}")]

    def corner(self, width: int) -> TextLine:
        """A button per cluster."""
        state, look = self.state, self.look
        if state.clustering.k * 3 > width:
            return [self.muted(f"of {state.clustering.k}")]
        buttons = []
        for cluster in range(state.clustering.k):
            colour = cluster_colour(cluster)
            style = look.badge(colour) if cluster == state.cluster else ink(look.legible(colour))
            buttons.append(Segment(f" {cluster + 1} ", clickable(f"screen.list_cluster({cluster})", style)))
        return buttons

    def footing(self, width: int) -> TextLine:
        descriptions, row = self.state.matrix.rows.descriptions, self.state.row
        if row is None or not descriptions or not descriptions[row]:
            return super().footing(width)
        return [self.muted(descriptions[row])]

    def _fit(self, rows: Indices) -> Fit:
        iteration = self.state.step.iteration
        inputs = self.state.step, rows.tobytes()
        return self.remembered("fit", inputs, lambda: self.state.clustering.fit(iteration, rows))

    def _name_style(self, row: int, _: object) -> Style | None:
        marked = self.state.marked
        place = np.searchsorted(marked, row)
        return ink(self.look.mark, bold=True) if place < len(marked) and marked[place] == row else None

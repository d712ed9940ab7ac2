"""The scatter plot's pane."""

from typing import ClassVar, NamedTuple

import numpy as np
from rich.segment import Segment
from textual import events
from textual.binding import BindingType

from ...core.matrix import Floats, Indices, Texts
from ...core.running.progress import Progress
from ...core.text import brief
from ...core.viewing.colours import CLUSTER_COLOURS, cluster_colour
from ...core.viewing.projection import Plane, Projection
from ...core.viewing.strips import Strip
from ..drawing.layers import Curve, Dots, Mark, Plot
from ..drawing.lines import TextLine, as_many_as_fit, clipped
from ..drawing.look import ink
from ..drawing.plots import Frame, covering, draw_plot, group_glyph
from ..session.pending import Pending
from ..widgets.keys import key
from ..widgets.pane import Pane

MOST_DOTS = 100_000
MOST_MARKS = 500
_CELLS_PROJECTED_AT_ONCE = 200_000
_MOST_PATHS = 20
_MOST_STOPS_ON_A_PATH = 24


class Layers(NamedTuple):
    groups: Indices
    """Of each row."""
    colours: Texts
    curves: list[Curve]
    marks: list[Mark]


class PlanePane(Pane):
    """Rows as dots, of which one can be chosen by key or mouse. Subclasses give `plane` and `layers_on`."""

    NAME = "Scatter"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("right,l", "move(1, 0)", "The nearest row in that direction", shown_as="← ↓ ↑ →"),
        key("left,h", "move(-1, 0)"),
        key("down,j", "move(0, 1)"),
        key("up,k", "move(0, -1)"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.finding: Pending[Plane] = Pending(self.session, "Finding principal components")
        self._frame: Frame | None = None

    def plane(self) -> Plane | None:
        raise NotImplementedError

    def layers_on(self, plane: Plane) -> Layers:
        raise NotImplementedError

    def plane_of(self, projection: Projection) -> Plane | None:
        """On the axes of the shared view."""
        view = self.state.view
        inputs = projection, view.scatter_axes, view.scatter_on_components
        is_quick = projection.profiles.size <= _CELLS_PROJECTED_AT_ONCE
        return self.finding.get(inputs, lambda progress: projection.plane(view, progress), at_once=is_quick)

    @property
    def current(self) -> int | None:
        return self.state.row

    def chosen(self, row: int) -> None:
        self.session.select(row)

    def draw(self, width: int, height: int) -> list[TextLine]:
        plane, self._frame = self.plane(), None
        if plane is None:
            return self.waiting(self.finding, width, height)
        groups, colours, curves, marks = self.layers_on(plane)
        if self.current is not None:
            marks.append(Mark.at(plane.points[self.current], "◆", self.look.text))
        shown = np.s_[:: 1 + len(plane.points) // MOST_DOTS]
        x_range, y_range = self.remembered("ranges", plane, lambda: list(map(covering, plane.points.T)))
        plot = Plot(
            curves,
            dots=Dots(plane.points[shown, 0], plane.points[shown, 1], groups[shown], colours),
            marks=marks,
            x_range=x_range,
            y_range=y_range,
            title=f"↑ {plane.titles[1]}",
            x_title=f"{plane.titles[0]} →",
        )
        picture = draw_plot(plot, width - 1, height, self.look)
        self._frame = picture.frame
        return picture.lines

    def key_entry(self, group: int, colour: str, name: str) -> TextLine:
        return [
            Segment(group_glyph(group, self.look), ink(self.look.legible(colour))),
            self.muted(f" {clipped(name, 16)}"),
        ]

    def action_move(self, across: int, down: int) -> None:
        cells = self._cells()
        if cells is None:
            return
        if self.current is None:
            self.chosen(int(np.square(cells - cells.mean(axis=0)).sum(axis=1).argmin()))
            return
        offsets = cells - cells[self.current]
        ahead, aside = offsets @ (across, down), np.abs(offsets @ (down, across))
        costs = np.where(ahead >= 0.5, ahead + 2 * aside, np.inf)
        if np.isfinite(costs.min()):
            self.chosen(int(costs.argmin()))

    def on_click(self, event: events.Click) -> None:
        if (cells := self._cells()) is not None and self._frame is not None:
            x, y = self.inside(event)
            pointed = x + 0.5 - self._frame.left, 2 * (y + 0.5 - self._frame.top)
            self.chosen(int(np.square(cells - pointed).sum(axis=1).argmin()))

    def _cells(self) -> Floats | None:
        """Where each row is on screen, in cell widths."""
        plane, frame = self.plane(), self._frame
        if plane is None or frame is None:
            return None
        x, y = plane.points.T
        return self.remembered(
            "cells", (plane, frame), lambda: np.column_stack([frame.across(x), 2 * frame.down(y)])
        )


class Scatter(PlanePane):
    def __init__(self) -> None:
        super().__init__()
        self._tracing: Pending[tuple[list[int], Floats]] = Pending(self.session, "Tracing the centroids")

    @property
    def projection(self) -> Projection:
        state = self.state
        space = state.run.data, state.clustering.distance_name, state.is_legacy
        return self.remembered("projection", space, lambda: Projection.of(state.run))

    def plane(self) -> Plane | None:
        return self.plane_of(self.projection)

    def layers_on(self, plane: Plane) -> Layers:
        state, look = self.state, self.look
        now = plane.place(state.step.centroids)
        marks = [Mark.at(plane.points[row], "●", look.mark) for row in state.marked[:MOST_MARKS].tolist()]
        curves = []
        if traced := self._paths(plane):
            stops, paths = traced
            passed = int(np.searchsorted(stops, state.step.iteration))
            for cluster, path in enumerate(paths if passed else ()):
                x, y = np.vstack([path[:passed], now[cluster]]).T
                curves.append(Curve(x, y, look.text))
                marks.append(Mark.at(path[0], "○", cluster_colour(cluster)))
        marks += [
            Mark.at(point, str(number + 1), cluster_colour(number), boxed=True)
            for number, point in enumerate(now)
        ]
        if labels := self._labels:
            return Layers(
                labels.codes % (len(labels.colours) + 1), (*labels.colours, look.rule), curves, marks
            )
        return Layers(
            state.step.clusters % len(CLUSTER_COLOURS), CLUSTER_COLOURS[: state.clustering.k], curves, marks
        )

    def heading(self) -> TextLine:
        count, labels = len(self.state.step.order), self._labels
        sampled = f", 1 {self.state.noun} in {1 + count // MOST_DOTS} shown" * (count >= MOST_DOTS)
        return [self.strong(self.NAME), self.muted(f" by {labels.name if labels else 'cluster'}{sampled}")]

    def footing(self, width: int) -> TextLine:
        state, plane, parts = self.state, self.finding.value, []
        if state.row is not None and plane is not None:
            x, y = plane.points[state.row]
            name = clipped(state.matrix.row_names[state.row], width // 2)
            parts.append([self.strong(f"◆ {name}"), self.muted(f" ({brief(x, 3)}, {brief(y, 3)})")])
        if labels := self._labels:
            parts += map(self.key_entry, range(len(labels.classes)), labels.colours, labels.classes)
        elif self.look.depth == "none":
            parts += (
                self.key_entry(each, self.look.text, str(each + 1)) for each in range(state.clustering.k)
            )
        parts.append([Segment("1", self.look.badge(cluster_colour(0))), self.muted(" centroid")])
        if state.step.iteration and state.clustering.k <= _MOST_PATHS:
            parts.append([self.muted("○ its start")])
        return as_many_as_fit(parts, width)

    @property
    def _labels(self) -> Strip | None:
        strips = self.state.row_strips
        return strips[0] if strips and self.state.view.scatter_by_label else None

    def _paths(self, plane: Plane) -> tuple[list[int], Floats] | None:
        """Some iterations, the early ones most densely, and clusters × those × 2."""
        clustering = self.state.clustering
        if clustering.k > _MOST_PATHS or not clustering.iterations:
            return None

        def trace(progress: Progress) -> tuple[list[int], Floats]:
            stops = np.unique(
                np.geomspace(1, clustering.iterations + 1, _MOST_STOPS_ON_A_PATH).round().astype(int) - 1
            ).tolist()
            places = []
            for stop in stops:
                progress("", len(places) / len(stops))
                places.append(plane.centroids(clustering, stop))
            return stops, np.stack(places, axis=1)

        return self._tracing.get((clustering, plane), trace, at_once=self.state.walk.is_quick)

"""The course of the run: per iteration, the number moved, the SSE and the chosen row's cluster."""

from typing import ClassVar

import numpy as np
from rich.segment import Segment
from textual.binding import BindingType

from ...core.text import brief
from ...core.viewing.colours import cluster_colour
from ..drawing.layers import Curve, Mark, Plot
from ..drawing.lines import TextLine, axis_labels, padded, side_by_side
from ..drawing.look import ink
from ..drawing.plots import draw_plot
from ..widgets.canvas import clickable
from ..widgets.keys import key
from ..widgets.pane import Pane

_BARS = "·▁▂▃▄▅▆▇█"
_LINES_FOR_PLOTS = 12
_WIDEST_CELL = 16


class Course(Pane):
    NAME = "Iterations"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("right,l", "screen.step(1)", "Next or previous iteration", shown_as="→ ← l h"),
        key("left,h", "screen.step(-1)"),
    ]

    def draw(self, width: int, height: int) -> list[TextLine]:
        state, history = self.state, self.state.clustering.history
        if not history.last:
            return self.message(
                f"The cut of a tree has no iterations. SSE {brief(history.first_sse)}.", width, height
            )
        moved, sse = np.array([0, *history.moved_counts]), history.sse
        texts = {"moved": ["", *(f"{each:,}" for each in moved[1:])], "SSE": list(map(brief, sse.tolist()))}
        levels = {"moved": _levels(moved, 0), "SSE": np.maximum(_levels(sse, sse.min()), 1)}
        longest = max(len(text) for row in texts.values() for text in row) + 1
        label = 14 if width >= 70 else 7
        in_figures = (history.last + 1) * longest <= width - label
        room = width - label - (0 if in_figures else longest)
        cell = min(max(1, room // (history.last + 1)), _WIDEST_CELL if in_figures else 4)
        count = min(history.last + 1, max(1, room // cell))
        first = min(max(state.iteration - count // 2, 0), history.last + 1 - count)
        shown = range(first, first + count)

        def line(name: str, cells: list[Segment], now: str = "") -> TextLine:
            value = [] if in_figures else [self.strong(now.rjust(longest))]
            return [self.muted(f" {padded(name, label - 2)} "), *cells, *value]

        def styled(iteration: int, text: str, colour: str | None) -> Segment:
            style = ink(colour) + (self.look.highlight if iteration == state.iteration else None)
            return Segment(text, clickable(f"screen.go_to({iteration})", style))

        def measure(name: str) -> TextLine:
            cells = []
            for each in shown:
                bar = _BARS[levels[name][each]] if texts[name][each] else ""
                is_still = history.settled_at is not None and each >= history.settled_at
                if in_figures:
                    text = texts[name][each].rjust(cell - len(after))
                    cells.append(styled(each, text, self.look.muted if is_still else None))
                drawn = f" {bar or ' '}"[: len(after)] if in_figures else (bar * max(1, cell - 1)).rjust(cell)
                cells.append(styled(each, drawn, self.look.good if is_still else self.look.accent))
            return line(name, cells, texts[name][state.iteration])

        after = "  " * (in_figures and cell >= longest + 2)
        lines = [measure("moved"), measure("SSE")]
        if state.row is None:
            lines.append([self.muted(f" Choose a {state.noun} to follow it.")])
        else:
            path = history.path(state.row)
            numbers = [str(path[each] + 1) if len(str(path[each] + 1)) <= cell else "■" for each in shown]
            cells = [
                styled(each, (number + after).rjust(cell), self.look.legible(cluster_colour(path[each])))
                for each, number in zip(shown, numbers, strict=True)
            ]
            name = state.matrix.row_names[state.row] if label > 9 else state.noun
            lines.append(line(name, cells, f"in {path[state.iteration] + 1}"))
        if height > len(lines):
            if cell > len(str(history.last)):
                numbers = [styled(each, f"{each}{after}".rjust(cell), self.look.muted) for each in shown]
            else:
                middles = [(place + 0.5) * cell - 0.5 for place in range(count)]
                numbers = [self.muted(axis_labels(middles, list(map(str, shown)), count * cell)[0])]
            lines.insert(0, line("iteration" if label > 9 else "", numbers))
        if height >= _LINES_FOR_PLOTS:
            lines += [[], *self._plots(moved, sse, width, height - len(lines) - 1)]
        return lines

    def corner(self, width: int) -> TextLine:
        clustering = self.state.clustering
        settled = clustering.history.settled_at
        if not clustering.iterations:
            return []
        if settled is None:
            long = f"not settled: {clustering.stop_reason}"
            return [self.strong(long if len(long) <= width else "not settled", self.look.mark)]
        return [self.strong(f"✓ settled at {settled}", self.look.good)]

    def footing(self, width: int) -> TextLine:
        clustering, iteration = self.state.clustering, self.state.iteration
        refills = clustering.history.iterations[iteration - 1].refills if iteration else ()
        if refills:
            names = ", ".join(str(cluster + 1) for cluster, _ in refills)
            return [self.strong(f"cluster {names} was empty and restarted", self.look.mark)]
        restarts = len(clustering.restart_sse)
        if restarts > 1:
            return [self.muted(f"{clustering.restarts_at_best} of {restarts} restarts found this best")]
        return []

    def _plots(self, moved: np.ndarray, sse: np.ndarray, width: int, height: int) -> list[TextLine]:
        now, x = self.state.iteration, np.arange(len(sse))
        pictures = []
        for title, y in (("SSE", sse), (f"{self.state.noun}s moved", np.where(x > 0, moved, np.nan))):
            plot = Plot(
                [Curve(x, y, self.look.accent)],
                marks=[Mark(now, y[now], "●")],
                x_names=(x.tolist(), list(map(str, x))),
                title=title,
                x_title="iteration",
            )
            pictures.append(draw_plot(plot, width // 2 - 2, height, self.look).lines)
        return side_by_side(pictures, width // 2, height)


def _levels(values: np.ndarray, floor: float) -> np.ndarray:
    reach = values.max() - floor
    return np.ceil((values - floor) / (reach or 1) * (len(_BARS) - 1)).astype(int)

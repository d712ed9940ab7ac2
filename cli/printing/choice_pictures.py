"""What a terminal shows of a choice of k."""

from collections.abc import Iterator

from ...core.choosing.result import ChoiceOfK
from ...core.table import Table
from ...core.text import column_text
from ...core.viewing.colours import cluster_colour
from ...core.viewing.projection import Projection
from ...core.viewing.view import View
from ...tui.drawing.curves import curve_plot
from ...tui.drawing.layers import Dots, Plot
from ...tui.drawing.lines import TextLine, side_by_side
from ...tui.drawing.look import Look
from ...tui.drawing.plots import Picture, draw_plot

_LEAST_WIDTH, _MOST_WIDTH, _GAP, _HEIGHT = 26, 60, 2, 15
_MOST_ACROSS = 3
_CELL_PADDING = 3
_ONLY_IN_FILES = ("log_w",)
"""Without it, the usual scores fit 80 columns."""


def curves_picture(choice: ChoiceOfK, width: int) -> Picture:
    return _grid([curve_plot(choice.ks, curve, Look()) for curve in choice.curves()], width)


def intra_scatters(choice: ChoiceOfK, width: int) -> Picture:
    """The first two principal components, coloured at each k that an intra score picks."""
    picks = sorted({k for name, k in choice.best.items() if name.startswith("intra") and k is not None})
    clusterings = [choice.clustering(k) for k in picks]
    if not clusterings:
        return Picture([])
    projection = Projection(clusterings[0].profiles, choice.data.matrix.column_names)
    x, y = projection.plane(View(scatter_on_components=True)).points.T
    plots = [
        Plot(
            dots=Dots(x, y, each.history.assignment(), [*map(cluster_colour, range(each.k))]),
            title=f"PC2, coloured at k = {each.k}",
            x_title="PC1",
        )
        for each in clusterings
    ]
    return _grid(plots, width)


def tables_that_fit(scores: Table, width: int) -> Iterator[Table]:
    """The columns shared out over as many tables as it takes to cut no number short, each led by k."""
    widths = {
        name: _CELL_PADDING + max(len(name), *map(len, map(column_text([*column]), column)))
        for name, column in scores.columns.items()
        if name not in _ONLY_IN_FILES
    }
    groups = [["k"]]
    for name in list(widths)[1:]:
        if len(groups[-1]) > 1 and sum(widths[each] for each in [*groups[-1], name]) > width + 1:
            groups.append(["k"])
        groups[-1].append(name)
    for place, names in enumerate(groups):
        title = f"{scores.title}, continued" if place else scores.title
        yield Table(title, {name: scores[name] for name in names})


def _grid(plots: list[Plot], width: int) -> Picture:
    across = max(1, min(len(plots), _MOST_ACROSS, width // _LEAST_WIDTH))
    column = min(_MOST_WIDTH, width // across)
    lines: list[TextLine] = []
    for first in range(0, len(plots), across):
        row = [draw_plot(plot, column - _GAP, _HEIGHT).lines for plot in plots[first : first + across]]
        lines += side_by_side(row, column, _HEIGHT + 1)
    return Picture(lines)

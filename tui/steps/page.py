"""The Steps screen."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType

from ...core.errors import InputError
from ...core.viewing.colours import ColourLimits
from ..widgets.keys import key
from ..widgets.page import Page
from .centroids import Centroids
from .course import Course
from .heat_map import HeatMap
from .members import Members

_CONTRAST = 1.25


class StepsPage(Page):
    DEFAULT_CSS = """
    StepsPage { layout: grid; grid-size: 2 3; grid-rows: 1fr 1fr 6; }
    StepsPage HeatMap { row-span: 2; }
    StepsPage Course { column-span: 2; }
    .-short StepsPage { grid-rows: 1fr 4 5; }
    .-short StepsPage Members { row-span: 2; }
    .-short StepsPage Course { column-span: 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        key("v", "centroids", "Centroids overlaid, or one per cluster", "plots"),
        key("a", "arrange", "Rows by cluster, or in file order", "order"),
        key("T", "column_tree", "Columns ordered by a tree, or as in the file"),
        key("z", "zscore", "Z-score the rows, for display only", "z-score"),
        key(">", f"contrast({1 / _CONTRAST})", "Stronger or weaker colours", "colours", shown_as="> <"),
        key("<", f"contrast({_CONTRAST})"),
        key("|", "limits", "Type the colour limits"),
    ]

    def compose(self) -> ComposeResult:
        yield from (HeatMap(), Centroids(), Members(), Course())

    def action_centroids(self) -> None:
        self.query_one(Centroids).toggle()

    def action_arrange(self) -> None:
        self.session.change_view(file_order=not self.state.view.file_order)

    def action_zscore(self) -> None:
        self.session.change_view(zscored=not self.state.view.zscored, limits=None)

    def action_column_tree(self) -> None:
        self.session.toggle_column_tree()

    def action_contrast(self, factor: float) -> None:
        limits = self.state.limits.scaled(factor)
        if limits.low < limits.high:
            self.session.change_view(limits=limits)

    def action_limits(self) -> None:
        from ..dialogs.prompt import Prompt

        now = f"{self.state.limits.low:.4g} {self.state.limits.high:.4g}"
        self.app.push_screen(
            Prompt(
                "Colour limits",
                "The values for full blue and full red. Empty takes those of the data.",
                self._set_limits,
                now,
            )
        )

    def _set_limits(self, text: str) -> None:
        self.session.change_view(limits=_parsed_limits(text) if text.strip() else None)


def _parsed_limits(text: str) -> ColourLimits:
    try:
        low, high = map(float, text.replace("−", "-").replace(", ", " ").split())
    except ValueError:
        raise InputError("Give two numbers with a space between them, such as -2 2.") from None
    if not 0 < high - low < float("inf"):
        raise InputError("The first limit must be below the second.")
    return ColourLimits(low, high)

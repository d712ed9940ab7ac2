"""The explorer's one Textual screen, and the keys that work on every page of it."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen
from textual.timer import Timer

from ...core.jobs.run import Run
from ..session.opening import Opened
from ..widgets.canvas import Connected
from ..widgets.keys import key
from ..widgets.page import Page
from ..widgets.pane import Pane
from .bars import KeyBar, Notice, StatusLine, TabBar
from .pages import PAGES, page_for

if TYPE_CHECKING:
    from ..dialogs.find import Matches

_SECONDS_PER_STEP = 0.7
_LONGEST_PLAY = 20
_WITHOUT_A_RUN = ("back", "quit", "help")


class Workspace(Screen[None], Connected, inherit_bindings=False):
    DEFAULT_CSS = """
    Workspace { layers: pages notice; overflow: hidden; }
    Workspace StatusLine { dock: top; height: 1; }
    Workspace TabBar { dock: top; height: 1; margin-top: 1; }
    Workspace KeyBar { dock: bottom; height: 1; }
    Workspace Notice { layer: notice; }
    Workspace Pane { width: 1fr; height: 1fr; }
    Workspace.-maximized-view { hatch: none !important; }
    """
    AUTO_FOCUS = ""
    ALLOW_IN_MAXIMIZED_VIEW = "StatusLine,TabBar,KeyBar,Notice,.-textual-system"
    ESCAPE_TO_MINIMIZE = False
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]  # noqa: RUF012
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        key("]", "step(1)", "Next or previous iteration", "step", shown_as="] ["),
        key("[", "step(-1)"),
        key("}", "go_to_last", "Last iteration, or the start", shown_as="} {"),
        key("{", "go_to(0)"),
        key("space", "play", "Play or pause", "play"),
        key("/", "find", "Find by name or description, or paste a list", "find"),
        key("n", "next_marked(1)", "Next or previous marked row", shown_as="n N"),
        key("N", "next_marked(-1)"),
        key("c", "cluster(1)", "Next or previous cluster", "cluster", shown_as="c"),
        key("C", "cluster(-1)"),
        key("i", "about", "What was read, prepared and set aside"),
        *(
            key(str(number + 1), f"page({number})", *(("Change screen", "", "1–6") if not number else ()))
            for number in range(len(PAGES))
        ),
        key("tab", "app.focus_next", "Next pane"),
        key("shift+tab", "app.focus_previous"),
        key("f", "full_screen", "This pane alone, or all of them"),
        key("t", "app.switch_theme", "Light or dark theme"),
        key("colon,ctrl+p", "app.command_palette", "Search all actions", shown_as=": Ctrl-p"),
        key("escape", "back", "Back out: cancel, leave full screen, unmark"),
        key("?", "help", "This help", "help"),
        key("q", "quit", "Quit", "quit"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.page_number = 0
        self._pages: dict[int, Page] = {}
        self._last_focus: dict[int, Pane] = {}
        self._player: Timer | None = None

    def compose(self) -> ComposeResult:
        yield from (TabBar(), StatusLine(), KeyBar(), Notice())

    @property
    def page(self) -> Page:
        return self._pages[self.page_number]

    @property
    def is_playing(self) -> bool:
        return self._player is not None

    def open(self, opened: Opened) -> None:
        """Shows what a job gave, on the screen that suits it."""
        self._pause()
        self.session.show(opened.state)
        number = page_for(opened.run)
        self._show_page(
            number if number or not self._pages else self.page_number, opened.run if number else None
        )
        for message in opened.messages:
            self.explorer.tell(message)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.session.current is not None or action in _WITHOUT_A_RUN

    def on_resize(self) -> None:
        self._update_notice()

    def action_page(self, number: int) -> None:
        self._show_page(number)

    def action_step(self, by: int) -> None:
        self.action_go_to(self.state.iteration + by)

    def action_go_to(self, iteration: int) -> None:
        self._pause()
        self.session.go_to(iteration)

    def action_go_to_last(self) -> None:
        self.action_go_to(self.state.clustering.iterations)

    def action_play(self) -> None:
        if self.is_playing:
            self._pause()
        elif last := self.state.clustering.iterations:
            self.session.go_to(0 if self.state.iteration == last else self.state.iteration + 1)
            self._player = self.set_interval(min(_SECONDS_PER_STEP, _LONGEST_PLAY / last), self._play_on)
        self.explorer.redraw()

    def action_cluster(self, by: int) -> None:
        self.session.select_cluster(self.state.cluster + by)

    def action_list_cluster(self, cluster: int) -> None:
        self.session.select_cluster(cluster)

    def action_find(self) -> None:
        from ..dialogs.find import Find

        self.app.push_screen(Find(), self._mark)

    def action_next_marked(self, by: int) -> None:
        row = self.state.next_marked(by)
        if row is None:
            self.explorer.tell("Nothing is marked; press / to find.")
        else:
            self.session.select(row)

    def action_about(self) -> None:
        from ..dialogs.about import About

        self.app.push_screen(About(self.page.shown_run()))

    def action_help(self) -> None:
        from ..dialogs.help import Help

        self.app.push_screen(Help(self))

    def action_full_screen(self) -> None:
        if self.maximized is not None:
            self.minimize()
        elif self.focused is not None:
            self.maximize(self.focused, container=False)

    def action_back(self) -> None:
        if self.session.busy_with is not None:
            self.session.cancel()
        elif self.maximized is not None:
            self.minimize()
        elif self.is_playing:
            self.action_play()
        elif self._pages and not self.page.back():
            state = self.state
            self.session.change(row=None, marked=state.marked[: None if state.row is not None else 0])

    def action_quit(self) -> None:
        self.app.exit()

    def _show_page(self, number: int, result: Run | None = None) -> None:
        if isinstance(self.focused, Pane):
            self._last_focus[self.page_number] = self.focused
        self.minimize()
        if number not in self._pages:
            self._pages[number] = PAGES[number].load()()
            self.mount(self._pages[number])
        self.page_number = number
        for each, page in self._pages.items():
            page.display = each == number
        if result is not None:
            self.page.adopt(result)
        self.page.entered()
        self._update_notice()
        self.page.call_later(self._focus_page)

    def _focus_page(self) -> None:
        panes = [pane for pane in self.page.query(Pane) if pane.display and pane.can_focus]
        last = self._last_focus.get(self.page_number)
        self.set_focus(last if last in panes else next(iter(panes), None), scroll_visible=False)
        self.explorer.redraw()

    def _update_notice(self) -> None:
        for notice in self.query(Notice):
            notice.display = notice.is_cramped or not self._pages

    def _play_on(self) -> None:
        state = self.state
        if state.step.iteration == state.iteration:
            self.session.go_to(state.iteration + 1)
        if self.state.iteration == state.clustering.iterations:
            self._pause()

    def _pause(self) -> None:
        if self._player is not None:
            self._player.stop()
            self._player = None

    def _mark(self, matches: Matches | None) -> None:
        if matches is not None:
            self.session.change(marked=matches.marked, row=matches.chosen)

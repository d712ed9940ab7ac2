"""One of the numbered screens."""

from ...core.jobs.run import Run
from .canvas import Connected


class Page(Connected):
    """It lays out panes, and holds the keys and results that they share. It is built when first visited."""

    DEFAULT_CSS = "Page { width: 1fr; height: 1fr; }"

    def adopt(self, run: Run) -> None:
        """Shows a saved result of this screen's kind instead of computing one."""

    def entered(self) -> None:
        """The user has come to this screen."""

    def back(self) -> bool:
        """Esc. True if there was something to back out of."""
        return False

    def shown_run(self) -> Run:
        """What exporting and saving act on."""
        return self.state.run

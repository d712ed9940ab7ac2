"""The one owner of the explorer's state and of its running tasks."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol, TypeVar

from ...core.errors import InputError
from ...core.jobs.job import Job
from ...core.jobs.run import Run
from ...core.matrix import Indices
from ...core.running.progress import Progress
from .reader import Reader
from .state import State
from .tasks import Task
from .walk import Step

Result = TypeVar("Result")

_MOST_UNDONE = 30


class Listener(Protocol):
    def redraw(self) -> None: ...

    def tell(self, message: str, *, failed: bool = False) -> None: ...

    def call_later(self, callback: Callable[[], None], /) -> object:
        """From any thread, onto the one that draws."""


class Session:
    def __init__(self, listener: Listener, reader: Reader, threads: int | None = None) -> None:
        self.listener, self.reader, self.threads = listener, reader, threads
        self.current: State | None = None
        """None until the first run is open."""
        self.earlier: list[State] = []
        self.tasks: dict[Task[Any], Callable[[str], None]] = {}
        """Those that are running, and whom to tell if they end without a result."""
        self._stepper: Task[Any] | None = None

    @property
    def state(self) -> State:
        assert self.current is not None
        return self.current

    def change(self, **fields: Any) -> None:
        self.current = replace(self.state, **fields).following_row()
        self.listener.redraw()

    def change_view(self, **fields: Any) -> None:
        view = replace(self.state.view, **fields)
        recoloured = fields.keys() & {"limits", "zscored"}
        limits = view.limits_for(self.state.matrix.values) if recoloured else self.state.limits
        self.change(view=view, limits=limits)

    def toggle_column_tree(self) -> None:
        from ...core.trees.build import column_tree

        data = self.state.run.data

        def order_by(order: Indices | None) -> None:
            if self.state.run.data is data:
                view = replace(self.state.view, columns_by_tree=order is not None)
                self.change(view=view, column_order=order)

        if self.state.view.columns_by_tree:
            order_by(None)
        else:
            self.start(
                "Ordering the columns", lambda report: column_tree(data, progress=report).order, order_by
            )

    def select(self, row: int | None) -> None:
        self.change(row=row)

    def select_cluster(self, cluster: int) -> None:
        self.change(cluster=cluster % self.state.clustering.k, row=None)

    def show(self, state: State) -> None:
        """Opens another run. On the same data, what was selected and how it was viewed carry over."""
        old = self.current
        if old is not None and old.run is state.run:
            return
        if old is not None:
            self.earlier = [*self.earlier[-_MOST_UNDONE + 1 :], old]
        if old is not None and old.run.data is state.run.data:
            kept = {name: getattr(old, name) for name in ("limits", "column_order", "row", "marked")}
            state = replace(state, view=replace(old.view, iteration=state.iteration), **kept)
        self._enter(state)

    @property
    def has_unsaved_work(self) -> bool:
        return any(state.unsaved for state in [*self.earlier, self.current] if state)

    def saved(self, run: Run) -> None:
        """Saving the run in view settles the runs that led to it too."""
        if run is self.state.run:
            self.earlier = [replace(state, unsaved=False) for state in self.earlier]
            self.change(unsaved=False)

    def remember(self, job: Job, *, offering: bool = False) -> None:
        """Adds `job` to the recent ones; or, if `offering`, points to the latest of them."""

        def work(_: Progress) -> str:
            from ...core.saving.recent import recent_jobs, remember

            if not offering:
                remember(job)
            return next((Path(each.job.source).name for each in recent_jobs()), "") if offering else ""

        def done(name: str) -> None:
            if name:
                self.listener.tell(f"Press o to run a recent job again, such as that on {name}.")

        self.watch(Task("", work, self.threads, heavy=False), done)

    def undo(self) -> None:
        if self.earlier:
            self._enter(self.earlier.pop())
        else:
            self.listener.tell("There is no earlier run to go back to.")

    def go_to(self, iteration: int) -> None:
        state = self.state
        iteration = min(max(iteration, 0), state.clustering.iterations)
        step = state.walk.step(iteration) if state.walk.is_quick else state.step
        self.change(view=replace(state.view, iteration=iteration), step=step)
        self._catch_up()

    def start(
        self,
        title: str,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        failed: Callable[[str], None] | None = None,
    ) -> Task[Result]:
        """Runs `work` in the background, with progress and cancelling; then `done` or `failed` runs here."""
        return self.watch(Task(title, work, self.threads), done, failed)

    def watch(
        self,
        task: Task[Result],
        done: Callable[[Result], object],
        failed: Callable[[str], None] | None = None,
    ) -> Task[Result]:
        def deliver() -> None:
            if task in self.tasks:
                complain = self.tasks.pop(task)
                try:
                    done(task.result())
                except InputError as error:
                    complain(str(error))
                self.listener.redraw()

        self.tasks[task] = failed or (lambda message: self.listener.tell(message, failed=not task.cancelled))
        task.on_finish = lambda: self.listener.call_later(deliver)
        if task.finished.is_set():
            task.on_finish()
        self.listener.redraw()
        return task

    @property
    def busy_with(self) -> Task[Any] | None:
        return next((task for task in self.tasks if task.heavy), None)

    def drop(self, task: Task[Any] | None) -> None:
        """Cancels `task` in silence."""
        if task is not None:
            task.cancel()
            self.tasks.pop(task, None)

    def cancel(self) -> None:
        for task, complain in [each for each in self.tasks.items() if each[0].heavy]:
            self.drop(task)
            complain("Cancelled.")
        self.listener.redraw()

    def _enter(self, state: State) -> None:
        self.current = state.following_row()
        self.go_to(state.iteration)

    def _catch_up(self) -> None:
        """Fetches the latest step that was asked for, and then readies its neighbours."""
        walk, wanted = self.state.walk, self.state.iteration
        if walk.is_quick or self._stepper in self.tasks:
            return

        def arrived(step: Step) -> None:
            if self.state.walk is walk:
                self.change(step=step)
            if self.state.step.iteration != self.state.iteration:
                self._catch_up()
            elif self.state.walk is walk:
                near = [each for each in (wanted + 1, wanted - 1) if 0 <= each <= walk.clustering.iterations]
                Task("", lambda _: list(map(walk.step, near)), self.threads, heavy=False)

        self._stepper = self.watch(Task("", lambda _: walk.step(wanted), self.threads, heavy=False), arrived)

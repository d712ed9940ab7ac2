"""The one way to spread work over our threads."""

from collections.abc import Callable, Iterable, Sized
from contextvars import copy_context
from threading import Lock, Thread
from typing import TypeVar

from .progress import Progress, silent
from .resources import alone, single_threaded_blas, thread_count

Item = TypeVar("Item")
Result = TypeVar("Result")


def run_tasks(
    work: Callable[[Item], Result],
    items: Iterable[Item],
    progress: Progress = silent,
    task: str = "",
    *,
    count: int | None = None,
) -> list[Result]:
    """`work(item)` for every item, in order, with BLAS held to one thread.

    For results that do not depend on the thread count, let the items not depend on it. Cancelling waits for the
    items in hand, so keep each well under a second. A generator is consumed as threads come free; give its `count`.
    """
    total = len(items) if isinstance(items, Sized) else count or 1
    pending, results = enumerate(items), {}
    failures: list[BaseException] = []
    turn = Lock()

    def serve() -> None:
        try:
            with alone():
                while not failures:
                    with turn:
                        taken = next(pending, None)
                    if taken is None:
                        return
                    results[taken[0]] = work(taken[1])
                    progress(task, len(results) / total)
        except BaseException as failure:
            failures.append(failure)

    others = [Thread(target=copy_context().run, args=(serve,)) for _ in range(min(thread_count(), total) - 1)]
    with single_threaded_blas():
        for thread in others:
            thread.start()
        serve()
        for thread in others:
            thread.join()
    if failures:
        raise failures[0]
    return [results[place] for place in range(len(results))]

"""The share of the machine that clustty may use."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ..errors import InputError

MOST_THREADS_BY_DEFAULT = 8

_threads: ContextVar[int | None] = ContextVar("threads", default=None)


def thread_count() -> int:
    """How many threads the work in hand may keep busy."""
    return _threads.get() or min(MOST_THREADS_BY_DEFAULT, len(os.sched_getaffinity(0)))


@contextmanager
def using_threads(count: int | None) -> Iterator[None]:
    """Holds our threads and those of BLAS to `count`; None keeps the present limit."""
    from threadpoolctl import threadpool_limits

    token = _threads.set(count or thread_count())
    try:
        with threadpool_limits(thread_count()):
            yield
    finally:
        _threads.reset(token)


def require_memory(needed: float, task: str, advice: str) -> None:
    """Refuses `task` at once if it needs more bytes than are free."""
    import psutil

    free = psutil.virtual_memory().available
    if needed > free:
        raise InputError(f"{task} needs {needed / 1e9:,.1f} GB, but {free / 1e9:,.1f} GB are free; {advice}.")

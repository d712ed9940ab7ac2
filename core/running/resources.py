"""The share of the machine that clustty may use."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import cache
from threading import Lock
from typing import Any

from ..errors import InputError
from .limits import allowed_cores, free_memory

MOST_THREADS_BY_DEFAULT = 8

_threads: ContextVar[int | None] = ContextVar("threads", default=None)
_blas_limits: list[int] = []
"""BLAS has one limit for the whole process, so the lowest of those now asked for holds."""
_blas_turn = Lock()


def thread_count() -> int:
    """How many threads the work in hand may keep busy."""
    return _threads.get() or min(MOST_THREADS_BY_DEFAULT, allowed_cores())


@contextmanager
def using_threads(count: int | None) -> Iterator[None]:
    """Holds our threads and those of BLAS to `count`; None keeps the present limit."""
    with _our_threads(count or thread_count()), _blas_threads(min(thread_count(), allowed_cores())):
        yield


def sharing_threads(ways: int) -> AbstractContextManager[None]:
    """For work that runs `ways` times side by side, so that together it keeps to the limit."""
    return _our_threads(max(1, thread_count() // ways))


def single_threaded_blas() -> AbstractContextManager[None]:
    """Our threads then do not multiply with those of BLAS, and its rounding does not depend on their number."""
    return _blas_threads(1)


def require_memory(needed: float, task: str, advice: str) -> None:
    """Refuses `task` at once if it needs more bytes than are free."""
    free = free_memory()
    if needed > free:
        raise InputError(f"{task} needs {needed / 1e9:,.1f} GB, but {free / 1e9:,.1f} GB are free; {advice}.")


@contextmanager
def _our_threads(count: int) -> Iterator[None]:
    token = _threads.set(count)
    try:
        yield
    finally:
        _threads.reset(token)


@contextmanager
def _blas_threads(count: int) -> Iterator[None]:
    with _blas_turn:
        _blas_limits.append(count)
        _apply_blas_limit()
    try:
        yield
    finally:
        with _blas_turn:
            _blas_limits.remove(count)
            _apply_blas_limit()


_unlimited: dict[str, int] = {}
"""The threads that each BLAS had before we limited it."""


def _apply_blas_limit() -> None:
    for library in _blas_libraries("numpy" in sys.modules, "scipy.linalg" in sys.modules):
        own = _unlimited.setdefault(library.filepath, library.num_threads)
        library.set_num_threads(min(_blas_limits, default=own))
    if not _blas_limits:
        _unlimited.clear()


@cache
def _blas_libraries(*_loaded: bool) -> list[Any]:
    """Finding them takes milliseconds, so it is done again only once NumPy or SciPy has brought its own."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas").lib_controllers

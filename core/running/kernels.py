"""Compiled kernels. Importing this imports numba, so only large jobs do."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from .progress import Progress

COMPILING = "Compiling kernels for this machine (first run only)"

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(
    *, reorder: bool = False, allocates: bool = True, inline: bool = False
) -> Callable[[Function], Function]:
    """Declares a function that is compiled on first use, kept on disk, and run without the GIL.

    `reorder` lets sums be taken in any order, so that they use vector instructions. A kernel that neither
    `allocates` nor returns arrays skips reference counting, which can cost more than a short kernel's work.
    """

    def declare(function: Function) -> Function:
        compiled: Any = numba.njit(
            nogil=True,
            error_model="numpy",
            fastmath={"reassoc", "contract", "nsz"} if reorder else False,
            forceinline=inline,
            no_cfunc_wrapper=True,
            _nrt=allocates,
        )(function)
        # With nowhere to write, numba refuses to cache, and each process compiles for itself.
        with suppress(RuntimeError):
            compiled.enable_caching()
        return cast(Function, compiled)

    return declare


@contextmanager
def announcing_compilation(progress: Progress) -> Iterator[Progress]:
    """Tells `progress` when a kernel is being compiled. Report through the callback that this gives."""
    notice = _Notice(progress)
    with event.install_listener("numba:compile", notice):
        yield notice.report


class _Notice(event.Listener):
    def __init__(self, progress: Progress) -> None:
        self.progress = progress
        self.depth = 0

    def report(self, task: str, share: float) -> None:
        self.progress(COMPILING if self.depth > 0 else task, share)

    def on_start(self, event: event.Event) -> None:
        self.depth += 1
        if self.depth == 1:
            self.progress(COMPILING, 0.0)

    def on_end(self, event: event.Event) -> None:
        self.depth -= 1

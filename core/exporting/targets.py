"""The files that `-o` names: checked before the work starts, and written after it."""

from __future__ import annotations

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from ..errors import InputError
from ..running.progress import Progress, silent
from ..saving.atomic import check_replaceable, write_atomically
from ..table import Table
from ..viewing.view import View
from .catalogue import foreseen, tables_of
from .delimited import write_delimited

if TYPE_CHECKING:
    from ..jobs.job import Job
    from ..jobs.run import Run

_WHOLE_VIEW = View()


def checked_targets(
    outputs: Sequence[str], job: Job, *, force: bool, extra: Sequence[str] = ()
) -> list[Target]:
    """`outputs` are `[NAME=]FILE`. `extra` names tables that the caller will bring, the main one first."""
    targets = []
    for output in outputs:
        name, _, file = output.rpartition("=")
        path = Path(file)
        names = [each.name for each in foreseen(job, extra) if path.suffix in each.endings]
        if path.suffix not in (".tsv", ".csv") or (name and name not in names):
            raise InputError(f"Cannot write {output}.")
        check_replaceable(path, force=force)
        targets.append(Target(path, name or names[0], force))
    return targets


@dataclass(frozen=True)
class Target:
    path: Path
    name: str
    force: bool

    def write(
        self,
        run: Run,
        view: View = _WHOLE_VIEW,
        *,
        progress: Progress = silent,
        extra: Mapping[str, Table] | None = None,
    ) -> list[Path]:
        """Returns the paths written."""

        def write(stream: BinaryIO) -> None:
            text = io.TextIOWrapper(stream, encoding="utf-8", newline="")
            write_delimited(
                tables_of(run, extra)[self.name], text, "," if self.path.suffix == ".csv" else "\t"
            )
            text.detach()

        write_atomically({self.path: write}, force=self.force)
        return [self.path]

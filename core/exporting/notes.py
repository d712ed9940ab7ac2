"""What goes with a run's files: its command, its findings, and what was prepared and set aside."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..table import Table

if TYPE_CHECKING:
    from ..jobs.run import Run


def notes_table(run: Run) -> Table:
    rows, columns = run.data.matrix.shape
    notes = [
        ("command", run.job.command()),
        *(("data from", origin) for origin in [run.job.origin] if origin),
        *(("input sha256", checksum) for checksum in [run.data.matrix.checksum] if checksum),
        *(("data", note) for note in run.data.notes),
        ("data", f"{rows:,} rows × {columns:,} columns after preparing."),
        *(("result", finding) for finding in run.summary()),
    ]
    return Table("Notes", dict(zip(("about", "note"), zip(*notes, strict=True), strict=True)))


def set_aside_table(run: Run) -> Table:
    entries = [(name, group.axis[:-1], group.reason) for group in run.data.set_aside for name in group.names]
    return Table("Set aside", dict(zip(("name", "axis", "reason"), zip(*entries, strict=True), strict=True)))

"""From a job to the state in which the explorer opens it."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from ...core.clustering.options import KMeansOptions
from ...core.jobs.execute import analyse, prepare_source
from ...core.jobs.job import Job, LegacyOptions
from ...core.jobs.run import Run
from ...core.matrix import Matrix, Texts
from ...core.running.progress import Progress
from .state import State

if TYPE_CHECKING:
    from ...legacy_port.overlay import Overlay


@dataclass(frozen=True, eq=False)
class Opened:
    run: Run
    """As the job gave it. If it has no clustering, `state` holds another run on its data."""
    state: State
    messages: Texts = ()


class Reader:
    """Keeps the file last read, so that changing a job does not read it again; a pipe could not be."""

    def __init__(self) -> None:
        self._pipes: dict[str, object] = {}
        self._last: tuple[object, Matrix] | None = None

    def matrix(self, job: Job, progress: Progress) -> Matrix:
        from ...core.reading.files.opening import rereadable
        from ...core.reading.source import arrange, read_file

        asked = job.source, job.reading.of_file
        if self._last is None or self._last[0] != asked:
            source = self._pipes[job.source] = self._pipes.get(job.source) or rereadable(job.source, progress)
            self._last = asked, read_file(source, job.reading.of_file, progress).matrix
        return arrange(self._last[1], job.reading)


def open_job(job: Job, reader: Reader, progress: Progress) -> Opened:
    if isinstance(job.method, LegacyOptions):
        from ...legacy_port.workflow import run_workflow

        return open_run(run_workflow(job, progress), progress)
    data = prepare_source(job, reader.matrix(job, progress), progress)
    return open_run(analyse(job, data, progress), progress)


def open_run(run: Run, progress: Progress, overlay: "Overlay | None" = None) -> Opened:
    progress("Ordering the rows", 1.0)
    state = State.of(run, iteration=0 if isinstance(run.job.method, LegacyOptions) else None)
    if overlay is None:
        return Opened(run, state)
    state = State.of(run, iteration=overlay.first_iteration)
    marked = np.unique(np.array(overlay.marked_rows, dtype=np.intp))
    return Opened(run, replace(state, overlay=overlay, marked=marked), (overlay.verdict,))

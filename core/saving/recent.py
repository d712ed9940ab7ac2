"""The jobs last run in the explorer, so that a dropped connection costs one rerun. No data is kept."""

import json
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from platformdirs import user_state_path

from ...data import DATASETS
from ..errors import InputError
from ..jobs.job import Job
from ..jobs.paths import anchored, input_files
from .atomic import write_atomically
from .stored_form import DamagedError, restored, stored

MOST_RECENT = 20

_MOST_CARRIED_LETTERS = 2_000_000
_LATEST_TIME = 1e11


@dataclass(frozen=True)
class Recent:
    job: Job
    """With absolute paths."""
    time: float
    """Seconds since 1970."""


def recent_jobs() -> list[Recent]:
    """The latest first, without those whose source is out of reach. A damaged list is an empty one."""
    return [recent for recent in _listed() if _can_run_again(recent.job)]


def remember(job: Job) -> None:
    """Does nothing for a job that read a pipe, or where the list cannot be written."""
    job = anchored(job)
    if not _can_run_again(job) or sum(len(text) for _, text in job.files) > _MOST_CARRIED_LETTERS:
        return
    kept = [Recent(job, time.time()), *(recent for recent in _listed() if recent.job != job)][:MOST_RECENT]
    text = json.dumps([{"time": recent.time, **stored(recent.job)[0]} for recent in kept])
    with suppress(OSError, InputError):
        _list_path().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically({_list_path(): lambda stream: stream.write(text.encode())}, force=True)


def _listed() -> list[Recent]:
    try:
        return list(filter(None, map(_recent, json.loads(_list_path().read_bytes()))))
    except (OSError, RecursionError, TypeError, ValueError):
        return []


def _recent(entry: Any) -> Recent | None:
    """None for one that this release cannot read."""
    with suppress(DamagedError, LookupError, TypeError):
        if 0 <= entry["time"] < _LATEST_TIME:
            return Recent(restored(entry, np.empty(0, np.uint8), Job), entry["time"])
    return None


def _can_run_again(job: Job) -> bool:
    return job.source in DATASETS or Path(job.source) in input_files(job)


def _list_path() -> Path:
    return user_state_path("clustty") / "recent.json"

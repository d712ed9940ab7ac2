"""What runs in processes of its own. Each takes its arguments as one JSON list."""

import time
from collections.abc import Callable
from typing import Any

_MOST_RUNS = 15


def best_time(call: Callable[[], Any], least_runs: int, enough_seconds: float = 2) -> tuple[float, Any]:
    """The fastest of several runs, and the last result."""
    times, result = [], None
    while len(times) < least_runs or (sum(times) < enough_seconds and len(times) < _MOST_RUNS):
        result = None  # Or two results would count towards the peak memory.
        started = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - started)
    return min(times), result

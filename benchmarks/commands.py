"""Whole processes, from launch to exit, with their output in a file."""

import shutil
import statistics
import tempfile
from dataclasses import dataclass

from .processes import (
    CLUSTTY,
    ENVIRONMENT,
    PEERS_PYTHON,
    PYTHON,
    ROOT,
    Measure,
    duration,
    timed,
    verdict,
    with_files,
)

COLUMNS = ["case", "clustty", "peer", "ratio", "target", "peak MB"]
_SECONDS_PER_CASE, _MOST_RUNS = 10, 15

_SCRIPT = """import sys, pandas, sklearn.cluster
table = pandas.read_csv(sys.argv[1], index_col=0)
clusters = sklearn.cluster.KMeans(5, n_init=10, random_state=0).fit_predict(table)
pandas.Series(clusters, table.index).to_csv(sys.stdout)"""
_PEERS = {
    "import numpy": [PYTHON, "-c", "import numpy"],
    "Perl": ["perl", str(ROOT / "legacy_port" / "cluster.pl")],
    "pandas and scikit-learn": [PEERS_PYTHON, "-c", _SCRIPT],
}


@dataclass(frozen=True)
class Race:
    name: str
    line: str
    peer: str
    target: float

    def run(self) -> list[str]:
        words = with_files(self.line)
        files = [word for word in words if f"@{word}" in self.line]
        if not shutil.which(_PEERS[self.peer][0]):
            return [duration(timed([CLUSTTY, *words])[0].seconds), f"skipped: no {self.peer}"]
        ours, theirs = _in_turn([CLUSTTY, *words], [*_PEERS[self.peer], *files])
        ratio = theirs.seconds / ours.seconds
        return [
            duration(ours.seconds),
            f"{self.peer} {duration(theirs.seconds)}, {theirs.megabytes:,.0f} MB",
            f"{ratio:.2f}×",
            verdict(f"{self.target:g}×", ratio >= self.target),
            f"{ours.megabytes:,.0f}",
        ]


@dataclass(frozen=True)
class Memory:
    name: str
    line: str
    cells: int

    def run(self) -> list[str]:
        ours, most = timed([CLUSTTY, *with_files(self.line)])[0], 2.5 * 8 * self.cells / 1e6 + 400
        target = verdict(f"{most:,.0f} MB", ours.megabytes <= most)
        return [duration(ours.seconds), "", "", target, f"{ours.megabytes:,.0f}"]


@dataclass(frozen=True)
class FirstRun:
    name: str
    line: str

    def run(self) -> list[str]:
        with tempfile.TemporaryDirectory() as empty:
            ours, _ = timed([CLUSTTY, *with_files(self.line)], ENVIRONMENT | {"NUMBA_CACHE_DIR": empty})
        return [duration(ours.seconds), "", "", "", f"{ours.megabytes:,.0f}"]


def _in_turn(ours: list[str], theirs: list[str]) -> list[Measure]:
    """The median run of each. An untimed one fills the caches."""
    timed(ours)
    rounds: list[list[Measure]] = []
    while len(rounds) < _MOST_RUNS and sum(m.seconds for each in rounds for m in each) < _SECONDS_PER_CASE:
        rounds.append([timed(words)[0] for words in (ours, theirs)])
    return [
        Measure(statistics.median(each.seconds for each in runs), max(each.megabytes for each in runs))
        for runs in zip(*rounds, strict=True)
    ]


CASES = [
    Race("`--help`", "--help", "import numpy", 1),
    Race("`legacy run`", "legacy run", "import numpy", 0.4),
    Race("`kmeans iris -k 3`", "kmeans iris -k 3", "import numpy", 0.4),
    Race("`legacy run`, 6,601 × 15", "legacy run @6601x15.tsv", "Perl", 5),
    Race("`kmeans`, 801 × 20,531 CSV", "kmeans @801x20531.csv -k 5", "pandas and scikit-learn", 5),
    Memory("`kmeans`, 60,000 × 500 TSV", "kmeans @60000x500.tsv -k 20 --restarts 2", 60_000 * 500),
    Memory("`kmeans`, 1,000,000 × 50 CSV", "kmeans @1000000x50.csv -k 20 --restarts 2", 1_000_000 * 50),
    FirstRun("first `kmeans` that compiles, 200,000 × 50", "kmeans @200000x50.csv -k 20 --restarts 1"),
]

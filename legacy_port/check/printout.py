"""A script's output, taken apart once so that it can be compared with every variant."""

from collections.abc import Iterable

import numpy as np

from ...core.matrix import Floats, Texts
from ...core.reading.files.opening import opened
from ...core.reading.text_files import lines_in, readable
from ..workflow import ITERATIONS
from .iterations import Centroid, identify
from .members import Members, find_members
from .mentions import find_mentions, find_rows
from .numbers import Numbers, tidied
from .times import in_time_order
from .vectors import VectorFinder


def read_output(path: str) -> str:
    """Without a last line end if the file has none, since that shows an output to be cut short."""
    with opened(path) as packed:
        file = readable(packed)
        return "\n".join(lines_in(file)) + "\n" * file.rewound().read().endswith((b"\n", b"\r"))


class Printout:
    def __init__(self, text: str, names: Iterable[str]) -> None:
        names = set(names)
        self.numbers = in_time_order(Numbers.of(tidied(text)))
        self._mentions = find_mentions(self.numbers.text, names)
        self.rows = find_rows(self.numbers, self._mentions)
        if all(row.name.isdecimal() and int(row.name[:3]) <= ITERATIONS for row in self.rows):
            # Where genes are numbered, these are the numbers of centroids or of iterations.
            self.rows = self.rows if len(self.rows) == len(names) != 3 else []
        is_free = np.ones(len(self.numbers.values), dtype=bool)
        for row in self.rows:
            is_free[row.places] = False
        self._finder = VectorFinder(self.numbers, is_free)
        # A table of every gene is the data, or its normalised form, and no cluster.
        if self.rows and {row.name for row in self.rows} == names:
            with_values = {row.start for row in self.rows}
            self._mentions = [each for each in self._mentions if each.start not in with_values]

    def centroids(self, ours: Floats) -> list[Centroid]:
        """`ours`, 11 × 3 × 15, helps to tell the layout."""
        return identify(self.numbers, self._finder.find(ours), ours)

    def members(self, centroids: list[Centroid], ours: Texts) -> Members | None:
        starts = sorted(start for each in centroids for start in self.numbers.starts[each.places].tolist())
        earliest = self._earliest_final_list(centroids)
        mentions = [each for each in self._mentions if each.start >= earliest]
        return find_members(self.numbers.text, mentions, starts, ours)

    def count_unread(self, centroids: list[Centroid]) -> int:
        """The fractions that follow one another like a centroid's, and are part of none."""
        return self._finder.count_unread([each.places for each in centroids])

    def _earliest_final_list(self, centroids: list[Centroid]) -> int:
        """Where a script names genes as it goes, those of earlier iterations stand in for no final list."""
        starts = sorted((int(self.numbers.starts[each.places[0]]), each.iteration) for each in centroids)
        named = [each.start for each in self._mentions if not each.name.isdecimal()]
        if not (starts and any(starts[0][0] < start < starts[-1][0] for start in named)):
            return 0
        last = next((place for place, (_, number) in enumerate(starts) if number >= ITERATIONS), None)
        if last is None:
            return len(self.numbers.text)
        # An iteration's genes may come before its centroids.
        return starts[max(0, last - (named[0] < starts[0][0]))][0]

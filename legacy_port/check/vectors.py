"""Finding the centroids among the numbers, without knowing the layout.

However it is printed, a centroid is 15 numbers at regular steps: 1 along a row, 3 down a column. Those
that are nearly one of ours are recognised by their values. They show how this script prints a centroid,
and whatever else is printed just so is one too, however wrong.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from ...core.errors import InputError
from ...core.matrix import Floats, Indices
from ..genes import TIME_POINTS
from .numbers import Numbers, outline

_MOST_MISSES = 3
_NEAR = 1e-4
_BARE_ZERO = 0.005
_MOST_WINDOWS = 300_000
_MOST_GUESSED_FROM = 10_000
_TIMES = np.arange(TIME_POINTS)


def _in_panels(width: int, centroid: int) -> Indices:
    """A table too wide for the page: the first `width` times of all three centroids, then the next."""
    panel, place = np.divmod(_TIMES, width)
    narrower = np.minimum(TIME_POINTS - panel * width, width) - width
    return 3 * width * panel + place + centroid * narrower


_ROW, _COLUMN = _TIMES, 3 * _TIMES
_PATTERNS = [
    *(step * _TIMES for step in range(1, 41)),
    *(_in_panels(width, centroid) for width in range(3, TIME_POINTS) for centroid in range(3)),
]
"""Where the 15 values stand, counting from the first."""


class _Selection:
    """Some of the numbers, with the outline of the text before each."""

    def __init__(self, numbers: Numbers, places: Indices) -> None:
        self.numbers, self.places = numbers, places

    @cached_property
    def gaps(self) -> list[str]:
        return [outline(gap) for gap in self.numbers.gaps(self.places)]

    def lead(self, first: int) -> str:
        """What stands before a number on its line."""
        _, newline, lead = self.gaps[first].rpartition("\n")
        return ("\n" if first == 0 else newline) + lead

    def inside(self, first: int, pattern: Indices) -> list[str]:
        """Without line ends, since lines may wrap anywhere."""
        return [gap.replace("\n", "") for gap in self.gaps[first + 1 : first + pattern[-1] + 1]]


class _Window(NamedTuple):
    selection: _Selection
    first: int
    pattern: Indices

    @property
    def places(self) -> Indices:
        return self.selection.places[self.first + self.pattern]


class VectorFinder:
    def __init__(self, numbers: Numbers, is_free: np.ndarray) -> None:
        """`is_free` marks the numbers that are not known to be something else."""
        self.numbers = numbers
        self._selections = [_Selection(numbers, places[is_free[places]]) for places in numbers.selections()]

    def find(self, centroids: Floats) -> Indices:
        """The places of each vector's 15 numbers, in the order of the text. `centroids` is 11 × 3 × 15."""
        taken = np.zeros(len(self.numbers.values), dtype=bool)
        recognised = _without_overlap(self._resembling(centroids), taken)
        found = recognised + _without_overlap(_printed_like(recognised), taken)
        if all(self._is_among(window, centroids[0]) for window in found):
            # At most the start was found: this is the output of other data, or of quite another method.
            guesses = [_without_overlap(self._tidy(pattern), taken.copy()) for pattern in (_ROW, _COLUMN)]
            found += min(guesses, key=self._distance_from_unit_norm)
        return np.array(sorted(each.places.tolist() for each in found), dtype=int).reshape(-1, TIME_POINTS)

    def count_unread(self, vectors: list[Indices]) -> int:
        fractions = self._selections[0]
        is_whole = self.numbers.values[fractions.places] % 1 == 0
        unread = np.flatnonzero(~is_whole & ~np.isin(fractions.places, vectors)).tolist()
        return sum(not re.search("[a-z]", fractions.gaps[place]) for place in unread)

    def _is_among(self, window: _Window, centroids: Floats) -> bool:
        errors = np.abs(self.numbers.values[window.places] - centroids)
        return bool((errors <= _BARE_ZERO).sum(axis=1).max() >= TIME_POINTS - _MOST_MISSES)

    def _resembling(self, centroids: Floats) -> Iterator[_Window]:
        """Those with the fewest misses first, and of those the simplest layout."""
        known = np.unique(centroids.reshape(-1, TIME_POINTS), axis=0)
        # From half a unit below to a whole one above, since the digits may be rounded or cut off.
        unit = np.where(self.numbers.is_fraction, 10**-self.numbers.decimals, 0)
        values = self.numbers.values + np.sign(self.numbers.values) * unit / 4
        slack = np.where(self.numbers.is_fraction, 0.75 * unit + _NEAR, _BARE_ZERO)
        plausible = np.zeros((TIME_POINTS, len(values)), dtype=np.int8)
        for (_, time), value in np.ndenumerate(known):
            plausible[time] |= np.abs(values - value) <= slack
        windows = list(islice(self._plausible(plausible), _MOST_WINDOWS + 1))
        if len(windows) > _MOST_WINDOWS:
            raise InputError(
                "The output has far more numbers like the centroids than one run prints; shorten it."
            )
        places = np.array([each.places for each in windows], dtype=int).reshape(-1, TIME_POINTS)
        printed, allowed = values[places], slack[places]
        misses = np.min([(~(np.abs(printed - each) <= allowed)).sum(axis=1) for each in known], axis=0)
        return (windows[each] for each in np.argsort(misses, kind="stable") if misses[each] <= _MOST_MISSES)

    def _plausible(self, plausible: np.ndarray) -> Iterator[_Window]:
        """`plausible`, times × numbers, marks what some centroid has at that time: a quick first sieve."""
        for selection in self._selections:
            selected = plausible[:, selection.places]
            for pattern in _PATTERNS:
                count = max(0, len(selection.places) - pattern[-1])
                hits = sum(
                    selected[time, first : first + count] for time, first in enumerate(pattern.tolist())
                )
                for first in np.flatnonzero(hits >= TIME_POINTS - _MOST_MISSES).tolist():
                    yield _Window(selection, first, pattern)

    def _tidy(self, pattern: Indices) -> Iterator[_Window]:
        """Fractions that no heading or remark interrupts, the most evenly spaced first."""
        fractions, ranked = self._selections[0], []
        for first in range(min(len(fractions.places), _MOST_GUESSED_FROM) - pattern[-1]):
            window = _Window(fractions, first, pattern)
            gaps = Counter(fractions.gaps[first + 1 : first + pattern[-1] + 1])
            is_interrupted = any(count < 5 and re.search("[a-z]", gap) for gap, count in gaps.items())
            if not is_interrupted and (self.numbers.values[window.places] % 1).any():
                ranked.append((len(gaps), window))
        return (window for _, window in sorted(ranked, key=lambda pair: pair[0]))

    def _distance_from_unit_norm(self, windows: list[_Window]) -> float:
        values = np.nan_to_num(self.numbers.values[[each.places for each in windows]]).clip(-2, 2)
        return float(np.abs(np.linalg.norm(values, axis=-1) - 1).mean()) if windows else np.inf


def _printed_like(examples: list[_Window]) -> Iterator[_Window]:
    """The windows with the same text before and between their numbers as one of `examples`, in order."""
    layouts: dict[tuple[_Selection, tuple[int, ...]], set[tuple[str, ...]]] = {}
    for selection, first, pattern in examples:
        texts = layouts.setdefault((selection, tuple(pattern.tolist())), set())
        texts.add((selection.lead(first), *selection.inside(first, pattern)))
    for (selection, offsets), texts in layouts.items():
        pattern, leads = np.array(offsets), {lead for lead, *_ in texts}
        for first in range(len(selection.places) - offsets[-1]):
            lead = selection.lead(first)
            if lead in leads and (lead, *selection.inside(first, pattern)) in texts:
                window = _Window(selection, first, pattern)
                # A row of whole numbers is a header or a count.
                if (selection.numbers.values[window.places] % 1).any():
                    yield window


def _without_overlap(windows: Iterator[_Window], taken: np.ndarray) -> list[_Window]:
    """Those that use no number of an earlier one. It marks their numbers as `taken`."""
    kept = []
    for window in windows:
        if not taken[places := window.places].any():
            taken[places] = True
            kept.append(window)
    return kept

"""The rows as points of the space in which a search works."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from ..errors import InputError
from ..matrix import Floats, Indices
from ..text import counted
from .distances import Distance

_UNIT_ROW_DECIMALS = 11


@dataclass(frozen=True, eq=False)
class Space:
    points: Floats
    distance: Distance

    @classmethod
    def of(cls, rows: Floats, distance: Distance) -> "Space":
        return cls(np.ascontiguousarray(distance.space(rows)), distance)

    def most_clusters(self, wanted: int) -> int:
        """`wanted`, or the number of distinct rows if that is smaller."""
        return len(list(islice(self._first_copies(range(len(self.points))), wanted)))

    def require_clusters(self, k: int) -> None:
        if (most := self.most_clusters(k)) < k:
            sense = f" by {self.distance.name}" if self.distance.spherical else ""
            raise InputError(
                f"k is {k:,}, but the data has only {counted(most, 'distinct row')}{sense}; choose a smaller k."
            )

    def all_differ(self, rows: Indices) -> bool:
        return len(list(self._first_copies(rows.tolist()))) == len(rows)

    @cached_property
    def distinct_rows(self) -> Indices:
        """The first copy of each row, ascending, as R's `unique` keeps them."""
        column = self._comparable(self.points[:, 0])
        _, value, copies = np.unique(column, return_inverse=True, return_counts=True)
        distinct = copies[value] == 1
        distinct[list(self._first_copies(np.flatnonzero(~distinct).tolist()))] = True
        return np.flatnonzero(distinct)

    def _first_copies(self, rows: Iterable[int]) -> Iterator[int]:
        seen: set[int] = set()
        for row in rows:
            digest = hash(self._comparable(self.points[row]).tobytes())
            if digest not in seen:
                seen.add(digest)
                yield row

    def _comparable(self, values: Floats) -> Floats:
        """Multiples of one row differ by rounding once scaled, and adding 0 turns −0 into 0."""
        return (values.round(_UNIT_ROW_DECIMALS) if self.distance.spherical else values) + 0.0

"""R's default random stream (Mersenne Twister, rejection sampling), so that a seed picks what R picks."""

import numpy as np

from ..matrix import Floats, Indices

_STATE_WORDS = 624
_SCRAMBLES = 51


class RStream:
    """The stream that follows `set.seed(seed)`."""

    def __init__(self, seed: int) -> None:
        word = int(seed) % 2**32
        words = [word := (69069 * word + 1) % 2**32 for _ in range(_SCRAMBLES + _STATE_WORDS)]
        self.twister = np.random.MT19937()
        self.twister.state = {
            "bit_generator": "MT19937",
            "state": {"key": np.array(words[_SCRAMBLES:], dtype=np.uint32), "pos": _STATE_WORDS},
        }

    def uniform(self, count: int) -> Floats:
        """`runif(count)`."""
        return self.twister.random_raw(count) * 2.0**-32

    def index(self, below: int) -> int:
        """`sample(below, 1) - 1`."""
        bits = (below - 1).bit_length()
        while True:
            drawn = 0
            for _ in range(bits // 16 + 1):
                drawn = drawn << 16 | int(self.twister.random_raw()) >> 16
            drawn &= (1 << bits) - 1
            if drawn < below:
                return drawn

    def sample(self, population: int, size: int) -> Indices:
        """`sample(population, size) - 1`, in the order drawn."""
        refilled: dict[int, int] = {}
        picks = np.empty(size, dtype=np.intp)
        for turn in range(size):
            last = population - turn - 1
            slot = self.index(last + 1)
            picks[turn] = refilled.get(slot, slot)
            refilled[slot] = refilled.get(last, last)
        return picks

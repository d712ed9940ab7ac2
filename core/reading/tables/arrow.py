"""A block of regular rows parsed by pyarrow."""

import numpy as np
import pyarrow as pa

from ...matrix import Floats


def floats_of(array: pa.Array) -> Floats:
    """NaN for null. Through the buffers, because `to_numpy` imports pandas."""
    validity, data = array.buffers()
    values = np.frombuffer(data, np.float64, len(array), 8 * array.offset)
    if not array.null_count:
        return values
    present = np.unpackbits(np.frombuffer(validity, np.uint8), bitorder="little")
    return np.where(present[array.offset : array.offset + len(array)], values, np.nan)

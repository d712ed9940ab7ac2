"""How much the reader takes in."""

from collections.abc import Callable
from io import BytesIO
from typing import IO

from ...errors import InputError
from ...running.resources import require_memory

MOST_FILE_BYTES = 50 * 10**9
MOST_UNPACKED_BYTES = 8 * 10**9
"""For what has to be held in memory as text: a pipe, or what a compressed file expands to."""
MOST_EXPANSION = 500
"""Sparse counts expand about a hundredfold."""
MOST_LINE_BYTES = 100 * 10**6
MOST_CELLS_OF_A_SHEET = 100 * 10**6
CHUNK_BYTES = 1 << 20

_ALWAYS_ALLOWED_BYTES = 100 * 10**6


def check_unpacked_size(name: str, size: int, packed_size: int | None) -> None:
    if size > MOST_UNPACKED_BYTES:
        raise InputError(
            f"{name} holds more than {MOST_UNPACKED_BYTES // 10**9} GB, the limit for pipes and "
            "compressed files; unpack it to a file first."
        )
    if packed_size is not None and size > max(_ALWAYS_ALLOWED_BYTES, MOST_EXPANSION * packed_size):
        raise InputError(
            f"{name} expands to more than {MOST_EXPANSION} times its size, which is the limit; "
            "if it really is data, unpack it first."
        )


def held_in_memory(
    name: str, stream: IO[bytes], packed_size: int | None, report: Callable[[], None]
) -> BytesIO:
    """All that is left of `stream`, refused as soon as it passes a limit."""
    held = BytesIO()
    next_check = _ALWAYS_ALLOWED_BYTES
    while chunk := stream.read(CHUNK_BYTES):
        held.write(chunk)
        check_unpacked_size(name, held.tell(), packed_size)
        if held.tell() > next_check:
            require_memory(2 * _ALWAYS_ALLOWED_BYTES, f"Reading more of {name}", "unpack it to a file first")
            next_check += _ALWAYS_ALLOWED_BYTES
        report()
    held.seek(0)
    return held

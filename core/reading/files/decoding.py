"""Any text file or workbook as UTF-8 text whose lines end in a line feed."""

import re
from io import BytesIO
from itertools import filterfalse

from ...errors import InputError
from ...running.progress import Progress
from ..decisions import Decision
from ..options import FileOptions
from .limits import CHUNK_BYTES, MOST_LINE_BYTES
from .opening import File

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NARROW_ENCODINGS = ["utf_8", "cp1252"]
_WIDE_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_CONTROL_CHARACTERS = re.compile(rb"[\x00-\x06\x0e-\x19]")
_OTHER_KINDS = {
    rb"\x89HDF": "an HDF5 file (h5ad, loom or 10x); export the matrix as text or Parquet",
    rb"RD[XAB][23]\n|X\n\0\0\0[\2\3]": "an R data file; save the matrix with write.csv()",
    rb"\x93NUMPY": "a NumPy file; save the matrix with numpy.savetxt()",
    rb"ARROW1": "a Feather file; save the matrix as Parquet",
    rb"%%MatrixMarket": "a sparse Matrix Market file; save it as a full table with its names",
    rb"(?i)\s*<(!doctype html|html)": "a web page, not a table; download the raw file",
    rb"version https://git-lfs": "a Git LFS pointer; fetch the data with `git lfs pull`",
    rb"%PDF-": "a PDF document, not a table",
    rb"BAM\x01|@HD\tVN": "a file of aligned reads; count them per gene first",
}


def decoded(file: File, options: FileOptions, progress: Progress) -> tuple[File, list[Decision]]:
    start = file.start()
    if not start:
        raise InputError(f"{file.name} is empty.")
    if is_workbook(file):
        from .workbooks import sheet_as_text

        return sheet_as_text(file, options.sheet, progress)
    for magic, kind in _OTHER_KINDS.items():
        if re.match(magic, start):
            raise InputError(f"{file.name} is {kind}.")
    if b"\0" * 8 in start or len(_CONTROL_CHARACTERS.findall(start.replace(b"\0", b""))) > len(start) // 25:
        raise _not_text(file)
    file, encoding = _as_utf8(file, options.encoding, progress)
    start = file.start(CHUNK_BYTES)
    if control := _CONTROL_CHARACTERS.findall(start, 0, 4096):
        if len(control) > 3 or b"\0" not in control:
            raise _not_text(file)
        line = start.count(b"\n", 0, start.index(0)) + 1
        raise InputError(f"Line {line} of {file.name} holds a NUL byte, so the file is damaged or not text.")
    if start.count(b"\r") > 2 * start.count(b"\n") + start.endswith(b"\r"):
        file = File(file.name, BytesIO(with_line_feeds(file.rewound().read())))
    return file, [Decision("Encoding", encoding, "--encoding")]


def is_workbook(file: File) -> bool:
    """Of an unpacked file."""
    return file.start().startswith(_WORKBOOK_STARTS)


def is_parquet(file: File) -> bool:
    """A gene may be called PAR1 too, but no text goes on with a Thrift header."""
    return file.start().startswith((b"PAR1\x15", b"PAR1\x00"))


def with_line_feeds(text: bytes) -> bytes:
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text


def _as_utf8(file: File, named: str | None, progress: Progress) -> tuple[File, str]:
    """Only the lines that are not ASCII are judged, so a large UTF-8 file stays on the disk."""
    start = file.start()
    is_wide = 4 * start.count(0) > len(start)
    evidence = start[: len(start) // 4 * 4 or None] if is_wide else _lines_beyond_ascii(file, progress)
    if not evidence and not named:
        return file, "ASCII"
    encoding = named or _encoding_of(evidence, _WIDE_ENCODINGS if is_wide else _NARROW_ENCODINGS)
    if encoding is None:
        raise _not_text(file)
    if named or encoding != "utf_8":
        try:
            file = File(file.name, BytesIO(file.rewound().read().decode(encoding).encode()))
        except LookupError:
            raise InputError(f"There is no encoding {named!r}; try utf-8, cp1252 or mac-roman.") from None
        except UnicodeError:
            raise _not_text(file) from None
    return file, encoding.replace("_", "-").upper()


def _lines_beyond_ascii(file: File, progress: Progress) -> bytes:
    stream, lines = file.rewound(), []
    while chunk := stream.read(CHUNK_BYTES):
        rest = stream.readline(MOST_LINE_BYTES)
        if not (chunk.isascii() and rest.isascii()):
            lines += filterfalse(bytes.isascii, (chunk + rest).splitlines())
        progress(f"Reading {file.name}", 0)
    return b"\n".join(lines)


def _encoding_of(evidence: bytes, allowed: list[str]) -> str | None:
    """Tables are not prose, so valid UTF-8 is believed however odd the library finds its characters."""
    from charset_normalizer import from_bytes

    fits = from_bytes(evidence, cp_isolation=allowed, threshold=10, enable_fallback=False)
    best = max(fits, key=lambda fit: "utf_8" in fit.could_be_from_charset, default=None)
    return best and best.encoding


def _not_text(file: File) -> InputError:
    return InputError(f"{file.name} is not text, a workbook or Parquet; if it is text, give its --encoding.")

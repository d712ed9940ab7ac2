"""Files appear whole or not at all."""

import os
import shutil
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, TypeAlias

from ..errors import InputError

Writer: TypeAlias = Callable[[BinaryIO], object]


def write_atomically(files: Mapping[Path, Writer], *, force: bool, make_folder: bool = False) -> None:
    """Writes files of one folder. None takes its place until all of them are safely on the disk."""
    path = next(iter(files))
    folder = Path(os.path.realpath(path)).parent
    nearest = folder.parent if make_folder and not os.path.lexists(folder) else folder
    # Named after the file, so that writing it again clears what a killed process left, and nothing else.
    prefix = f".clustty-{zlib.crc32(os.fsencode(os.path.realpath(path))):08x}-"
    try:
        for abandoned in nearest.glob(f"{prefix}*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        # Beside the files, since a rename is atomic only within one file system.
        with TemporaryDirectory(prefix=prefix, dir=nearest) as staging:
            drafts = {path: Path(staging, f"{number}.part") for number, path in enumerate(files)}
            for path, draft in drafts.items():
                with draft.open("wb") as stream:
                    files[path](stream)
                    stream.flush()
                    os.fsync(stream.fileno())
            for path, draft in drafts.items():
                check_replaceable(path, force=force)
                if path.exists():
                    shutil.copymode(path, draft)
            folder.mkdir(exist_ok=True)
            for path, draft in drafts.items():
                draft.replace(os.path.realpath(path))
    except OSError as error:
        raise _unwritable(path, error) from None


def check_replaceable(path: Path, *, force: bool) -> None:
    try:
        path.lstat()
    except FileNotFoundError:
        return
    except OSError as error:
        raise _unwritable(path, error) from None
    if not path.is_file():
        raise InputError(f"{path} is there already and is not an ordinary file; choose another name.")
    if not force:
        raise InputError(f"{path} exists; choose another name, or replace it with --force.")
    if not os.access(path, os.W_OK):
        raise InputError(f"{path} is read-only; choose another name.")


def _unwritable(path: Path, error: OSError) -> InputError:
    return InputError(f"Cannot write {path}: {error.strerror or error}.")

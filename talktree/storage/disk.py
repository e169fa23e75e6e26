"""What every file of ours needs: an error that can be understood, and no half-written state."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from talktree.core.errors import StorageError


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    """Turns a full disk or a damaged file into an error that names the folder."""
    try:
        yield
    except (sqlite3.Error, OSError, msgspec.DecodeError) as error:
        raise StorageError(f"The files in {folder} could not be read or saved: {error}") from error


def write_private(file: Path, data: bytes) -> None:
    """Whole or not at all, and for this user's eyes only."""
    partial = file.with_suffix(".partial")
    with explained(file.parent):
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with open(partial, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as opened:
            opened.write(data)
        partial.replace(file)

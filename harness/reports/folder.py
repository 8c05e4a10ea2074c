"""The output folder: one run at a time, and no half-written file."""

from __future__ import annotations

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from harness.cases.loader import OUT_MARKER
from harness.core.errors import HarnessError


class InUse(HarnessError):
    """Another run holds the folder."""


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a full disk or a missing permission into a message."""
    try:
        yield
    except OSError as error:
        raise HarnessError(f"cannot write {path}: {error.strerror or error}") from None


@contextmanager
def claim(folder: Path) -> Iterator[None]:
    """Hold the folder for this process. The lock ends with the process, however that ends."""
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        lock = (folder / OUT_MARKER).open("a")
    with lock:
        try:
            fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise InUse(f"another run is using {folder}; wait for it, or choose another --out") from None
        yield


def temporary_for(path: Path) -> Path:
    return path.with_name(f".{path.name}.tmp")


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """Write a text file that takes the place of the old one only once it is whole."""
    temporary = temporary_for(path)
    with writing(path):
        try:
            with temporary.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)

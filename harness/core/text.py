"""A file's bytes as text."""

from __future__ import annotations

from pathlib import Path

from harness.core.errors import InvalidFiles, Problem

MAX_FILE_BYTES = 32 * 2**20


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
        if len(data) <= limit:
            return data.decode("utf-8-sig")
        size = f"{limit >> 20} MiB" if limit >> 20 else f"{limit:,} bytes"
        problem = Problem(path, f"larger than the limit of {size}", suggestion="split the file")
    except OSError as error:
        problem = Problem(path, f"cannot be read: {error.strerror}")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        problem = Problem(path, "not UTF-8 text", line, suggestion="save the file as UTF-8")
    raise InvalidFiles([problem])


def skim(path: Path, size: int = MAX_FILE_BYTES) -> str:
    """Text to look for ASCII words in. A file in the wrong encoding shows them too, to be claimed and then refused."""
    with path.open("rb") as file:
        return file.read(size).replace(b"\0", b"").decode("utf-8-sig", "ignore")

"""What a process has read that a golden's result could depend on: files and environment variables."""

from __future__ import annotations

import hashlib
import importlib.util
import os
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from harness.runner.planning import file_digest

_ABSENT = "absent"


def library_folders() -> list[str]:
    """Where installed packages lie. Their names and versions stand for their files."""
    installed = [entry for entry in sys.path if Path(entry).name in ("site-packages", "dist-packages")]
    return [sysconfig.get_path("stdlib"), *installed]


class Dependencies:
    """Watches from its creation on. All reads count for all later cases, since a plugin may keep what it read."""

    def __init__(self, ignored: list[str]) -> None:
        self.seen: dict[str, str] = {}  # a path, or `$NAME`, and the digest of what it held when first read
        self._ignored = tuple(os.path.join(folder, "") for folder in (*ignored, "/proc", "/sys", "/dev"))  # noqa: PTH118
        self._digests: dict[str, tuple[tuple[int, ...], str]] = {}
        self._watching = True
        for module in list(sys.modules.values()):
            self._opened(getattr(module, "__dict__", {}).get("__file__"))
        sys.addaudithook(self._audit)
        self._watch_environment()

    def still_hold(self, seen: dict[str, str]) -> bool:
        with self.paused():
            return all(self._state(name) == state for name, state in seen.items())

    @contextmanager
    def paused(self) -> Iterator[None]:
        watching, self._watching = self._watching, False
        try:
            yield
        finally:
            self._watching = watching

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and arguments[2] & os.O_ACCMODE != os.O_WRONLY:
            self._opened(arguments[0])

    def _opened(self, file: object) -> None:
        if not (self._watching and isinstance(file, str | bytes | os.PathLike)):
            return
        path = os.path.abspath(os.fsdecode(file))  # noqa: PTH100
        with suppress(ValueError):
            path = importlib.util.source_from_cache(path)
        if not path.startswith(self._ignored):
            self._note(path)

    def _watch_environment(self) -> None:
        note = self._note

        class Watched(type(os.environ)):  # type: ignore[misc]
            def __getitem__(self, name: str) -> str:
                note(f"${name}")
                return super().__getitem__(name)

        os.environ.__class__ = Watched

    def _note(self, name: str) -> None:
        if self._watching:
            with self.paused():
                state = self._state(name)
                # What changed under a running process matches nothing later: either version may have been used.
                self.seen[name] = state if self.seen.get(name, state) == state else "changed"

    def _state(self, name: str) -> str:
        if name.startswith("$"):
            value = os.environb.get(os.fsencode(name[1:]))
            return _ABSENT if value is None else hashlib.sha256(value).hexdigest()
        path = Path(name)
        if not path.is_file():
            return _ABSENT
        status = path.stat()
        stamp = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        if self._digests.get(name, ((), ""))[0] != stamp:
            self._digests[name] = (stamp, file_digest(path).hex())
        return self._digests[name][1]

"""What a case's result depends on: the one answer for `--resume`, shards, the golden cache and Ray.

Part of it can be read off the case. The rest shows only when code runs: the modules, files and environment
variables that users' code reads, and what the backend loads. Each is named by its path, or as `$NAME`.
"""

from __future__ import annotations

import hashlib
import importlib.util
import os
import sys
import sysconfig
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from harness.core.case import Case
from harness.registry.names import program_registry

PLUGIN_MODULE_PREFIX = "harness_plugin_"

_PACKAGE = Path(__file__).parents[1]
_OWN_CODE = (f"{_PACKAGE}/", f"{(_PACKAGE / 'backends').resolve()}/")
_HASHED_BYTES = 64 * 2**20  # a larger file, such as an operator library, is known by its size and time

_digests: dict[str, tuple[tuple[int, ...], str]] = {}
_first_seen: dict[str, str] = {}  # the state of each dependency when this process first used it
_read_by: defaultdict[str, set[str]] = defaultdict(set)  # by the file of the code that read them
_lasting_modules: tuple[int, list[str]] = (0, [])
os.register_at_fork(after_in_child=_first_seen.clear)


def declared(case: Case) -> list[Path]:
    """The case file, its data files, its plugins, and the modules beside those, which they may come to import."""
    return [case.file, *case.data_files(), *case.plugins, *_modules_beside(case.plugins)]


def programs(case: Case) -> tuple[Path, ...]:
    """The users' files that run for a case."""
    return (*case.plugins, case.file) if case.file.suffix.lower() == ".py" else case.plugins


def runs_users_code(case: Case) -> bool:
    return bool(programs(case)) or not program_registry().is_empty


def _modules_beside(plugins: tuple[Path, ...]) -> list[Path]:
    return sorted({module for plugin in plugins for module in plugin.parent.glob("*.py")})


@cache
def watch() -> None:
    """From now on, note what users' code reads. Only for a child process, since a hook cannot be removed.

    No plainer rule is safe: a golden may read any file or variable, and to miss one would keep a stale pass.
    """

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and arguments[2] & os.O_ACCMODE != os.O_WRONLY and not isinstance(arguments[0], int):
            _note_read(_source_of(os.path.abspath(os.fsdecode(arguments[0]))))  # noqa: PTH100

    class Watched(type(os.environ)):  # type: ignore[misc]
        def __getitem__(self, name: Any) -> Any:
            _note_read(f"${os.fsdecode(name)}")
            return super().__getitem__(name)

    _library_prefixes()
    sys.addaudithook(audit)
    os.environ.__class__ = os.environb.__class__ = Watched


def observed(files: Iterable[Path]) -> list[str]:
    """All that these files have read in this process, at any remove, and the users' modules that stay loaded.

    A read counts for all later cases too, since code may keep what it read.
    """
    waiting = [*(str(file.resolve()) for file in files), *_user_modules()]
    found = set(waiting)
    while waiting:
        new = _read_by.get(waiting.pop(), set()) - found
        found |= new
        waiting += new
    return sorted(found)


def note(name: str) -> None:
    """What changed under a running process matches nothing later: either version may have been used."""
    state = _state(name)
    _first_seen[name] = state if _first_seen.get(name, state) == state else "changed"


def digest_as_used(names: Sequence[str]) -> str:
    for name in names:
        if name not in _first_seen:
            note(name)
    return _digest(_first_seen[name] for name in names)


def digest_now(names: Iterable[str | Path]) -> str:
    """Of the contents alone, so that it is the same wherever the files lie."""
    return _digest(_state(str(name)) for name in names)


@cache
def installation() -> str:
    """The harness's own source, and the versions of Python and of every installed package."""
    # os.walk follows the link to backends/ in a checkout, which rglob does not.
    files = (Path(folder, name) for folder, _, names in os.walk(_PACKAGE, followlinks=True) for name in names)
    source = digest_now(sorted(file for file in files if file.suffix != ".pyc"))
    packages = sorted(entry.name for folder in _library_folders() for entry in Path(folder).glob("*-info"))
    return _digest((sys.version, source, *packages))


def _library_folders() -> list[str]:
    """Where installed packages lie. Their names and versions stand for their files."""
    installed = [entry for entry in sys.path if Path(entry).name in ("site-packages", "dist-packages")]
    return [sysconfig.get_path("stdlib"), sysconfig.get_path("scripts"), *installed]


@cache
def _library_prefixes() -> tuple[str, ...]:
    return ("<", *(f"{folder}/" for folder in (*_library_folders(), "/proc", "/sys", "/dev")))


def _is_users(file: str) -> bool:
    return not file.startswith(_OWN_CODE) and not file.startswith(_library_prefixes())


def _note_read(name: str) -> None:
    """It counts as read by the nearest caller that is no library. What the harness itself reads does not count."""
    frame: Any = sys._getframe(2)
    while frame and not (file := frame.f_code.co_filename).startswith(_OWN_CODE):
        if _is_users(file):
            if _is_users(name):
                _read_by[os.path.realpath(file)].add(name)
                note(name)
            return
        frame = frame.f_back


def _source_of(path: str) -> str:
    with suppress(ValueError):
        path = importlib.util.source_from_cache(path)
    return os.path.realpath(path) if path.endswith(".py") and _is_users(path) else path


def _user_modules() -> list[str]:
    global _lasting_modules
    if _lasting_modules[0] != len(sys.modules):
        others = (module for name, module in list(sys.modules.items()) if not name.startswith(PLUGIN_MODULE_PREFIX))
        files = (getattr(module, "__dict__", {}).get("__file__") for module in others)
        users = [os.path.realpath(file) for file in files if isinstance(file, str) and _is_users(file)]
        _lasting_modules = (len(sys.modules), users)
    return _lasting_modules[1]


def _digest(states: Iterable[str]) -> str:
    return hashlib.sha256(ascii(list(states)).encode()).hexdigest()[:16]


def _state(name: str) -> str:
    if name.startswith("$"):
        return ascii(os.environb.get(os.fsencode(name[1:])))
    path = Path(name)
    try:
        if path.is_dir():
            return _digest(f"{file.relative_to(path)} {_stamp(file)}" for file in sorted(path.rglob("*")))
        stamp = _stamp(path)
        if stamp[0] > _HASHED_BYTES or not path.is_file():
            return ascii(stamp[:2])
        if _digests.get(name, ((), ""))[0] != stamp:
            _digests[name] = (stamp, hashlib.sha256(path.read_bytes()).hexdigest())
        return _digests[name][1]
    except (OSError, ValueError):
        return "absent"


def _stamp(path: Path) -> tuple[int, ...]:
    status = path.stat() if path.exists() else path.lstat()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino

"""`harness run --watch`: run again whenever a file that the cases depend on is saved."""

from __future__ import annotations

import multiprocessing
import os
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NoReturn

from harness.cases import formats
from harness.cases.loader import OUT_MARKER, load_cases
from harness.cases.profile import make_settings, places
from harness.core.errors import HarnessError
from harness.debug.quick import diagnose
from harness.reports import stale
from harness.reports.terminal import Terminal
from harness.runner.session import run_cases
from harness.runner.worker import import_torch

_POLL_SECONDS = 0.2
_FILES_NAMED = 3
_SOURCE_SUFFIXES = (".py", ".cpp", ".cc", ".c", ".h", ".hpp", ".inc", ".asc", ".cmake", "cmakelists.txt")

Stamps = dict[str, tuple[int, int, int]]  # a file's time of change, size and inode, by its path


def watch(paths: Sequence[Path], options: Mapping[str, Any], verbosity: int) -> NoReturn:
    """Until Ctrl-C. Each round is a fork of this process, which has torch and remembers nothing of the user's files."""
    settings = make_settings(**options)
    roots = [*paths, *settings.plugins, *settings.sources, *filter(None, (settings.config, settings.baseline))]
    import_torch()
    terminal = Terminal()
    used: set[str] = set()
    while True:
        before, started = _stamps(roots, used), time.time_ns()
        used |= _in_a_fork(paths, options, verbosity)
        # A file that this round was the first to name counts as changed only if it was saved meanwhile.
        before = {file: stamp for file, stamp in _stamps((), used).items() if stamp[0] < started} | before
        terminal.note("\nwatching for changes; Ctrl-C stops")
        changed = _next_change(roots, used, before)
        more = f" and {len(changed) - _FILES_NAMED:,} more" if changed[_FILES_NAMED:] else ""
        terminal.note(f"\nchanged: {', '.join(map(os.path.relpath, changed[:_FILES_NAMED]))}{more}")
        options = {**options, "resume": True}


def _in_a_fork(paths: Sequence[Path], options: Mapping[str, Any], verbosity: int) -> set[str]:
    """One round. Returns the files that its cases depend on."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_round, args=(paths, options, verbosity, sender))
    process.start()
    sender.close()
    try:
        return receiver.recv()
    except EOFError:  # it was refused, and has said why
        return set()
    except KeyboardInterrupt:
        process.terminate()  # as Ctrl-C does, this lets it write its reports
        raise
    finally:
        receiver.close()
        process.join()


def _round(paths: Sequence[Path], options: Mapping[str, Any], verbosity: int, sender: Connection) -> None:
    os.setpgid(0, 0)  # so that it hears of Ctrl-C once, from its parent
    terminal = Terminal(verbosity)
    try:
        with terminal.following(), stale.replaced_by_run(places(**options)):
            settings = make_settings(**options)
            cases = load_cases(paths, settings)
            report = run_cases(cases, settings, terminal, diagnose=diagnose)
        terminal.show(report, settings.out)
        sys.stdout.flush()
        declared = {str(file) for case in cases for file in (case.file, *case.data_files(), *case.plugins)}
        sender.send(declared | {name for result in report.cases for name in result.depends_on if name[0] != "$"})
    except HarnessError as error:
        terminal.say(f"harness: error: {error}", "red")
    except (KeyboardInterrupt, BrokenPipeError):
        pass


def _next_change(roots: Sequence[Path], used: set[str], before: Stamps) -> list[str]:
    """The files that differ, once an editor has finished saving them."""
    last = before
    while True:
        started = time.monotonic()
        now = _stamps(roots, used)
        if now != before and now == last:
            return sorted(file for file in now.keys() | before.keys() if now.get(file) != before.get(file))
        last = now
        time.sleep(max(_POLL_SECONDS, 10 * (time.monotonic() - started)))  # a large tree must not take a core


def _stamps(roots: Iterable[Path], used: Iterable[str]) -> Stamps:
    found = {}
    for file in {os.path.realpath(file) for file in (*used, *map(str, _sources_below(roots)))}:
        with suppress(OSError):
            if not Path(file).is_dir():
                status = Path(file).stat()
                found[file] = (status.st_ctime_ns, status.st_size, status.st_ino)
    return found


def _sources_below(roots: Iterable[Path]) -> Iterator[Path]:
    """Files that no run has named yet count too: a new suite or plugin, or one that could not be read."""
    suffixes = (*formats.suffixes(), *_SOURCE_SUFFIXES)
    for root in roots:
        if not root.is_dir():
            yield from (root, *root.parent.glob("*.py"))
        for folder, folders, names in os.walk(root):
            is_output = OUT_MARKER in names
            folders[:] = [] if is_output or "pyvenv.cfg" in names else [name for name in folders if name[0] != "."]
            if not is_output:
                yield from (Path(folder, name) for name in names if name.lower().endswith(suffixes) and name[0] != ".")

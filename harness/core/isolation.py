"""Running a function in a child process, which may crash or hang without harm to this one."""

from __future__ import annotations

import ctypes
import mmap
import os
import signal
import struct
import sys
import time
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from multiprocessing import connection
from pathlib import Path
from typing import NoReturn, TypeVar

T = TypeVar("T")

_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36
_LIBC = ctypes.CDLL(None)
_OUTCOME = struct.Struct("?i")  # whether the child has ended, and its exit code
_SWEEP_SECONDS = 8.0


class Child:
    """A forked process that runs a function. Whatever it starts ends with it, and it ends with this process.

    A keeper process stands between the two. The kernel hands it every orphan below it, so that neither a new
    session nor a double fork escapes, and tells it of this process's death, even by SIGKILL.
    """

    def __init__(self, function: Callable[[], object], own_end: connection.Connection) -> None:
        """`own_end` is the child's end of a pipe. It is closed everywhere else, so that it ends with the child."""
        self._outcome = mmap.mmap(-1, _OUTCOME.size)
        self._keepers_code: int | None = None
        parent = os.getpid()
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        try:
            self._keeper = os.fork()
            if self._keeper == 0:
                _exit_after(lambda: self._keep(function, own_end, parent, mask))
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        own_end.close()

    def has_ended(self, within: float = 0.0) -> bool:
        deadline = time.monotonic() + within
        while self._keepers_code is None:
            pid, status = os.waitpid(self._keeper, os.WNOHANG)
            if pid:
                self._keepers_code = os.waitstatus_to_exitcode(status)
            elif time.monotonic() >= deadline:
                return False
            else:
                time.sleep(0.001)
        return True

    def send_sigusr1(self) -> None:
        if not self.has_ended():
            os.kill(self._keeper, signal.SIGUSR1)

    def kill(self) -> int | None:
        """Its exit code, negative for a signal. None if it cannot be ended, as when it is stuck in a driver."""
        if not self.has_ended():
            os.kill(self._keeper, signal.SIGTERM)
            self.has_ended(within=_SWEEP_SECONDS + 2)
        has_ended, code = _OUTCOME.unpack(self._outcome[:])
        return code if has_ended else self._keepers_code or None

    def _keep(
        self, function: Callable[[], object], own_end: connection.Connection, parent: int, mask: Iterable[int]
    ) -> None:
        _follow(parent, signal.SIGTERM)
        _prctl(_PR_SET_CHILD_SUBREAPER, 1)
        keeper = os.getpid()
        child = os.fork()
        if child == 0:
            _follow(keeper, signal.SIGKILL)
            for number in (signal.SIGINT, signal.SIGHUP):  # the parent answers these
                signal.signal(number, signal.SIG_IGN)
            for number in (signal.SIGTERM, signal.SIGUSR1):
                signal.signal(number, signal.SIG_DFL)
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            _exit_after(function)
        own_end.close()
        while self._reap(child) and not self._outcome[0]:
            received = signal.sigwait({signal.SIGCHLD, signal.SIGTERM, signal.SIGUSR1})
            if received != signal.SIGCHLD:
                os.kill(child, signal.SIGUSR1 if received == signal.SIGUSR1 else signal.SIGKILL)
            if received == signal.SIGTERM:
                break
        self._sweep(child)

    def _sweep(self, child: int) -> None:
        deadline = time.monotonic() + _SWEEP_SECONDS
        while self._reap(child) and time.monotonic() < deadline:
            for pid in _descendants():
                with suppress(ProcessLookupError, PermissionError):
                    os.kill(pid, signal.SIGKILL)
            time.sleep(0.005)

    def _reap(self, child: int) -> bool:
        """Collect the processes that have ended. Returns whether any are left."""
        try:
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if ended[0] == child:
                    self._outcome[:] = _OUTCOME.pack(True, os.waitstatus_to_exitcode(ended[1]))
        except ChildProcessError:
            return False
        return True


def in_child(function: Callable[[], T], seconds: float) -> T:
    """What the function returns. Raises TimeoutError after `seconds`, and EOFError where it gave no answer.

    What it prints is dropped, and whatever it started ends with it.
    """
    receiver, sender = connection.Pipe(duplex=False)

    def answer() -> None:
        for stream in (0, 1, 2):
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)
        sender.send(function())

    child = Child(answer, sender)
    try:
        with receiver:
            if not receiver.poll(seconds):
                raise TimeoutError
            return receiver.recv()
    finally:
        child.kill()


def _exit_after(function: Callable[[], object]) -> NoReturn:
    """A forked process must never return into its parent's code."""
    try:
        function()
        os._exit(0)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def _follow(parent: int, at_its_death: int) -> None:
    os.setpgid(0, 0)  # a signal to the parent's whole group must leave the keeper to do its job
    _prctl(_PR_SET_PDEATHSIG, at_its_death)
    if os.getppid() != parent:
        os._exit(1)


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        _LIBC.prctl(option, ctypes.c_ulong(value))


def _descendants() -> list[int]:
    children = defaultdict(list)
    for stat in (process / "stat" for process in Path("/proc").glob("[0-9]*")):
        with suppress(OSError, IndexError):  # it has ended since
            children[int(stat.read_bytes().rpartition(b")")[2].split()[1])].append(int(stat.parent.name))
    found = children.pop(os.getpid(), [])
    for pid in found:
        found += children.pop(pid, [])
    return found

"""Running a function in a child process, which may crash or hang without harm to this one."""

from __future__ import annotations

import os
import signal
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import connection
from typing import TypeVar

T = TypeVar("T")


def in_child(function: Callable[[], T], seconds: float) -> T:
    """What the function returns. Raises TimeoutError after `seconds`, and EOFError where it gave no answer.

    What it prints is dropped, and whatever it started ends with it.
    """
    receiver, sender = connection.Pipe(duplex=False)
    child = os.fork()
    if child == 0:
        try:
            os.setpgid(0, 0)
            for stream in (0, 1, 2):
                os.dup2(os.open(os.devnull, os.O_RDWR), stream)
            sender.send(function())
        finally:
            os._exit(0)
    sender.close()
    try:
        with receiver:
            if not receiver.poll(seconds):
                raise TimeoutError
            return receiver.recv()
    finally:
        for kill in (os.killpg, os.kill):  # it may not have made its group yet
            with suppress(ProcessLookupError):
                kill(child, signal.SIGKILL)
        os.waitpid(child, 0)

"""Pointing the harness at the stand-in, and asking the stand-in what it saw."""

import ctypes
from functools import cache
from typing import NamedTuple

from standin.build import device_library, shared_install

_OTHER_VARIABLES = ("ASCEND_TOOLKIT_HOME", "ASCEND_OPP_PATH", "ASCEND_CUSTOM_OPP_PATH", "ATK_CUSTOM_OPP_PATH")


class Event(NamedTuple):
    """`init`, `card`, `deterministic`, `misuse`, `after_fault`, or `finalize` with the handles still live."""

    pid: int
    name: str
    number: int


def use(monkeypatch, root=None, *, log=None):
    """Make `root`, or the shared install, this test's CANN. Every process appends its events to `log`."""
    root = root or shared_install()
    monkeypatch.setenv("ASCEND_HOME_PATH", str(root))
    for variable in _OTHER_VARIABLES:
        monkeypatch.delenv(variable, raising=False)
    if log:
        monkeypatch.setenv("STANDIN_LOG", str(log))
    return root


def events(log, name):
    rows = (line.split() for line in log.read_text().splitlines()) if log.exists() else ()
    return [Event(int(pid), event, int(number)) for pid, event, number in rows if event == name]


@cache
def counters():
    """This process's `standin_live()`, `standin_misuses()` and `standin_fail_after(n)`; see device.h."""
    library = ctypes.CDLL(str(device_library()))
    library.standin_fail_after.argtypes = [ctypes.c_long]
    for function in (library.standin_live, library.standin_misuses, library.standin_fail_after):
        function.restype = ctypes.c_long
    return library

"""`--gdb`: the same command again under gdb, which stops at the first line of the kernel."""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence

from harness.core.errors import HarnessError
from harness.core.settings import Settings
from harness.registry.backend import asked_for

_MARK = "HARNESS_UNDER_GDB"
# The glue around a kernel defines these two names. The kernel's library is loaded only once tiling has run.
_COMMANDS = ("set breakpoint pending on", "tbreak npu_glue_entry", "run", "tbreak *npu_glue_kernel", "continue", "next")


def is_attached() -> bool:
    return _MARK in os.environ


def run_again(settings: Settings, words: Sequence[str]) -> int:
    if asked_for(settings) != "ascendc" or settings.golden_only:
        raise HarnessError("--gdb stops in an Ascend C kernel: give --source")
    if not (gdb := shutil.which("gdb")):
        raise HarnessError("--gdb needs gdb: install it with `sudo apt install gdb`")
    options = ["-quiet", "-return-child-result", *(word for command in _COMMANDS for word in ("-ex", command))]
    before = signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for gdb
    try:
        return subprocess.call(
            [gdb, *options, "--args", sys.executable, "-m", "harness", *words], env={**os.environ, _MARK: "1"}
        )
    finally:
        signal.signal(signal.SIGINT, before)

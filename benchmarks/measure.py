"""Running a command as a user would, and what it took."""

from __future__ import annotations

import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

HARNESS = str(Path(sys.executable).with_name("harness"))
MB = 2**20


@dataclass(frozen=True)
class Measurement:
    seconds: float
    parent_bytes: int  # the peak resident set of the process itself
    worker_bytes: int  # how far the largest of its children grew


def measure(*command: object, folder: Path, watch_memory: bool = False) -> Measurement:
    """The command must succeed."""
    log = folder / "benchmark.log"
    parent = worker = 0
    at_birth: dict[int, int] = {}
    with log.open("w") as output:
        started = time.perf_counter()
        process = psutil.Popen(list(map(str, command)), cwd=folder, stdout=output, stderr=subprocess.STDOUT)
        while watch_memory and process.poll() is None:
            parent = max(parent, _peak(process.pid))
            for child in process.children(recursive=True):  # a worker is the child of its keeper
                peak = _peak(child.pid)
                worker = max(worker, peak - at_birth.setdefault(child.pid, peak))
            time.sleep(0.05)
        status = process.wait()
        seconds = time.perf_counter() - started
    if status:
        sys.exit(f"{command} exited with {status}:\n{log.read_text()[-3000:]}")
    return Measurement(seconds, parent, worker)


def best_seconds(*command: object, folder: Path, repeats: int) -> float:
    return min(measure(*command, folder=folder).seconds for _ in range(repeats))


def _peak(pid: int) -> int:
    try:
        lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    except OSError:
        return 0
    return next((int(line.split()[1]) * 1024 for line in lines if line.startswith("VmHWM")), 0)

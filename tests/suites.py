"""A small operator whose kernel misbehaves on request, and ways to run the installed command."""

import subprocess
import sys
import time
from pathlib import Path

COMMAND = str(Path(sys.executable).with_name("harness"))

PLUGIN = """
import ctypes, os, subprocess, sys, time
import harness

def misbehave(how):
    if how == "segfault":
        ctypes.string_at(0)
    if how == "exit":
        sys.exit(0)
    if how == "hard_exit":
        os._exit(0)
    if how == "raise":
        raise ValueError("on purpose")
    if how == "hang":
        helper = subprocess.Popen(["sleep", "600"])
        daemon = subprocess.run("sleep 600 >&- & echo $!", shell=True, start_new_session=True, stdout=subprocess.PIPE)
        with open(os.path.join(os.path.dirname(__file__), "pids"), "a") as pids:
            pids.write(f"{os.getpid()} {helper.pid} {int(daemon.stdout)} ")
        time.sleep(600)

@harness.golden("golden_double", op="aclnnDouble")
def golden(x, mode):
    misbehave(mode.removeprefix("golden_") if mode.startswith("golden_") else "")
    return 2 * x

@harness.kernel("aclnnDouble", "tensor x, string mode, out y", dtypes="floats")
def kernel(x, mode):
    misbehave(mode)
    if mode == "slow":
        time.sleep(0.02)
    if mode == "one_miss":
        y = x.float() + x.float()
        y[0, 0] += 0.01
        return y
    error = {"wrong": 0.5, "close": 1e-6, "less_close": 2e-5}.get(mode, 0)
    return (x.float() + x.float()) * (1 + error)
"""


def suite(extra=None, **modes):
    """One case per keyword, with that mode; `extra` holds further keys by case name."""
    lines = ["op: aclnnDouble", "defaults: {inputs: {x: {shape: [3, 17]}}}", "cases:"]
    for name, mode in modes.items():
        more = f", {extra[name]}" if extra and name in extra else ""
        lines.append(f"  - {{name: {name}, params: {{mode: {mode}}}{more}}}")
    return "\n".join(lines) + "\n"


def harness(*words, cwd, **options):
    return subprocess.run([COMMAND, *map(str, words)], cwd=cwd, capture_output=True, text=True, timeout=300, **options)


def start(*words, cwd, **options):
    return subprocess.Popen([COMMAND, *map(str, words)], cwd=cwd, text=True, **{"stdout": subprocess.PIPE, **options})


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def is_alive(pid):
    stat = Path(f"/proc/{pid}/stat")
    try:
        return stat.read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def verdicts(report):
    """All that two runs of the same cases must agree on."""
    keys = ("id", "status", "reason", "standard", "outputs", "findings", "golden", "device", "kernel")
    return [{key: case[key] for key in keys} for case in report["cases"]]

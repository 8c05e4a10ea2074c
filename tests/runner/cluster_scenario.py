"""Run by test_cluster.py as the first process of new network and process namespaces."""

import fcntl
import os
import secrets
import socket
import struct
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

BIN = Path(sys.executable).parent
ADDRESS = "127.0.0.1:6379"
SIOCSIFFLAGS, UP_LOOPBACK_RUNNING = 0x8914, 0x49

assert os.getpid() == 1 and "lo" in psutil.net_if_stats()
with socket.socket() as control:
    fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", UP_LOOPBACK_RUNNING))
assert [name for name, state in psutil.net_if_stats().items() if state.isup] == ["lo"]

marks = Path("marks").absolute()
marks.mkdir()
os.environ.update(
    TEST_MARKS=str(marks),
    TMPDIR=sys.argv[1],
    RAY_USAGE_STATS_ENABLED="0",
    RAY_AUTH_MODE="token",
    RAY_AUTH_TOKEN=secrets.token_hex(16),
    # Without this, Ray looks for the machine's outward address.
    RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",
    RAY_health_check_period_ms="1000",
)


def wait_until(condition):
    deadline = time.monotonic() + 150
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)


def start_node(name, *options):
    log = Path(f"{name}.log")
    common = ["--block", "--num-cpus=1", "--node-ip-address=127.0.0.1", "--object-store-memory=100000000"]
    command = [sys.executable, "-m", "ray.scripts.scripts", "start", *common, "--disable-usage-stats", *options]
    with log.open("w") as output:
        environment = {**os.environ, "TEST_NODE": name, "PYTHONUNBUFFERED": "1"}
        if "--head" not in options:
            del environment["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"]  # it also forbids joining a cluster
        node = subprocess.Popen(command, env=environment, stdout=output, stderr=output, cwd="/")
    wait_until(lambda: "Ray runtime started" in log.read_text() or node.poll() is not None)
    assert node.poll() is None, log.read_text()
    return psutil.Process(node.pid)


start_node("head", "--head", "--include-dashboard=false", f"--temp-dir={sys.argv[1]}")
second = start_node("second", f"--address={ADDRESS}")
command = [BIN / "harness", "run", "suite", "--quiet", "--ray", ADDRESS]
run = subprocess.Popen([*command, "--out", "remote"])
wait_until(lambda: (marks / "second").exists() or run.poll() is not None)
for process in (second, *second.children(recursive=True)):
    with suppress(psutil.NoSuchProcess):
        process.kill()
assert run.wait() == 1

Path("resumed").mkdir()
Path("resumed/results.jsonl").write_text("".join(Path("remote/results.jsonl").read_text().splitlines(True)[:100]))
assert subprocess.run([*command, "--out", "resumed", "--resume"]).returncode == 1

"""A real two-node Ray cluster, in a network namespace of its own that has nothing but loopback."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest
from suites import PLUGIN, suite, verdicts

# A process namespace too, so that nothing of the cluster outlives the scenario.
ISOLATED = ["unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]

# The first case to run on the second node leaves a mark and waits there to be killed.
NODE_AWARE = """
NODE = os.environ.get("TEST_NODE")
MARKS = os.environ.get("TEST_MARKS")
original = misbehave

def misbehave(how):
    if NODE:
        assert "harness-ray-" in __file__, "the plugin did not travel"
        open(os.path.join(MARKS, NODE), "a").close()
    if NODE == "second":
        time.sleep(600)
    original(how)
"""


def test_a_ray_run_that_loses_a_node_agrees_with_a_local_run(cli, write, tmp_path):
    if importlib.util.find_spec("ray") is None:
        pytest.skip("the ray extra is not installed")
    if not shutil.which("unshare") or subprocess.run([*ISOLATED, "true"], capture_output=True).returncode:
        pytest.skip("no network namespace can be made here")
    modes = {f"case{number}": "close" for number in range(150)} | {"bad": "wrong", "crash": "segfault", "npy": "right"}
    write("suite/executor_test.py", PLUGIN + NODE_AWARE)
    write("suite/cases.yaml", suite({"npy": "inputs: {x: {file: ../x.npy}}"}, **modes))
    np.save(tmp_path / "x.npy", np.arange(51, dtype=np.float32).reshape(3, 17))
    local = cli("run", "suite", "--backend", "emu", "--out", "local").report("local")

    with tempfile.TemporaryDirectory(prefix="ray") as short:  # a socket's path holds about 100 characters
        scenario = [*ISOLATED, sys.executable, Path(__file__).with_name("cluster_scenario.py"), short]
        environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        done = subprocess.run(scenario, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=400)
    assert done.returncode == 0, done.stdout + done.stderr
    assert (tmp_path / "marks/second").exists()
    remote = json.loads((tmp_path / "remote/report.json").read_text())
    assert verdicts(remote) == verdicts(local)
    saved = next(case["saved"] for case in remote["cases"] if case["id"].endswith("::bad"))
    assert any((tmp_path / saved).iterdir())
    assert verdicts(json.loads((tmp_path / "resumed/report.json").read_text())) == verdicts(local)
    assert "100 results still hold" in done.stdout


def test_ray_without_the_extra_gives_the_install_command(cli, write, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    write("suite/executor_test.py", PLUGIN)
    outcome = cli("run", write("suite/cases.yaml", suite(a="right")), "--ray", "auto")
    assert (outcome.status, "pip install '.[ray]'" in outcome.err) == (2, True)

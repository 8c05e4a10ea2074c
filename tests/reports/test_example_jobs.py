"""The jobs in docs/ci.md, with their scripts run as the two services would run them."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml
from suites import COMMAND, PLUGIN, suite

ROOT = Path(__file__).parents[2]
GITHUB, GITLAB = map(yaml.safe_load, re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text(), re.DOTALL))


@pytest.fixture(params=[("right", 0), ("wrong", 1)], ids=["green", "red"])
def expected_status(request, write, tmp_path):
    mode, status = request.param
    write("cases/executor_double.py", PLUGIN)
    write("cases/double.yaml", suite(a="right", b=mode))
    shutil.copytree(ROOT / "configs", tmp_path / "configs")
    return status


def shell(script, folder, **variables):
    environment = {**os.environ, "PATH": f"{Path(COMMAND).parent}:{os.environ['PATH']}", **variables}
    return subprocess.run(["bash", "-ec", script], cwd=folder, env=environment, capture_output=True).returncode


def test_github_actions(expected_status, tmp_path):
    status = 0
    for step in GITHUB["jobs"]["precision"]["steps"]:
        if "run" in step and "pip install" not in step["run"] and (not status or step.get("if") == "always()"):
            status = max(status, shell(step["run"], tmp_path, GITHUB_STEP_SUMMARY="page.md"))
    assert status == expected_status
    assert (tmp_path / "page.md").read_text().startswith(f"## Precision: {'FAILED' if status else 'passed'}")


def test_gitlab_ci(expected_status, tmp_path):
    shard, precision = GITLAB["shard"], GITLAB["precision"]
    for index in range(1, shard["parallel"] + 1):
        variables = {"CI_NODE_INDEX": str(index), "CI_NODE_TOTAL": str(shard["parallel"])}
        assert shell("\n".join(shard["script"]), tmp_path, **variables) in (0, *shard["allow_failure"]["exit_codes"])
    assert shell("\n".join(precision["script"]), tmp_path) == expected_status
    assert (tmp_path / precision["artifacts"]["reports"]["junit"]).exists()

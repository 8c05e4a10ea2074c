"""What the first release wrote, and what was written for it. Nothing under release1/ may be edited."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import harness
from harness.core import codec

RELEASE = Path(__file__).with_name("release1")
RUN = ("run", "suite", "--config", "profile.yaml")


@pytest.fixture(autouse=True)
def copy(tmp_path):
    shutil.copytree(RELEASE, tmp_path, dirs_exist_ok=True)


def statuses(report):
    return {case["id"]: case["status"] for case in report["cases"]}


def holds(new, old):
    """Later releases may add keys."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_its_program_prints_what_it_did(tmp_path):
    done = subprocess.run([sys.executable, "program.py"], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout == (RELEASE / "program.txt").read_text()


def test_its_suite_plugin_and_profile_give_the_same_verdicts(cli):
    assert cli("check", "suite").status == 0
    outcome = cli(*RUN)
    stored = outcome.report("stored")
    assert (outcome.status, statuses(outcome.report())) == (1, statuses(stored))
    assert stored.keys() <= outcome.report().keys()
    assert stored["settings"].keys() <= outcome.report()["settings"].keys()


def test_its_report_opens_whole_and_serves_as_a_baseline(cli, tmp_path):
    report = harness.load_report(tmp_path / "stored")
    stored = json.loads((RELEASE / "stored/report.json").read_text())
    assert holds(codec.plain(list(report.cases)), stored["cases"])
    assert "says nothing about a real kernel" in report.backend_line
    assert cli(*RUN, "--baseline", "stored/report.json").status == 0


def test_its_journal_opens_whole_and_can_be_resumed(cli):
    for line in (RELEASE / "stored/results.jsonl").read_text().splitlines():
        record = json.loads(line)
        assert holds({"schema": 1, **codec.plain(codec.result_from(record))}, record)
    stored = json.loads((RELEASE / "stored/report.json").read_text())
    outcome = cli(*RUN, "--out", "stored", "--resume")
    assert (outcome.status, statuses(outcome.report("stored"))) == (1, statuses(stored))


def test_its_saved_failure_is_judged_and_diagnosed_again(cli):
    outcome = cli("debug", "stored/failures", "-p", "suite/executor_axpy.py")
    (case,) = outcome.report()["cases"]
    assert (outcome.status, case["outputs"][0]["max_abs_error"]) == (1, 13.125)
    assert "tail" in [finding["kind"] for finding in case["findings"]]


def test_the_audit_still_writes_its_keys(cli):
    cli("audit", "suite", "--config", "profile.yaml")
    stored, fresh = (json.loads(Path(folder, "audit.json").read_text()) for folder in ("stored", "harness-out"))
    assert stored.keys() <= fresh.keys()
    assert [(case["id"], case["survivors"]) for case in fresh["cases"]] == [
        (case["id"], case["survivors"]) for case in stored["cases"]
    ]

"""The gate as a CI job meets it: through the installed command."""

import json
import random
import shutil
from xml.etree import ElementTree

import pytest
from suites import PLUGIN, harness, start, verdicts, wait_until


def report(folder):
    return json.loads((folder / "report.json").read_text())


def test_a_regression_turns_the_gate_red_and_a_known_failure_does_not(project, tmp_path):
    project(good="right", known="wrong")
    assert harness("run", "suite", "--out", "base", cwd=tmp_path).returncode == 1
    same = harness("run", "suite", "--baseline", "base/report.json", cwd=tmp_path)
    assert (same.returncode, "known failures (1)" in same.stdout) == (0, True)
    project(good="wrong", known="right")
    worse = harness("run", "suite", "--baseline", "base/report.json", cwd=tmp_path)
    assert (worse.returncode, "new failures (1)" in worse.stdout, "fixed (1)" in worse.stdout) == (1, True, True)
    assert harness("diff", "base", "harness-out", cwd=tmp_path).returncode == 1
    assert harness("diff", "base", "base", cwd=tmp_path).returncode == 0


def test_three_shards_merge_into_the_whole_run(project, cli, tmp_path):
    sizes = {f"case{n}": f"inputs: {{x: {{shape: [{1 + n**3}]}}}}" for n in range(20)}
    project(sizes, **dict.fromkeys(sizes, "close"), bad="wrong")
    whole = cli("run", "suite", "--out", "whole").report("whole")
    for part in (1, 2, 3):
        harness("run", "suite", "--shard", f"{part}/3", "--out", f"part{part}", cwd=tmp_path)
        assert 6 <= len(report(tmp_path / f"part{part}")["cases"]) <= 8
    assert harness("merge", "part3", "part1", "part2/report.json", "--out", "merged", cwd=tmp_path).returncode == 1
    assert verdicts(report(tmp_path / "merged")) == verdicts(whole)
    assert report(tmp_path / "merged")["summary"] == whole["summary"]

    refusals = {
        "missing shard 2/3": ["part1", "part3"],
        "more than once": ["part1", "part1", "part2", "part3"],
        "--shard": ["whole"],
        "differ in seed": ["part1", "part2", "seeded"],
        "different cases": ["part1", "part2", "edited"],
    }
    cli("run", "suite", "--shard", "3/3", "--seed", 9, "--out", "seeded")
    project(sizes, **dict.fromkeys(sizes, "close"), bad="right")
    cli("run", "suite", "--shard", "3/3", "--out", "edited")
    for reason, folders in refusals.items():
        outcome = cli("merge", *folders)
        assert (outcome.status, reason in outcome.err) == (2, True), outcome.err


def test_a_run_killed_at_a_random_moment_resumes_into_the_whole_run(project, cli, tmp_path):
    project(**{f"case{number}": "slow" for number in range(50)}, bad="wrong")
    whole = cli("run", "suite", "--out", "whole").report("whole")
    journal = tmp_path / "harness-out/results.jsonl"
    lines = random.Random(6).randrange(3, 20)
    with start("run", "suite", "--jobs", 1, cwd=tmp_path) as process:
        wait_until(lambda: journal.exists() and journal.read_bytes().count(b"\n") >= lines)
        process.kill()
    journal.write_bytes(journal.read_bytes()[:-40])  # a torn last line
    kept = journal.read_bytes().count(b"\n")
    resumed = harness("run", "suite", "--resume", cwd=tmp_path)
    assert (resumed.returncode, f"{kept} results still hold" in resumed.stdout) == (1, True)
    assert verdicts(report(tmp_path / "harness-out")) == verdicts(whole)
    assert len([json.loads(line) for line in journal.read_text().splitlines()]) == 51


def test_resume_reruns_what_changed(project, cli, write, tmp_path):
    project(a="right")
    shutil.copytree(tmp_path / "suite", tmp_path / "other")
    cli("run", "suite", "other")
    assert "2 results still hold" in cli("run", "suite", "other", "--resume").out
    write("other/executor_test.py", PLUGIN.replace("2 * x", "3 * x"))
    outcome = cli("run", "suite", "other", "--resume")
    assert (outcome.status, "1 results still hold" in outcome.out) == (1, True)
    project(a="wrong")
    assert cli("run", "suite", "other", "--resume").report()["summary"]["failed"] == 2
    assert "0 results still hold" in cli("run", "suite", "other", "--resume", "--seed", 5).out


def test_a_second_run_in_the_same_folder_is_refused(project, cli, tmp_path):
    project(first="right", stuck="hang")
    with start("run", "suite", "--jobs", 1, cwd=tmp_path) as process:
        wait_until((tmp_path / "suite/pids").exists)
        outcome = cli("run", "suite", "-k", "first")
        process.terminate()
        process.communicate(timeout=60)
    assert (outcome.status, "another run is using" in outcome.err) == (2, True)
    assert [case["status"] for case in outcome.report()["cases"]] == ["passed", "skipped"]


@pytest.mark.parametrize("name", [".results.jsonl.tmp", ".report.json.tmp"])
def test_a_full_disk_is_a_clear_error_and_keeps_the_last_report(project, cli, tmp_path, name):
    project(a="right")
    before = cli("run", "suite").report()
    (tmp_path / "harness-out" / name).symlink_to("/dev/full")
    outcome = cli("run", "suite")
    assert (outcome.status, "No space left on device" in outcome.err) == (2, True)
    assert json.loads((tmp_path / "harness-out/previous-report.json").read_text()) == before
    assert not (tmp_path / "harness-out/report.json").exists() or outcome.report()["exit_status"] == 2
    assert json.loads((tmp_path / "harness-out/results.jsonl").read_text())["status"] == "passed"


@pytest.mark.parametrize(
    ("extra", "modes", "kind"),
    [
        ({"b": "skip: later"}, {"b": "close"}, "no_longer_verified"),
        ({"b": "xfail: now broken"}, {"b": "wrong"}, "no_longer_verified"),
        (None, {}, "gone"),
        (None, {"b": "less_close"}, "error_grew"),
        (None, {"b": "close", "new": "wrong"}, "new_failure"),
    ],
)
def test_what_counts_as_worse(project, cli, extra, modes, kind):
    project({"b": "rtol: 1e-3"}, a="right", b="close")
    cli("run", "suite", "--out", "base")
    project(extra or {"b": "rtol: 1e-3"}, a="right", **modes)
    outcome = cli("run", "suite", "--baseline", "base")
    assert (outcome.status, [change["kind"] for change in outcome.report()["changes"]]) == (1, [kind])
    assert cli("run", "suite", "--baseline", "base", "-k", "cases.yaml::a").status == (kind == "gone")
    assert cli("run", "suite", "--baseline", "base", "--error-growth", 1000).status == (kind != "error_grew")


def test_a_baseline_that_cannot_be_compared_is_refused(project, cli, write):
    project(a="right")
    cli("run", "suite", "--out", "base")
    refusals = {
        "seed 0": ["base", "--seed", 1],
        "backend emu": ["base", "--backend", "torch:cpu"],
        "not a harness report": [write("list.json", "[1]")],
        "schema 2": [write("newer.json", '{"schema": 2}')],
        "cannot read": ["absent.json"],
    }
    for reason, words in refusals.items():
        outcome = cli("run", "suite", "--baseline", *words)
        assert (outcome.status, reason in outcome.err) == (2, True), outcome.err


@pytest.mark.parametrize("extra", [{}, {"b": "xfail: known"}])
@pytest.mark.parametrize("mode", ["segfault", "wrong", "raise"])
def test_a_known_failure_may_not_get_worse(project, cli, extra, mode):
    project(extra, a="right", b="one_miss")
    cli("run", "suite", "--out", "base")
    assert cli("run", "suite", "--baseline", "base").status == 0
    project(extra, a="right", b=mode)
    outcome = cli("run", "suite", "--baseline", "base")
    assert (outcome.status, [change["kind"] for change in outcome.report()["changes"]]) == (1, ["got_worse"])
    assert ElementTree.parse("harness-out/junit.xml").getroot().get("failures") == "1"


def test_a_diagnosis_is_no_new_finding(project, cli):
    project(a="right", b="wrong")
    cli("run", "suite", "--out", "base")
    found = cli("debug", "suite", "-k", "b", "--baseline", "base").report()
    assert [finding["kind"] for finding in found["cases"][0]["findings"]] == ["scaled"]
    assert [change["kind"] for change in found["changes"]] == ["known_failure"]


def test_resume_under_a_narrower_filter_keeps_the_other_results(project, cli):
    project(a="right", b="wrong", c="right")
    cli("run", "suite")
    assert len(cli("run", "suite", "--resume", "-k", "::a").report()["cases"]) == 1
    outcome = cli("run", "suite", "--resume")
    assert (outcome.status, "3 results still hold" in outcome.out) == (1, True)


def test_resume_reruns_what_the_machine_may_have_caused(project, cli):
    project({"big": "inputs: {x: {shape: [4000000]}}"}, a="right", big="right", died="segfault", lost="golden_segfault")
    assert cli("run", "suite", "--memory-mb", 20).report()["summary"]["skipped"] == 1
    outcome = cli("run", "suite", "--resume")
    assert ("1 results still hold" in outcome.out, outcome.report()["summary"]["passed"]) == (True, 2)

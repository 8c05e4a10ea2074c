import shutil
from pathlib import Path

import pytest

import harness
from harness.reports.observer import Observer

STATE = Path("harness-out/last-failed.jsonl")


@pytest.fixture
def remembered(project, cli):
    project(a="right", b="wrong", c="golden_raise", d="wrong")
    cli("run", "suite")

    def remembered(*words):
        outcome = cli("run", *(words or ["suite"]), "--last-failed")
        assert outcome.status != 2, outcome.err
        return "".join(case["id"][-1] for case in outcome.report()["cases"])

    return remembered


class Impatient(Observer):
    def result(self, result):
        raise KeyboardInterrupt


def test_only_a_pass_or_an_xfail_clears_a_failure(remembered, project, cli):
    assert remembered() == "bcd"
    assert not harness.run("suite", last_failed=True, jobs=1, _observer=Impatient()).complete
    cli("run", "suite", "-k", "::a")
    cli("run", "suite", "--golden-only", "--fail-unverified")
    cli("run", "suite", "--max-elements", 0)
    cli("run", "absent")
    cli("debug", "suite", "-k", "b", "--standard", "allclose", "--option", "rtol=1")
    assert remembered("suite", "--fail-unverified") == "bcd"
    project({"d": "xfail: known"}, a="right", b="right", c="golden_raise", d="wrong")
    assert (remembered(), remembered()) == ("bcd", "c")
    project(a="right", c="right")
    assert "case: cases.yaml::c" in cli("debug", "suite", "--last-failed").out
    assert remembered() == ""


def test_a_case_is_known_by_its_file_whatever_its_id(remembered, cli):
    shutil.copytree("suite", "other")
    outcome = cli("run", "other", "suite", "--last-failed")
    assert [case["id"] for case in outcome.report()["cases"]] == [f"suite/cases.yaml::{name}" for name in "bcd"]
    assert remembered("other") == ""


def test_a_suite_that_has_moved_is_known_by_its_ids(remembered, write):
    Path("suite").rename("moved")
    assert remembered("moved") == "bcd"
    write("moved/cases.yaml", Path("moved/cases.yaml").read_text().replace("wrong", "right"))
    assert (remembered("moved"), remembered("moved")) == ("bcd", "c")


@pytest.mark.parametrize("first", [("run", "suite", "-k", "::a"), ("run", "absent"), ("debug", "suite", "-k", "a")])
def test_it_starts_from_a_report_where_it_was_never_kept(remembered, cli, first):
    STATE.unlink()
    cli(*first)
    assert remembered() == "bcd"


def test_a_merge_feeds_it(remembered, cli):
    shutil.rmtree("harness-out")
    assert "needs an earlier run" in cli("run", "suite", "--last-failed").err
    for part in (1, 2):
        cli("run", "suite", "--shard", f"{part}/2", "--out", f"part{part}")
    cli("merge", "part1", "part2")
    cli("run", "suite", "-k", "::a")
    assert remembered() == "bcd"


def test_a_torn_line_is_ignored_and_a_later_version_refused(remembered, cli):
    STATE.write_text(STATE.read_text() + '{"file": "../sui')
    assert remembered() == "bcd"
    STATE.write_text('{"version": 2}\n')
    assert "has version 2" in cli("run", "suite", "--last-failed").err

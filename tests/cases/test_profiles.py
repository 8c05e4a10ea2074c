from pathlib import Path

import pytest
from suites import PLUGIN, suite

from harness.cases.profile import make_settings
from harness.core.settings import Settings

CONFIGS = Path(__file__).parents[2] / "configs"


@pytest.fixture(autouse=True)
def plugin(write):
    write("suite/executor_test.py", PLUGIN)


GATE = {"fail_unverified": True, "strict_xfail": True}
SHIPPED = {
    "atk-26.5.yaml": {"standards": {"default": "mere_mare", "single_bm": "mere_mare"}},
    "ci.yaml": GATE,
    "npu.yaml": {**GATE, "require_backend": "cann", "repeat": 2, "exclude_tags": ("ascend950",)},
    "smoke.yaml": {"first": 5, "max_elements": 65536, "timeout": 60},
    "stress.yaml": {"strided": True, "repeat": 5},
}


@pytest.mark.parametrize("profile", sorted(CONFIGS.iterdir()), ids=lambda path: path.name)
def test_what_each_shipped_profile_says(profile):
    assert make_settings(profile) == Settings(config=profile, **SHIPPED[profile.name])


@pytest.mark.parametrize("extra", ["op: aclnnNowhere, golden: golden_double", "xfail: known"])
def test_the_ci_profile_is_strict(cli, write, extra):
    write("suite/cases.yaml", suite({"b": extra}, a="right", b="right"))
    assert cli("run", "suite").status == 0
    assert cli("run", "suite", "--config", CONFIGS / "ci.yaml").status == 1


@pytest.mark.parametrize("words", [["--backend", "emu"], ["--golden-only"]])
def test_an_npu_job_cannot_go_green_elsewhere(cli, write, words):
    write("suite/cases.yaml", suite(a="right"))
    outcome = cli("run", "suite", "--config", CONFIGS / "npu.yaml", *words)
    assert (outcome.status, "requires the backend cann" in outcome.err) == (2, True)


def test_a_flag_wins_over_the_profile_and_the_report_says_what_held(cli, write):
    write("suite/cases.yaml", suite({"a": "standard: default"}, a="right"))
    profile = write("p.yaml", "\ufeffSeed: 7\r\nrepeat: 3\r\nmax-elements: 1e6\r\nstandards: {default: equal}\r\n")
    report = cli("run", "suite", "--config", profile, "--repeat", 2).report()
    settings = report["settings"]
    assert (report["seed"], settings["repeat"], settings["max_elements"], settings["timeout"]) == (7, 2, 10**6, 300)
    assert report["cases"][0]["standard"] == "equal"
    assert set(report["versions"]) == {"harness", "python", "torch", "numpy"}


def test_all_problems_of_a_profile_are_listed(cli, write):
    profile = write("p.yaml", "repaet: 2\njobs: 0\nseed: 1\nseed: 2\nstandards: {default: loose}\nversion: 2\n")
    outcome = cli("run", "suite", "--config", profile)
    assert outcome.status == 2
    for text in (":1: repaet: unknown setting; did you mean 'repeat'?", ":2: jobs", ":4: seed", ":5: standards", ":6:"):
        assert f"p.yaml{text}" in outcome.err


@pytest.mark.parametrize("words", [["--shard", "0/2"], ["--shard", "3/2"], ["--jobs", "x"], ["--timeout", "nan"]])
def test_a_bad_flag_value_is_named(cli, words):
    outcome = cli("run", "suite", *words)
    assert (outcome.status, words[0][2:] in outcome.err) == (2, True)


def test_an_empty_profile_is_refused(cli, write):
    assert "profile is empty" in cli("run", "suite", "--config", write("p.yaml", "")).err

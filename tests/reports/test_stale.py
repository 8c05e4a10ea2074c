"""No command may leave an earlier green result in its output folder, or overwrite what it reads."""

import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

import harness

OUT = Path("harness-out")


@pytest.fixture
def green(project, cli):
    project(a="right")
    outcome = cli("run", "suite", "--shard", "1/2")
    assert outcome.status == 0
    return outcome.report()


def contents(folder=OUT):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def assert_withdrawn(green, folder=OUT):
    report = json.loads((folder / "report.json").read_text())
    assert (report["complete"], report["exit_status"], report["summary"]["passed"]) == (False, 2, 0)
    assert len(list(ElementTree.parse(folder / "junit.xml").iter("error"))) == 1
    assert (folder / "summary.md").read_text().startswith("## Precision: NO VERDICT")
    assert "<h1>No verdict" in (folder / "report.html").read_text()
    assert json.loads((folder / "previous-report.json").read_text()) == green


def test_a_baseline_that_the_run_would_overwrite_is_refused(green, cli, write):
    Path("link.json").symlink_to(OUT / "report.json")
    Path("folder").symlink_to(OUT)
    Path("hard.json").hardlink_to(OUT / "report.json")
    write("configs/gate.yaml", "baseline: ../harness-out/report.json")
    before = contents()
    paths = (OUT, OUT.resolve() / "report.json", "suite/../harness-out/", "link.json", "hard.json", "folder")
    ways = [("--baseline", path) for path in (*paths, OUT / "previous-report.json")]
    for words in (*ways, ("--config", "configs/gate.yaml"), ("--baseline", OUT, "--out", "folder")):
        for command in ("run", "debug"):
            outcome = cli(command, "suite", *words)
            assert (outcome.status, "its own baseline" in outcome.err) == (2, True), words
    assert cli("run", "suite", "--baseline", OUT, "--no-such-flag").status == 2
    with pytest.raises(harness.HarnessError, match="its own baseline"):
        harness.run("suite", baseline=OUT)
    assert contents() == before
    shutil.copy(OUT / "report.json", OUT / "kept.json")
    assert cli("run", "suite", "--baseline", OUT / "kept.json").status == 0


def test_every_refusal_withdraws_the_reports(green, cli, write):
    shutil.copytree(OUT, "green")
    write("broken.yaml", "op: aclnnAdd\ncases: [{name: a, '<b>\\0': 1}]")
    write("profile.yaml", "repeat: never")
    for words in (
        ("run", "broken.yaml"),
        ("run", "absent"),
        ("run", "suite", "--backend", "abacus"),
        ("run", "suite", "--require-backend", "cann"),
        ("run", "suite", "--config", "profile.yaml"),
        ("run", "suite", "--config", "absent.yaml"),
        ("run", "suite", "--baseline", "absent.json"),
        ("run", "suite", "--jobs", 0),
        ("run", "suite", "--no-such-flag"),
        ("run", "suite", "--out"),
        ("run",),
        ("debug", "suite", "-k", "nothing"),
        ("merge", "green"),
        ("merge",),
    ):
        shutil.copytree("green", OUT, dirs_exist_ok=True)
        for _ in range(2):  # a placeholder must not displace the last real report
            assert cli(*words).status == 2, words
            assert_withdrawn(green)
    assert "<b>" not in (OUT / "report.html").read_text()
    assert "holds no verdict" in cli("diff", "green", OUT).err


def test_the_folder_is_found_in_an_invalid_profile_and_from_python(green, cli, write):
    for name in ("named", "python"):
        shutil.copytree(OUT, name)
    before = contents()
    assert cli("run", "suite", "--config", write("profile.yaml", "repeat: never\nout: named")).status == 2
    assert_withdrawn(green, Path("named"))
    with pytest.raises(harness.HarnessError):
        harness.run("suite", out="python", colour="red")
    assert_withdrawn(green, Path("python"))
    assert contents() == before


def test_what_is_left_alone(green, cli, write):
    before = contents()
    assert cli("run", "--help").status == 0
    assert cli("merge", OUT).status == 2  # the shard is an input
    assert cli("audit", "absent").status == 2
    assert contents() == before
    write("theirs/report.json", "mine")
    assert cli("run", "absent", "--out", "theirs").status == 2
    assert contents(Path("theirs")) == {"report.json": b"mine"}


def test_a_refused_audit_withdraws_its_report(green, cli):
    cli("audit", "suite")
    before = (OUT / "audit.json").read_text()
    assert cli("audit", "suite", "--min-score", "high").status == 2
    assert ((OUT / "audit.json").exists(), (OUT / "previous-audit.json").read_text()) == (False, before)

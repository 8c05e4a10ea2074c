import json
import shlex
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from suites import PLUGIN, suite

import harness

AWKWARD = "-<b>&\"'|`]]> [red]x[/red] $(touch pwned) 中文"


@pytest.fixture
def mixed(cli, write):
    extra = {"skipped": "skip: later", "known": "xfail: known", "nan": "inputs: {x: {value: inf}}"}
    cases = suite(extra, good="right", bad="wrong", broken="golden_raise", skipped="right", known="wrong", nan="right")
    cases += f"  - {{name: {json.dumps(AWKWARD, ensure_ascii=False)}, params: {{mode: wrong}}}}\n"
    cases += '  - {name: control, params: {mode: right}, skip: "\\e[31m\\0"}\n'
    write("my suite/executor_test.py", PLUGIN)
    write("my suite/cases.yaml", cases)
    return cli("run", "my suite", "--backend", "emu", "--seed", -3)


def test_report_json_keeps_the_contract(mixed, tmp_path):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    report = json.loads((tmp_path / "harness-out/report.json").read_text(), parse_constant=refuse)
    assert (report["schema"], report["backend"], report["emulated"]) == (1, "emu", True)
    assert report["summary"] == {"passed": 2, "failed": 2, "error": 1, "skipped": 2, "unverified": 0, "xfailed": 1}
    bad = report["cases"][1]
    assert (bad["id"], bad["file"], bad["op"]) == ("cases.yaml::bad", "my suite/cases.yaml", "aclnnDouble")
    assert (bad["status"], bad["standard"], bad["findings"]) == ("failed", "strict", [])
    assert (bad["outputs"][0]["name"], bad["outputs"][0]["passed"]) == ("y", False)
    assert 4 < bad["outputs"][0]["max_abs_error"] <= 5
    assert bad["golden"] == {"name": "golden_double", "file": "my suite/executor_test.py"}


def test_a_report_reads_back_whole(mixed, tmp_path):
    harness.load_report(tmp_path / "harness-out").write(tmp_path / "report.json")
    assert mixed.report(tmp_path) == mixed.report()


def test_the_terminal_is_plain_text_and_its_rerun_command_works(mixed, cli):
    assert mixed.out.startswith("backend: emu (CPU emulation")
    assert "\x1b" not in mixed.out
    assert "FAILED aclnnDouble, 2 cases: wrong values in y" in mixed.out
    assert "y: worst element at [" in mixed.out
    before = {case["id"]: case for case in mixed.report()["cases"]}
    awkward = cli("run", "my suite", "-k", "pwned", "--seed", -3, "--out", "other").out
    assert f"case: cases.yaml::{AWKWARD}" in awkward
    for out, text in (("harness-out", mixed.out), ("other", awkward)):
        for line in text.splitlines():
            if line.startswith("  rerun: harness "):
                (again,) = cli(*shlex.split(line)[2:]).report(f"{out}/rerun")["cases"]
                assert again["outputs"] == before.pop(again["id"])["outputs"]
    assert len(before) == 5
    assert len(mixed.report()["cases"]) == 8


def test_junit_keeps_text_as_text(mixed, tmp_path):
    root = ElementTree.parse(tmp_path / "harness-out/junit.xml").getroot()
    assert [root.get(key) for key in ("tests", "failures", "errors", "skipped")] == ["8", "2", "1", "3"]
    assert [len(list(root.iter(tag))) for tag in ("testcase", "failure", "error", "skipped")] == [8, 2, 1, 3]
    assert f"cases.yaml::{AWKWARD}" in [case.get("name") for case in root.iter("testcase")]


def test_junit_agrees_with_the_gate(mixed, cli, tmp_path):
    assert cli("run", "my suite", "--seed", -3, "--baseline", "harness-out", "--out", "next").status == 0
    root = ElementTree.parse(tmp_path / "next/junit.xml").getroot()
    assert (root.get("failures"), root.get("errors"), list(root.iter("failure"))) == ("0", "0", [])


@pytest.mark.parametrize("options", [(), ("--baseline", "base")], ids=["in a group", "in a table"])
def test_markdown_keeps_text_as_text(mixed, cli, tmp_path, options):
    cli("run", "my suite", "-k", "good", "--out", "base")
    cli("run", "my suite", "-k", "pwned", *options)
    text = (tmp_path / "harness-out/summary.md").read_text()
    assert text.startswith("## Precision: FAILED")
    inline = [child for token in MarkdownIt().enable("table").parse(text) for child in token.children or ()]
    assert {token.type for token in inline} == {"text", "code_inline"}
    assert f"cases.yaml::{AWKWARD}" in [token.content for token in inline]

from pathlib import Path
from xml.etree import ElementTree

import pytest

PLUGIN = """
import harness

@harness.golden("golden_same", op="aclnnSame")
def golden(x, refused):
    return x.clone()

@harness.kernel("aclnnSame", "tensor x, bool refused, out y", dtypes="floats")
def kernel(x, refused):
    if refused:
        raise harness.refuse("no")
    return x.clone()
"""
SUITE = """
op: aclnnSame
defaults: {inputs: {x: {shape: [3]}}}
cases:
  - {name: bad, params: {refused: true}, expect: {status: 161002}}
  - {name: other, %s}
"""


@pytest.mark.parametrize(
    ("other", "warns"),
    [
        ("params: {refused: true}, expect: {status: 161002}", True),
        ("params: {refused: true}", True),
        ("params: {refused: false}, skip: later", True),
        ("params: {refused: false}", False),
        ("params: {refused: false}, expect: {status: 161002}", False),
    ],
)
def test_an_operator_that_accepted_no_call_is_named_in_every_report(cli, write, other, warns):
    write("executor_same.py", PLUGIN)
    outcome = cli("run", write("cases.yaml", SUITE % other))
    assert outcome.report()["cases"][0]["status"] == "passed"
    assert [warning["kind"] for warning in outcome.report()["warnings"]] == ["accepted_no_call"] * warns
    pages = [Path("harness-out", name).read_text() for name in ("summary.md", "report.html")]
    junit = ElementTree.parse("harness-out/junit.xml").findtext("testsuite/system-err", "")
    assert ["aclnnSame accepted no call" in text for text in (outcome.out, junit, *pages)] == [warns] * 4


def test_a_call_that_another_shard_saw_accepted_counts(cli, write):
    write("executor_same.py", PLUGIN)
    write("cases.yaml", SUITE % "params: {refused: false}")
    parts = [cli("run", "cases.yaml", "--shard", f"{n}/2", "--out", f"part{n}").report(f"part{n}") for n in (1, 2)]
    assert sorted(len(part["warnings"]) for part in parts) == [0, 1]
    assert cli("merge", "part1", "part2").report()["warnings"] == []

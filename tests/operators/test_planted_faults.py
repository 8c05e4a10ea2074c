"""`cases/` against kernels with faults from public reports."""

import re
from pathlib import Path

import harness

PLUGIN = Path(__file__).with_name("planted_faults.py")
CASES = Path(__file__).parents[2] / "cases"


def test_each_fault_fails_a_case(tmp_path):
    ops = [
        op for listed in re.findall(r"^@plant\((.*)\)", PLUGIN.read_text(), re.M) for op in re.findall(r"\w+", listed)
    ]
    report = harness.run(CASES, ops=ops, plugins=[PLUGIN], backend="emu", jobs=1, out=tmp_path, diagnose_seconds=0)
    compared = [case for case in report.cases if case.outputs]
    assert [case.reason for case in report.cases if case.status != "passed" and not case.outputs] == []
    for status in ("failed", "passed"):  # a plugin that broke every case would prove nothing
        assert {case.op for case in compared if case.status == status} == {f"aclnn{op}" for op in ops}

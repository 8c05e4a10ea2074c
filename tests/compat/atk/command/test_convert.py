"""ATK's JSON as YAML, and `atk case`."""

import csv
import json
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest
from compat.atk.command import designs
from compat.atk.suites import attr, case, tensor, write_suite

import harness


def comparable(cases):
    return [repr(replace(case, file=None, line=None, id="", plugins=(), extra=())) for case in cases]


@pytest.mark.parametrize("command", ["convert", "gen"])
def test_converted_cases_have_the_same_data_and_verdicts(cli, run, tmp_path, command):
    cases = [case(tensor("x", dtype="fp16")), case(tensor("x"), attr("mode", "string", "on")), case(tensor(dtype="?"))]
    source = write_suite(tmp_path / "suite", cases, "")
    outcome = cli(command, source, "-o", "suite/cases.yaml")
    assert outcome.status == 0 and "case 2 stays an error" in outcome.err
    assert comparable(harness.load("suite/cases.yaml")) == comparable(harness.load(source))
    before, after = ([(r.status, r.outputs) for r in run(file).values()] for file in (source, "suite/cases.yaml"))
    assert before == after and [status for status, _ in after] == ["passed", "failed", "error"]


@pytest.mark.parametrize("op", ["aclnnScale", "aclnnConvDepthwise2d"])
def test_upstream_suites_convert(cli, upstream, op):
    source, executor = upstream / op / f"atk_{op}.json", upstream / op / f"executor_{op}.py"
    assert f"-p {executor}" in cli("convert", source, "-o", "cases.yaml").err
    assert comparable(harness.load("cases.yaml", plugins=executor)) == comparable(harness.load(source))


def test_what_cannot_be_converted_is_refused(cli, write):
    write("broken.json", "[{")
    for words, message in [
        (["convert", "broken.json", "-o", "x.yaml"], "not valid JSON"),
        (["convert", "absent.json", "-o", "x.yaml"], "cannot be read"),
        (["convert", "broken.json", "-o", "broken.json"], "is the input file"),
        (["gen", "broken.json", "-o", "x.yaml", "-s", "1"], "--seed applies to a design"),
    ]:
        outcome = cli(*words)
        assert outcome.status == 2 and message in outcome.err
    assert not Path("x.yaml").exists()


def test_atk_case_fills_the_result_folder(gen, cli):
    expected = gen(designs.tensor(), aclnn_name="=1+1", flags=["-dt", "3"]).cases
    assert cli("atk", "case", "-f", "design.yaml", "-dt", "3", "-l", "info").status == 0
    assert json.loads(Path("result/design/json/all_design.json").read_text()) == expected
    rows = list(csv.DictReader(Path("result/design/csv/design.csv").read_text().splitlines()))
    assert [row["aclnn_name"] for row in rows] == ["'=1+1"] * 3
    (workbook,) = Path("result/design/excel").glob("design*.xlsx")
    cell = openpyxl.load_workbook(workbook)["cases"]["C2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_a_prototype_gives_a_design_that_expands(cli):
    prototype = """aclnnStatus aclnnMixGetWorkspaceSize(aclTensor *self, const aclIntArray *dims, bool keep, double p,
        aclTensor *out, aclTensor *indices, uint64_t *workspaceSize, aclOpExecutor **executor)"""
    assert cli("atk", "case", "--api_info", prototype).status == 0
    assert cli("gen", "aclnnMix.yaml", "-dt", "3", "-o", "cases.json").status == 0
    assert [argument.name for argument in harness.load("cases.json")[0].arguments] == ["self", "dims", "keep", "p"]
    assert "exists already" in cli("atk", "case", "--api_info", prototype).err
    assert "expected the C prototype" in cli("atk", "case", "--api_info", "int main()").err

"""`harness atk ... task`."""

import json
import re
import shlex

import openpyxl
import pytest
import standin
import torch
from compat.atk.suites import attr, case, tensor, write_suite

import harness
from harness.compat.atk.command import performance
from harness.compat.atk.command.sheets import write_workbook
from harness.core.results import Result
from harness.reports.report import Report

NODES = "node --backend pyaclnn --devices 0 node --backend cpu"
PLUGIN = """
@harness.kernel("aclnnThrice", "tensor x, out y")
def thrice(x):
    return 3 * x

@harness.kernel("aclnnRefuses", "tensor x, out y")
def refuses(x):
    harness.refuse("too wide")

@harness.kernel("aclnnDrifts", "tensor x, out y")
def drifts(x, calls=[]):
    calls.append(1)
    return x + x + 1e-6 * (len(calls) == 40)

@register("broken")
class Broken(BaseApi):
    def __call__(self, input_data, with_output=False):
        raise RuntimeError("bad \\x00 \\ud800 golden")

@harness.kernel("aclnnScribbles", "tensor x, out y")
def scribbles(x):
    return x.mul_(2)

@register("tells")
class Tells(BaseApi):
    def __call__(self, input_data, with_output=False):
        tasks = " ".join(task.value for task in self.task_result.task_type)
        raise RuntimeError(f"asked: {tasks} {self.task_result.disable_id_seed}")

@register("absolute")
class Absolute(Twice):
    def init_by_input_data(self, input_data):
        input_data.kwargs["x"] = input_data.kwargs["x"].abs()
"""


@pytest.fixture
def atk(cli, tmp_path, monkeypatch):
    """atk(line, cases) runs a command line, in which FILE stands for a suite of these cases."""
    monkeypatch.setattr("harness.compat.atk.command.plan.default_jobs", lambda *_: 1)

    def atk(line, cases=None):
        file = write_suite(tmp_path / "suite", cases or [case()], PLUGIN)
        outcome = cli("atk", *shlex.split(line.replace("FILE", str(file))))
        outcome.root = max(tmp_path.glob("**/atk_output/*"), default=None, key=lambda folder: folder.name)
        return outcome

    return atk


def sheet(outcome, title="statistic"):
    (file,) = outcome.root.glob("report/atk_test_reports_*.xlsx")
    header, *rows = openpyxl.load_workbook(file)[title].values
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_version_and_help(cli):
    assert cli("atk", "--version").out == f"{harness.__version__}\n"
    assert "--white_list" in cli("atk", "node", "-b", "cpu", "task", "--help").out


def test_a_passing_task(atk):
    outcome = atk(f"{NODES} task -c FILE -p suite/executor_test.py --task accuracy -cp", [case(), case()])
    assert outcome.status == 0
    for text in (outcome.out, (outcome.root / "log" / "atk.log").read_text()):
        assert "Total Task: 2, success 2, failed 0\n" in text and "acc_pass_result:Pass" in text
        assert "CPU emulation" in text
    assert outcome.report(outcome.root)["summary"]["passed"] == 2
    row = sheet(outcome)[1]
    assert (row["编号"], row["运行结果"], row["cpu_0_精度通过"], row["pyaclnn_0_精度通过"]) == (
        1,
        "SUCCESS",
        True,
        None,
    )
    assert json.loads(row["精度详情"]) == {"cpu_0": [{"filename": "output_0.pt", "result": True, "error_info": ""}]}
    assert json.loads(row["用例json信息"])["id"] == 1
    assert (
        sheet(outcome, "summary")[0].items() >= {"总用例数": 2, "精度比对通过率": 100, "精度是否达标": "Pass"}.items()
    )
    assert not (outcome.root / "output").exists()


def test_each_kind_of_result(atk):
    refused = case(aclnn_name="Refuses", expected_error_msg="too wide")
    cases = [case(aclnn_name="Thrice"), case(api_type="broken"), refused, case(aclnn_name="NoKernel")]
    outcome = atk("aclnn FILE -o elsewhere", cases)
    assert outcome.status == 1 and outcome.root.parts[-3] == "elsewhere"
    assert "Total Task: 4, success 2, failed 1, not run 1" in outcome.out and "acc_pass_result:Failed" in outcome.out
    rows = [(row["运行结果"], row["cpu_0_精度通过"], row["pyaclnn_0_精度通过"]) for row in sheet(outcome)]
    assert rows == [("SUCCESS", False, None), ("FAILED", False, None), ("SUCCESS", None, True), ("SKIPPED", None, None)]
    assert [row["编号"] for row in sheet(outcome, "accuracy false cases")] == [0]
    (failed,) = sheet(outcome, "failed cases")
    assert "bad \\x00 \\ud800 golden" in failed["失败原因"]


def test_text_is_never_a_formula(tmp_path):
    write_workbook({"sheet": [["=1+1", "#N/A", "x" * 40_000]]}, tmp_path / "text.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "text.xlsx")["sheet"][1]
    assert [(cell.data_type, cell.value) for cell in cells] == [("s", "=1+1"), ("s", "#N/A"), ("s", "x" * 32_767)]


def test_an_unnamed_node_takes_the_first_nodes_name(atk):
    assert sheet(atk("node -b pyaclnn -n a node -b cpu task -c FILE"))[0]["cpu_a_精度通过"] is True


@pytest.mark.parametrize(
    ("line", "cases", "status"),
    [
        ("aclnn FILE", [case(aclnn_name="NoKernel")], 5),
        ("aclnn FILE", [case(), case(aclnn_name="NoKernel")], 0),
        ("aclnn FILE -wl [7]", None, 5),
        ("node -b cpu task -c FILE", None, 0),
        (f"{NODES} task -c FILE -tk run", [case(aclnn_name="Thrice")], 0),
        (f"{NODES} task -c FILE -tk run", [case(aclnn_name="NoKernel")], 5),
        (f"{NODES} --is_compare False task -c FILE", None, 0),
    ],
)
def test_what_was_not_compared_is_never_a_pass(atk, line, cases, status):
    outcome = atk(line, cases)
    assert outcome.status == status
    assert "acc_pass_result:Unverified" in outcome.out
    assert sheet(outcome, "summary")[0]["精度是否达标"] == "Unverified"


def test_run_still_fails_on_a_refusal(atk):
    assert atk("aclnn FILE --task run", [case(aclnn_name="Refuses")]).status == 1


def test_accuracy_dc_finds_one_odd_run_in_fifty(atk):
    cases = [case(tensor("x", values=[1]), aclnn_name="Drifts")]
    assert atk("aclnn FILE", cases).status == 0
    outcome = atk("aclnn FILE --task accuracy_dc", cases)
    assert outcome.status == 1 and "nondeterministic" in outcome.out


@pytest.mark.parametrize(
    ("flags", "ids"),
    [
        ("-s 1 -e3", [11, 12]),
        ("-wl '[10,[13,15]]' -bl [10]", [10, 13, 14]),
        ("--black-list=[[10,14]]", [14, 15]),
        ("-bf boundary", [15]),
        ("-bf no_boundary -kf [-inf,FP16]", [10, 11, 12]),
        ("-e 2 --loop_nums 2", [10, 11, 10, 11]),
    ],
)
def test_selection(atk, flags, ids):
    cases = [case(), case(), case(), case(tensor("x", dtype="fp16")), case(tensor("x", values=["-inf"]))]
    cases = [{**fields, "id": 10 + position} for position, fields in enumerate([*cases, case(is_boundary=True)])]
    assert [row["编号"] for row in sheet(atk(f"aclnn FILE {flags}", cases))] == ids


def test_a_random_sample_is_repeatable(atk):
    first, again = ([row["编号"] for row in sheet(atk("aclnn FILE --random 3", [case()] * 9))] for _ in range(2))
    assert first == again != [0, 1, 2] and len(set(first)) == 3


def test_a_nodes_file_whose_tasks_win(atk, write):
    write("nodes.yaml", "nodes: [{backend: pyaclnn, devices: [0], task: [accuracy]}, {backend: CPU, name: gold}]")
    assert sheet(atk("task -c FILE -n nodes.yaml --task run"))[0]["cpu_gold_精度通过"] is True
    write("nodes.yaml", "nodes:\n- {backend: cpu, devcies: [0]}\n- {backend: cpu, run_modes: [fast]}")
    problems = atk("task -c FILE -n nodes.yaml").err
    assert "nodes.yaml:2: nodes[0].devcies" in problems and "nodes.yaml:3: nodes[1].run_modes" in problems


def test_data_is_saved(atk):
    flags = "--save_data input --save_data input:txt --save_data input_final --save_data output"
    root = atk(f"aclnn FILE {flags}", [case(tensor("x", dtype="fp16"), api_type="absolute")]).root
    (x,), (final,) = (torch.load(root / kind / "atk_test/0/input.bin") for kind in ("input", "input_final"))
    assert x.min() < 0 and torch.equal(final, x.abs())
    assert json.loads((root / "input/atk_test/0/input.txt").read_text())[0]["values"] == x.tolist()
    for label in ("cpu_0", "pyaclnn_0"):
        folder = root / "output" / label / "atk_test" / "0"
        assert torch.equal(torch.load(folder / "output_0.pt").half(), 2 * final)
        info = json.loads((folder / "output_info.json").read_text())
        assert info == [{"dtype": "torch.float16", "shape": [3, 5], "stride": [5, 1]}]


class NotData:
    pass


def test_inputs_are_loaded(atk, tmp_path):
    stored = [[torch.ones(3, 5)], {"x": torch.ones(3, 5)}, [torch.ones(2)], [NotData()]]
    for number, values in enumerate(stored):
        (tmp_path / "data" / str(number)).mkdir(parents=True)
        torch.save(values, tmp_path / "data" / str(number) / "input.bin")
    outcome = atk("aclnn FILE --input-data data --save_data output", [case()] * 5)
    assert torch.load(outcome.root / "output/pyaclnn_0/atk_test/1/output_0.pt").unique().tolist() == [2]
    first, second, shape, code, missing = (row["失败原因"] for row in sheet(outcome))
    assert (first, second) == (None, None)
    assert "the case describes" in shape and "not plain tensors" in code and "No such file" in missing


def test_saved_attributes_load_again(atk):
    kinds = {"torch_dtype": "float16", "torch_layout": "strided", "torch_memory_format": "contiguous_format"}
    cases = [case(tensor("x"), *(attr(kind, kind, value) for kind, value in kinds.items()))]
    root = atk("node -b cpu task -c FILE --save_data input", cases).root
    assert atk(f"node -b cpu task -c FILE --input_data {root}/input", cases).status == 0


@pytest.mark.parametrize("standard", ["single_bm", "cv_fused_double_benchmark"])
def test_accuracy_load_uses_the_stored_outputs_and_not_the_golden(atk, standard):
    fields = {"inputs": [tensor("x", dtype="fp16")], "standard": {"acc": standard}}
    stored = atk("node -b cpu task -c FILE --save_data output", [case(**fields)]).root / "output"
    line = f"{NODES} --task accuracy_load --output_path {stored} task -c FILE"
    assert atk(line, [case(api_type="broken", **fields)]).status == 0
    assert atk(line, [case(aclnn_name="Thrice", **fields)]).status == 1
    other, absent = sheet(atk(line, [case(standard={"acc": standard}), case()]))
    assert "computed from other inputs" in other["失败原因"] and "no outputs are stored" in absent["失败原因"]


def test_accuracy_load_of_bare_files_and_of_the_emulators_own(atk):
    stored = atk("aclnn FILE --save_data output").root / "output"
    line = f"node -b pyaclnn -n new node -b {{}} -n 0 -o {stored} task -c FILE -tk accuracy_load"
    assert atk(line.format("pyaclnn")).status == 5
    for file in stored.glob("cpu_0/*/*/*.json"):
        file.unlink()
    assert atk(line.format("cpu")).status == 0
    assert "the nodes stored there are cpu_0, pyaclnn_0" in atk(line.format("gpu")).err


@pytest.mark.parametrize(("perf", "verdict"), [([0, 0], "Pass"), ([1e9, 0], "Failed"), ({"key": [0, 1e9]}, "Failed")])
def test_performance_on_the_stand_in_for_cann(atk, monkeypatch, perf, verdict):
    standin.use(monkeypatch)
    fields = {"name": "torch.add", "aclnn_name": "Plus", "api_type": "function", "standard": {"perf": perf}}
    cases = [case(tensor(), tensor(), **fields)]
    nodes = "node -b pyaclnn node -b cpu node -b pyaclnn --devices 1 -t performance_device"
    outcome = atk(f"{nodes} task -c FILE -tk accuracy,performance_device --performance_data 1,3,", cases)
    assert (outcome.status, f"perf_pass_result:{verdict}" in outcome.out) == (verdict == "Failed", True)
    assert "backend: cann" in outcome.out and "acc_pass_result:Pass" in outcome.out
    (row,) = sheet(outcome)
    own, other = row["pyaclnn_0_Device性能（us）"], row["pyaclnn_1_Device性能（us）"]
    assert row["pyaclnn_1_Device性能比"] == pytest.approx(other / own)
    (file,) = [file for file in outcome.root.rglob("report.json") if "pyaclnn_1" not in str(file)]
    report = harness.load_report(file)
    assert (report.exit_status, [f.kind for f in report.cases[0].findings]) == (
        outcome.status,
        ["too_slow"] * outcome.status,
    )
    assert f'failures="{outcome.status}"' in file.with_name("junit.xml").read_text()


@pytest.mark.parametrize(
    ("own", "verdict"), [([9, 4], "Pass"), ([9, 9], "Failed"), ([1, 20], "Failed"), ([4, None], "Unverified")]
)
def test_a_faster_node_has_a_higher_ratio_and_both_limits_count(own, verdict):
    def timed(times):
        return Report(
            backend="cann",
            emulated=False,
            summary={},
            cases=[Result("a", "", "", "passed", device_time_us=time) for time in times],
        )

    assert performance.judge([(1.5, 0.5)] * 2, timed(own), timed([10, 10])).verdict == verdict


@pytest.mark.parametrize(
    ("line", "warned"),
    [
        ("aclnn FILE --gm_init_flag --mssanitizer", []),
        ("aclnn --brand_new FILE -msl ms.log --other=1 --brand_new -1 2 -sp", ["--brand_new", "-msl", "--other"]),
        ("node -b pyaclnn --lane 2 node -b cpu --lane 3 task -c FILE --trace", ["--lane", "--trace"]),
        ("aclnn FILE --save_data profile", ["--save_data"]),
        ("task -n nodes.yaml -c FILE", ["nodes.yaml:1:"]),
    ],
)
def test_what_cannot_change_a_verdict_is_one_warning(atk, write, line, warned):
    write("nodes.yaml", "nodes: [{backend: pyaclnn, note: a}, {backend: cpu, note: b}]")
    outcome = atk(line)
    assert (outcome.status, re.findall(r"WARNING\] (\S+)", outcome.out)) == (0, warned)


def test_mssanitizer_means_the_memory_checks(atk):
    outcome = atk("node -b pyaclnn task -c FILE --task run -ms", [case(aclnn_name="Scribbles")])
    assert outcome.status == 1 and "was modified" in outcome.out


@pytest.mark.parametrize(
    ("flags", "seen"), [("", "accuracy False"), ("-tk run,accuracy --disable_id_seed", "run accuracy True")]
)
def test_executors_see_what_was_asked_for(atk, flags, seen):
    assert f"asked: {seen}" in atk(f"aclnn FILE {flags}", [case(api_type="tells")]).out


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("aclnn FILE --fp16_threshold 5", "could change a verdict"),
        ("node -b pyaclnn --white_list [1] task -c FILE", "it belongs after 'task'"),
        ("node -b gpu task -c FILE --source .", "--source takes the place of an NPU"),
        ("aclnn FILE --whitelist [1]", "did you mean '--white_list'?"),
        ("aclnn FILE --save_data dump", "--save_data dump: not supported"),
        ("aclnn FILE --task memory_device", "the task memory_device is not supported"),
        ("aclnn FILE --task performance_device", "would run on the emulator"),
        ("aclnn FILE --task accuracy_load", "accuracy_load needs a node"),
        ("aclnn FILE -e", "-e needs a value"),
        ("aclnn FILE -e x", "--end x: expected a whole number"),
        ("aclnn FILE -wl [a]", "expected ids"),
        ("aclnn FILE -to soon", "timeout: expected a number"),
        ("aclnn FILE --input_data absent", "no such folder"),
        ("aclnn FILE -p absent.py", "no such file"),
        ("aclnn FILE --loop_nums 9999999", "limit"),
        ("aclnn absent.json", "no such file"),
        ("pytorch FILE", "torch_npu is not installed"),
        ("node -b triton task -c FILE", "--backend triton: not supported"),
        ("node -b cpu -p 9471 task -c FILE", "--port 9471: remote nodes are not supported"),
        ("node -b cpu -n ../x task -c FILE", "no '/'"),
        ("node -b cpu task -c FILE -tk accuracy_dc", "needs a device node"),
        ("node -b pyaclnn node -b npu task -c FILE", "a second device node, npu_0"),
        ("node --devices 0 task -c FILE", "needs --backend"),
        ("task -c FILE", "needs its nodes"),
        ("node -b cpu", "expected nodes and then one task"),
        ("server --devices 0", "server is not supported"),
        ("case", "needs -f"),
        ("", "usage"),
    ],
)
def test_refusals_name_their_cause_and_write_nothing(atk, line, words):
    outcome = atk(line)
    assert (outcome.status, outcome.root) == (2, None) and words in outcome.err


def test_what_gives_no_verdict_does_not_stop_the_accuracy_task(atk):
    outcome = atk(f"{NODES} task -c FILE --gm_init_flag True -ms=1 -tk accuracy,performance_device")
    assert (outcome.status, "acc_pass_result:Pass" in outcome.out) == (0, True)
    assert "the task performance_device is ignored" in outcome.out + outcome.err

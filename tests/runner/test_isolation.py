import json
import signal

import pytest
from suites import PLUGIN, is_alive, start, suite, wait_until


@pytest.mark.parametrize(
    ("mode", "status", "kind"),
    [
        ("segfault", "failed", "crash"),
        ("hard_exit", "failed", "crash"),
        ("exit", "failed", "crash"),
        ("hang", "failed", "timeout"),
        ("golden_segfault", "error", "crash"),
        ("golden_hang", "error", "timeout"),
        ("golden_exit", "error", None),
        ("golden_raise", "error", None),
        ("raise", "failed", None),
    ],
)
def test_a_broken_case_costs_only_itself(run_yaml, mode, status, kind):
    others = {f"after{number}": "right" for number in range(12)}  # enough to be queued behind it
    results = run_yaml(suite(before="right", broken=mode, **others), PLUGIN, timeout=3 if "hang" in mode else 60)
    broken = results.pop("broken")
    assert (broken.status, [finding.kind for finding in broken.findings]) == (status, [kind] if kind else [])
    assert {result.status for result in results.values()} == {"passed"}


def test_a_crash_shows_where_it_happened(run_yaml):
    result = run_yaml(suite(only="segfault"), PLUGIN)["only"]
    assert "Segmentation fault" in result.reason
    assert "executor_test.py" in result.detail


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_writes_the_reports_and_leaves_no_process(write, tmp_path, how):
    write("suite/executor_test.py", PLUGIN)
    write("suite/cases.yaml", suite(first="right", stuck="hang", last="right"))
    pids = tmp_path / "suite/pids"
    with start("run", "suite", "--jobs", 1, "--backend", "emu", cwd=tmp_path) as process:
        wait_until(lambda: pids.exists() and pids.read_text())
        process.send_signal(how)
        assert "INTERRUPTED" in process.communicate(timeout=60)[0]
    assert process.returncode == 130
    report = json.loads((tmp_path / "harness-out/report.json").read_text())
    assert [case["status"] for case in report["cases"]] == ["passed", "skipped", "skipped"]
    assert report["complete"] is False
    assert (tmp_path / "harness-out/junit.xml").exists()
    wait_until(lambda: not any(map(is_alive, pids.read_text().split())), seconds=10)


def test_results_do_not_depend_on_workers_order_or_folder(write, run):
    names = [f"case{number}" for number in range(20)]
    for folder, order in (("a", names), ("b/c", names[::-1])):
        write(f"{folder}/executor_test.py", PLUGIN)
        write(f"{folder}/cases.yaml", suite(**dict.fromkeys(order, "close")))
    root = write("unused", "").parent
    one, other = run(root / "a", jobs=1), run(root / "b", jobs=3)
    assert all(one[name].outputs == other[name].outputs for name in names)
    assert one["case1"].outputs != one["case2"].outputs
    assert one["case1"].outputs != run(root / "a", seed=1)["case1"].outputs

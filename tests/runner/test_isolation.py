import json
import os
import signal
from xml.etree import ElementTree

import pytest
from suites import PLUGIN, is_alive, start, suite, wait_until

from harness.cli import signals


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
    assert ElementTree.parse(tmp_path / "harness-out/junit.xml").getroot().get("errors") == "1"
    wait_until(lambda: not any(map(is_alive, pids.read_text().split())), seconds=10)


def test_a_lost_terminal_costs_neither_the_reports_nor_the_exit_status(write, tmp_path):
    write("suite/executor_test.py", PLUGIN)
    write("suite/cases.yaml", suite(first="right", stuck="hang"))
    screen, terminal = os.openpty()
    with start("run", "suite", "--jobs", 1, cwd=tmp_path, stdout=terminal, stderr=terminal) as process:
        os.close(terminal)
        wait_until((tmp_path / "suite/pids").exists)
        os.close(screen)
        process.send_signal(signal.SIGHUP)
    report = json.loads((tmp_path / "harness-out/report.json").read_text())
    assert (process.returncode, [case["status"] for case in report["cases"]]) == (130, ["passed", "skipped"])


@pytest.mark.parametrize(("before", "interrupts"), [(signal.SIG_DFL, 1), (signal.SIG_IGN, 0)])
def test_a_hangup_interrupts_once_and_never_under_nohup(before, interrupts):
    seen = 0
    earlier = signal.signal(signal.SIGHUP, before)
    with signals.as_interrupts():
        for _ in range(3):
            try:
                signal.raise_signal(signal.SIGHUP)
            except KeyboardInterrupt:
                seen += 1
    assert (seen, signal.signal(signal.SIGHUP, earlier)) == (interrupts, before)


def test_a_killed_run_leaves_no_process_and_nothing_green(write, cli, tmp_path):
    write("suite/executor_test.py", PLUGIN)
    write("suite/cases.yaml", suite(first="right"))
    assert cli("run", "suite", "--shard", "1/1").status == 0
    write("suite/cases.yaml", suite(first="wrong", stuck="hang"))
    pids = tmp_path / "suite/pids"
    with start("run", "suite", "--jobs", 1, "--shard", "1/1", cwd=tmp_path, start_new_session=True) as process:
        wait_until(lambda: pids.exists() and pids.read_text())
        os.killpg(process.pid, signal.SIGKILL)
    wait_until(lambda: not any(map(is_alive, pids.read_text().split())), seconds=10)
    outcome = cli("merge", "harness-out", "--out", "merged")
    assert (outcome.status, "go on with --resume" in outcome.err) == (2, True)
    assert "NO VERDICT" in (tmp_path / "harness-out/summary.md").read_text()


def test_a_daemon_that_a_plugin_starts_on_import_ends_with_a_run_that_passes(run_yaml, tmp_path):
    daemon = f"subprocess.run('sleep 600 & echo $! >> {tmp_path}/pids', shell=True, start_new_session=True)"
    assert run_yaml(suite(only="right"), PLUGIN + daemon)["only"].status == "passed"
    pids = (tmp_path / "pids").read_text().split()
    assert pids
    assert not any(map(is_alive, pids))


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

import os
import time
from pathlib import Path

from suites import PLUGIN, suite

from harness.core.case import Case
from harness.core.settings import Settings
from harness.runner.memory import cgroup_room
from harness.runner.pool import Order, Pool


def test_a_case_too_big_for_memory_is_skipped_with_its_size(run_yaml):
    results = run_yaml(suite({"huge": "inputs: {x: {shape: [1000000, 1000000]}}"}, huge="right", small="right"), PLUGIN)
    assert (results["huge"].status, results["small"].status) == ("skipped", "passed")
    assert "1,000,000,000,000 input elements" in results["huge"].reason
    assert "GiB" in results["huge"].reason


def test_an_output_that_outgrows_the_budget_is_skipped_with_its_size(run_yaml):
    cases = """
    op: aclnnConstantPadNd
    cases: [{name: a, inputs: {self: {shape: [4]}}, params: {pad: [0, 1073741820], value: 1}}]
    """
    result = run_yaml(cases, memory_mb=200)["a"]
    assert (result.status, result.reason) == ("skipped", "too big for memory: could not allocate 8.0 GiB")


def test_the_tightest_cgroup_limit_counts(write, tmp_path):
    own = write("own", "0::/jobs/one\n")
    write("v2/jobs/one/memory.max", "max\n")
    write("v2/jobs/memory.max", "1000\n")
    write("v2/jobs/memory.current", "700\n")
    write("v2/jobs/memory.stat", "anon 500\ninactive_file 200\n")
    assert cgroup_room(tmp_path / "v2", own) == [500]
    write("v1/memory/memory.limit_in_bytes", "900\n")
    write("v1/memory/memory.usage_in_bytes", "100\n")
    assert cgroup_room(tmp_path / "v1", write("own", "5:cpu:/x\n4:memory:/hidden/by/a/container\n")) == [800]


def test_running_cases_stay_within_the_budget(tmp_path):
    def task(case, workbench):
        mine = tmp_path / f"{case.name}.running"
        mine.touch()
        time.sleep(0.05)
        running = sum(int(file.name.partition("_")[0]) for file in tmp_path.glob("*.running"))
        mine.unlink()
        return running, os.getpid()

    sizes = [90, 70, 60, 40, 30, 10, 10, 10]
    orders = [Order(Case(f"{size}_{number}", Path("x"), "op"), size * 2**20) for number, size in enumerate(sizes)]
    with Pool(Settings(jobs=3), None, task) as pool:
        answers = [answer for _, answer in pool.run(orders, budget=100 * 2**20)]
    assert len(answers) == len(sizes)
    assert max(running for running, _ in answers) <= 100
    assert len({pid for _, pid in answers}) > 1


def test_timed_runs_have_their_card_to_themselves(tmp_path):
    class Card:
        has_cards = True

        def open(self, card):
            pass

        def close(self):
            pass

    def task(case, workbench):
        with workbench.on_card():
            mine = tmp_path / f"{workbench.card}-{case.name}"
            mine.touch()
            time.sleep(0.02)
            sharing = len(list(tmp_path.glob(f"{workbench.card}-*")))
            mine.unlink()
        return workbench.card, sharing

    orders = [Order(Case(str(number), Path("x"), "op")) for number in range(24)]
    with Pool(Settings(jobs=4, devices=(2, 5), perf=True), Card(), task) as pool:
        assert {answer for _, answer in pool.run(orders)} == {(2, 1), (5, 1)}

"""Which card a Ray task opens, with a fake Ray and the CANN stand-in."""

import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import standin

import harness
from harness.core.settings import Settings
from harness.runner.cluster import bundle, node


@pytest.fixture
def run_task(write, monkeypatch, tmp_path):
    """Ray names a task's card as the machine does. It sets the variable to that card, unless told not to."""
    standin.use(monkeypatch, log=tmp_path / "events.log")
    monkeypatch.setattr(node, "_stations", {})
    write("executor_plus.py", "import harness\nharness.golden('plus', op='aclnnPlus')(lambda x, y: x + y)")
    cases = harness.load(write("a.yaml", "op: aclnnPlus\ncases: [{name: a, shape: [5], inputs: {x: {}, y: {}}}]"))

    def run_task(given, visible):
        context = SimpleNamespace(get_accelerator_ids=lambda: {"NPU": [given]})
        monkeypatch.setitem(sys.modules, "ray", SimpleNamespace(get_runtime_context=lambda: context))
        monkeypatch.setenv("ASCEND_RT_VISIBLE_DEVICES", visible)
        assignment = node.Assignment("run", harness.__version__, Settings(backend="cann"), Path.cwd(), "NPU")
        return node.run_batch(assignment, bundle.pack(cases, 60), list(cases))

    yield run_task
    for station in node._stations.values():
        station.close()


def test_a_task_opens_the_card_that_ray_gave_it(run_task, tmp_path):
    # Limited by Ray; not limited, in one worker; limited by the user alone.
    for given, visible in [("1", "1"), ("1", ""), ("0", ""), ("5", "4, 5")]:
        assert [answer.result.status for answer in run_task(given, visible)] == ["passed"]
    assert [event.number for event in standin.events(tmp_path / "events.log", "card")] == [0, 1, 0, 1]


def test_a_card_that_the_task_cannot_see_ends_the_run(run_task):
    assert "the card 3, which is not among those in ASCEND_RT_VISIBLE_DEVICES" in str(run_task("3", "0,1"))

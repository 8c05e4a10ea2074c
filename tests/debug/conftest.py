from pathlib import Path

import pytest
import yaml

import harness
from harness.cases.profile import make_settings
from harness.debug.examination import examine
from harness.registry.backend import backend_for
from harness.registry.workbench import Workbench
from harness.trial.steps import run_case


@pytest.fixture
def zoo():
    return Path(__file__).with_name("zoo.py")


@pytest.fixture
def case_file(tmp_path):
    """case_file(op, x=[2, 3], ...) writes one case. A list is a tensor's shape, and keys of a case pass through."""

    def case_file(op, *, dtype="fp16", range=(-5, 5), standard="strict", params=None, outputs=None, **inputs):
        tensors = {name: {"shape": given} if isinstance(given, list) else given for name, given in inputs.items()}
        case = {"name": "one", "op": op, "dtype": dtype, "standard": standard, "inputs": tensors}
        optional = {"range": range and list(range), "params": params, "outputs": outputs}
        case |= {key: value for key, value in optional.items() if value}
        path = tmp_path / "suite" / "cases.yaml"
        path.parent.mkdir(exist_ok=True)
        path.write_text(yaml.safe_dump({"cases": [case]}, sort_keys=False))
        return path

    return case_file


@pytest.fixture
def diagnose(zoo):
    """diagnose(path) gives a case's status and its diagnosed findings, from the emulator in this process."""
    settings = make_settings(backend="emu", save_failures_mb=0)
    workbench = Workbench(settings, backend_for(settings))
    workbench.backend.open(0)

    def diagnose(path):
        (case,) = harness.load(path, plugins=[zoo])
        return run_case(case, workbench).status, examine(case, workbench, "experiments").findings

    return diagnose

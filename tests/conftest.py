"""Fixtures that run the product without paying for a new interpreter and its torch import."""

import json
import signal
import textwrap
from dataclasses import dataclass
from pathlib import Path

import hypothesis
import pytest
import torch

import harness
from harness.cli import main

torch.set_num_threads(1)
# A background job ignores SIGINT, and so would the processes that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)
hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]


@pytest.fixture
def upstream():
    """Huawei's own files, which lie beside the checkout on the project's machines."""
    folder = ROOT.parent / "shared" / "upstream"
    if not folder.is_dir():
        pytest.skip("../shared/upstream is not here")
    return folder


@pytest.fixture
def write(tmp_path):
    """write("a/b.yaml", text) makes a file under tmp_path, with the text dedented."""

    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text), encoding="utf-8")
        return path

    return write


@pytest.fixture
def run(tmp_path):
    """run(paths, **options) gives each Result by its case's name. It runs on the emulator unless told otherwise."""

    def run(paths, **options):
        usual = {"backend": "emu", "jobs": 1, "out": tmp_path / "out", "diagnose_seconds": 0}
        report = harness.run(paths, **usual | options)
        return {result.id.partition("::")[2]: result for result in report.cases}

    return run


@pytest.fixture
def run_yaml(write, run):
    """run_yaml(cases, plugin=None, **options) runs a suite given as text."""

    def run_yaml(cases, plugin=None, **options):
        if plugin:
            write("suite/executor_test.py", plugin)
        return run(write("suite/cases.yaml", cases), **options)

    return run_yaml


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    def report(self, folder="harness-out"):
        return json.loads(Path(folder, "report.json").read_text(encoding="utf-8"))


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """cli("run", path) runs the command line in this process, with tmp_path as the working folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("COLUMNS", raising=False)

    def cli(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capsys.readouterr())

    return cli

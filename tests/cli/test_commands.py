import subprocess
import sys
from pathlib import Path

import pytest

import harness

ROOT = Path(__file__).parents[2]


def test_the_starter_project_passes_and_is_never_overwritten(cli, tmp_path):
    assert cli("init", "demo").status == 0
    assert cli("run", "demo", "--backend", "emu").status == 0
    (tmp_path / "demo/axpy.yaml").write_text("mine")
    assert cli("init", "demo").status == 2
    assert (tmp_path / "demo/axpy.yaml").read_text() == "mine"


def test_list_and_check_run_no_plugin(cli, write):
    cli("init", "demo")
    write("demo/executor_trap.py", "open('ran', 'w')")
    assert cli("list", "demo", "-k", "tail").out.split() == [f"axpy.yaml::tail[{d}]" for d in ("fp16", "bf16", "fp32")]
    assert cli("check", "demo").status == 0
    assert not Path("ran").exists()


def test_ops(cli):
    assert "tensor? bias" in cli("ops", "aclnnScale").out
    assert "golden: function_aclnn_scale" in cli("ops").out
    assert "did you mean 'aclnnScale'?" in cli("ops", "aclnnScalee").err


@pytest.mark.parametrize("words", [["--help"], ["check", str(ROOT / "cases/scale.yaml")]])
def test_help_and_check_import_nothing_heavy(words):
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "harness", *words], capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0
    assert "argparse" in imported and not imported & {"torch", "numpy", "pydantic", "ray"}


def test_no_command_is_bad_usage(cli):
    assert cli().status == cli("rum").status == 2


def test_the_python_api(tmp_path):
    cases = harness.load(ROOT / "cases/scale.yaml", dtypes="bf16", first=3)
    report = harness.run(cases, backend="emu", out=tmp_path)
    assert [result.id for result in report.cases] == [case.id for case in cases]
    assert (report.exit_status, report.summary["passed"]) == (0, 3)
    assert harness.diff(harness.load_report(tmp_path), report) == ()
    with pytest.raises(harness.HarnessError, match="did you mean 'backend'"):
        harness.run(cases, bakend="emu")


def test_the_public_api_is_what_the_manual_lists():
    manual = (ROOT / "docs/api.md").read_text()
    assert all(f"harness.{name}" in manual and getattr(harness, name) for name in harness.__all__)


def test_the_core_never_imports_a_compatibility_layer():
    core = [*(ROOT / "backends").rglob("*.py"), *(ROOT / "harness").rglob("*.py")]
    importers = [f for f in core if "compat" not in f.parts and "from harness.compat" in f.read_text(encoding="utf-8")]
    assert importers == []

"""The project installed outside its checkout."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


def check(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_starter_project_passes_from_an_install(tmp_path, source):
    copy = tmp_path / "source"
    for name in ("harness", "backends", "examples"):
        shutil.copytree(ROOT / name, copy / name, symlinks=True, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, copy)
    if source == "wheel":
        check(*PIP, "wheel", *OFFLINE, copy, cwd=tmp_path)
        requirement = next(tmp_path.glob("*.whl"))
    else:
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for words in (["init"], ["add", "."], [*identity, "commit", "-m", "test"]):
            check("git", *words, cwd=copy)
        requirement = f"git+{copy.as_uri()}"

    # A new environment that borrows only the dependencies, since torch takes minutes to install.
    environment = tmp_path / "environment"
    venv.create(environment)
    check(
        *PIP,
        "install",
        *OFFLINE,
        "--no-compile",
        "--ignore-installed",
        "--prefix",
        environment,
        requirement,
        cwd=tmp_path,
    )
    shutil.rmtree(copy)
    (packages,) = environment.glob("lib/python*/site-packages")
    assert {entry.name for entry in packages.iterdir() if entry.suffix != ".dist-info"} == {"harness"}
    borrowed = [entry for entry in sys.path if entry.endswith("site-packages")]
    (packages / "borrowed.pth").write_text("\n".join(borrowed))

    harness = [environment / "bin/python", environment / "bin/harness"]
    check(*harness, "init", "demo", cwd=tmp_path)
    assert "5 passed" in check(*harness, "run", "demo", "--backend", "emu", cwd=tmp_path)
    check(*harness, "init", "--ascendc", "kernel", cwd=tmp_path)
    assert (tmp_path / "kernel/op_kernel/scaled_add.cpp").is_file()
    written, installed = (
        {file.relative_to(top) for file in top.rglob("*") if file.suffix in (".h", ".cpp", ".txt")}
        for top in (ROOT / "backends/ascendc", packages / "harness/backends/ascendc")
    )
    assert installed == written
    assert str(packages) in check(harness[0], "-c", "import harness.backends as b; print(b.__file__)", cwd=tmp_path)

"""Building the calculator, with stand-ins for the compiler. The verifier's tests use the real build."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness.backends.pypto import calculator
from harness.core.errors import HarnessError


@pytest.fixture
def library(tmp_path, monkeypatch):
    path = tmp_path / "cache" / calculator.LIBRARY
    monkeypatch.setattr(calculator, "library_path", lambda: path)
    monkeypatch.setattr(calculator, "missing_tools", list)
    return path


def test_of_several_callers_one_builds(library, monkeypatch):
    builds, notes = [], []

    def build(path):
        builds.append(path)
        time.sleep(0.05)
        path.touch()

    monkeypatch.setattr(calculator, "_build", build)
    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(calculator.ensure_built, [notes.append] * 3)) == {library}
    assert builds == [library]
    assert sum(note.startswith("Building") for note in notes) == 1
    notes.clear()
    calculator.ensure_built(notes.append)
    assert notes == []


def test_a_failed_build_shows_the_compiler_s_words_and_leaves_no_library(library, write, monkeypatch):
    script = write("bin/cmake", "#!/bin/sh\necho 'error: no such header' >&2\nexit 1\n")
    script.chmod(0o755)
    write("bin/torch.py", "compiled_with_cxx11_abi = lambda: True")
    monkeypatch.setenv("PATH", str(script.parent))
    monkeypatch.setenv("PYTHONPATH", str(script.parent))
    monkeypatch.setattr(calculator, "_package", lambda name: script.parent)
    with pytest.raises(HarnessError, match="no such header"):
        calculator.ensure_built(print)
    assert not library.exists()


def test_missing_tools_are_named(tmp_path, monkeypatch):
    monkeypatch.setattr(calculator, "library_path", lambda: tmp_path / calculator.LIBRARY)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(HarnessError, match="needs cmake, make"):
        calculator.ensure_built(print)

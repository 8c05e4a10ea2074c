import ctypes
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness.core.build_cache import BuildCache
from harness.core.toolchain import BuildFailed, Compiler, NoCompiler, find_compiler


@pytest.fixture
def runs(monkeypatch):
    find_compiler()
    seen = []
    run = Compiler.run
    monkeypatch.setattr(Compiler, "run", lambda self, arguments: seen.append(arguments) or run(self, arguments))
    return seen


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "an operator #1"
    for name in ("first", "second"):
        (folder / name).mkdir(parents=True)
    (folder / "second/value.h").write_text("#define VALUE 1\n")
    (folder / "a.cpp").write_text('#include "value.h"\nextern "C" int value() { return VALUE; }\n')
    return folder


def value(project, *flags):
    cache = BuildCache(folder=project.parent / "cache")
    built = cache.library([project / "a.cpp"], [f"-I{project}/first", f"-I{project}/second", *flags])
    return ctypes.CDLL(str(built.path)).value()


def test_a_build_is_made_once_among_workers(project, runs):
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(value, [project] * 3)) == [1, 1, 1]
    assert len(runs) == 2


def test_an_edited_header_is_built_and_undoing_the_edit_is_free(project, runs):
    assert value(project) == 1
    (project / "second/value.h").write_text("#define VALUE 2\n")
    assert value(project) == 2
    (project / "second/value.h").write_text("#define VALUE 1\n")
    assert (value(project), len(runs)) == (1, 4)


@pytest.mark.parametrize("place", ["first", "."])
def test_a_new_header_that_hides_the_old_one_is_built(project, place):
    assert value(project) == 1
    (project / place / "value.h").write_text("#define VALUE 3\n")
    assert value(project) == 3


def test_flags_are_part_of_the_key(project):
    (project / "second/value.h").write_text("")
    assert [value(project, f"-DVALUE={number}") for number in (4, 5)] == [4, 5]


def test_a_file_saved_during_the_build_is_built_again(project, monkeypatch):
    find_compiler()
    run, edits = Compiler.run, ["#define VALUE 6\n"]

    def run_and_save(self, arguments):
        output = run(self, arguments)
        if edits:
            (project / "second/value.h").write_text(edits.pop())
        return output

    monkeypatch.setattr(Compiler, "run", run_and_save)
    assert value(project) == 6


def test_an_error_is_kept_until_the_source_changes(project, runs):
    (project / "second/value.h").write_text("\nint broken = missing;\n#define VALUE 1\n")
    for _ in range(2):
        with pytest.raises(BuildFailed) as failure:
            value(project)
        first = next(d for d in failure.value.diagnostics if d.is_error)
        assert (first.path.name, first.line, "missing" in first.text) == ("value.h", 2, True)
    assert len(runs) == 1
    (project / "second/value.h").write_text("#define VALUE 7\n")
    assert value(project) == 7


def test_an_edit_to_a_precompiled_header_is_built(project):
    cache = BuildCache(folder=project.parent / "cache")
    (project / "a.cpp").write_text('extern "C" int value() { return VALUE; }\n')
    for number in (8, 9):
        (project / "second/value.h").write_text(f"#pragma once\n#define VALUE {number}\n")
        assert value(project, *cache.precompile(project / "second/value.h")) == number


def test_cxx_that_names_no_program_is_never_passed_over(monkeypatch):
    monkeypatch.setenv("CXX", "no-such-compiler")
    with pytest.raises(NoCompiler, match="CXX names no-such-compiler"):
        find_compiler()

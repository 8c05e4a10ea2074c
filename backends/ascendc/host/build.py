"""Building an operator's host code into a library that the host program loads."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from harness.backends.ascendc.chips import Family
from harness.backends.ascendc.host.headers import forwarding_header
from harness.backends.ascendc.source import selection
from harness.backends.ascendc.source.functions import is_api_source
from harness.backends.ascendc.source.includes import Surroundings
from harness.backends.ascendc.source.text import code_of, sources_under
from harness.backends.ascendc.toolchain import CPP, LENIENT
from harness.core.build_cache import BuildCache, Built
from harness.core.toolchain import BuildFailed

HOST_INCLUDE = CPP / "host" / "include"
FLAGS = (f"-I{HOST_INCLUDE}", "-O0", "-fno-strict-aliasing")
_HELPER_ROUNDS = 4
_FOR_THE_950 = re.compile(r"_(regbase|arch35)[_.]")  # by its name only, so it is built where it can be


def host_flags(cache: BuildCache) -> list[str]:
    return [*FLAGS, *LENIENT[cache.compiler.is_clang], "-g1", "-gdwarf-4"]


@dataclass(frozen=True)
class HostTools:
    """What all operators share."""

    runtime: Built
    program: Built
    flags: tuple[str, ...]

    @staticmethod
    def build(cache: BuildCache) -> HostTools:
        flags = host_flags(cache)
        flags += cache.precompile(HOST_INCLUDE / "npu_host" / "core.h", flags)
        runtime = cache.library(sorted((CPP / "host" / "src").glob("*.cpp")), flags, ["-ldl"])
        return HostTools(runtime, cache.link([runtime], name="host"), tuple(flags))


def build_host(
    cache: BuildCache,
    tools: HostTools,
    files: Sequence[Path],
    around: Surroundings,
    family: Family,
    extra_flags: Sequence[str] = (),
) -> Built:
    """From these files, and the sources near their headers that define what they lack."""
    objects = _compile(cache, tools, files, around, extra_flags)
    tried = set(files)
    for _ in range(_HELPER_ROUNDS):
        try:
            return cache.link([*objects, tools.runtime], ["-Wl,--no-undefined", *extra_flags])
        except BuildFailed as failure:
            if not failure.undefined:
                raise
            near = {file.resolve().parent for file in failure.inputs if not file.is_relative_to(cache.folder)}
            folders = sorted(folder for folder in {*near, *around.shared_folders} if not folder.is_relative_to(CPP))
            sources = dict.fromkeys(file for folder in folders for file in sources_under(folder))
            untried = [file for file in sources if file not in tried and not is_api_source(file)]
            helpers = selection.defining(failure.undefined, untried, family)
        if not helpers:
            break
        tried.update(helpers)
        objects += _compile(cache, tools, helpers, around, extra_flags)
    # What is still missing matters only if it is called, as when tiling for another chip is left out.
    return _link_lazily(cache, [*objects, tools.runtime], extra_flags)


def _link_lazily(cache: BuildCache, parts: Sequence[Built], flags: Sequence[str]) -> Built:
    """A function may stay missing until it is called. A class's tables may not, so they are given blank ones."""
    tables = []
    try:
        cache.link(parts, ["-Wl,--no-undefined", "-Wl,--no-demangle", *flags])
    except BuildFailed as failure:
        tables = sorted(symbol for symbol in failure.undefined if symbol.startswith(("_ZTV", "_ZTT", "_ZTI")))
    text = "".join(f'void* table{index}[64] asm("{symbol}");\n' for index, symbol in enumerate(tables))
    blanks = [cache.compile(cache.write("tables.cpp", text))] if tables else []
    return cache.link([*blanks, *parts], ["-Wl,-z,lazy", *flags])


def _guard_of_a_dag(file: Path) -> str | None:
    """A tiling header for all chips may bring in the 950's ATVOSS graph. Defining its guard leaves that out."""
    code = code_of(file) if "op_kernel" in file.parts and file.parent.name == "arch35" else ""
    guard = re.match(r"\s*#\s*ifndef\s+(\w+)", code)
    return guard[1] if guard and "atvoss/util/" in code else None


def _compile(
    cache: BuildCache, tools: HostTools, files: Sequence[Path], around: Surroundings, extra_flags: Sequence[str]
) -> list[Built]:
    path = around.search_path(files, "op_host", lambda spelling: forwarding_header(spelling) is not None)
    forwarding = {spelling: text for spelling in path.missing if (text := forwarding_header(spelling))}
    flags = [*tools.flags, *extra_flags, *path.flags(), f"-I{cache.tree(forwarding)}"]
    flags += [f"-D{guard}" for file in path.files if (guard := _guard_of_a_dag(file))]
    built = cache.compile_all([file for file in files if not _FOR_THE_950.search(file.name)], flags)
    for file in (file for file in files if _FOR_THE_950.search(file.name)):
        with suppress(BuildFailed):  # a call that needs it then names the missing function
            built.append(cache.compile(file, flags))
    return built

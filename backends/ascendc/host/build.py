"""Building an operator's host code into a library that the host program loads."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.backends.ascendc.cache import BuildCache, Built
from harness.backends.ascendc.chips import Family
from harness.backends.ascendc.host.headers import forwarding_header
from harness.backends.ascendc.source import selection
from harness.backends.ascendc.source.includes import Surroundings
from harness.backends.ascendc.toolchain import CPP, LENIENT, BuildFailed

HOST_INCLUDE = CPP / "host" / "include"
FLAGS = (f"-I{HOST_INCLUDE}", "-O0", "-fno-strict-aliasing")
_HELPER_ROUNDS = 4


@dataclass(frozen=True)
class HostTools:
    """What all operators share."""

    runtime: Built
    program: Built
    flags: tuple[str, ...]

    @staticmethod
    def build(cache: BuildCache) -> HostTools:
        flags = [*FLAGS, *LENIENT[cache.compiler.is_clang], "-g1", "-gdwarf-4"]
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
            helpers = [file for file in selection.defining(failure.undefined, folders, family) if file not in tried]
        if not helpers:
            break
        tried.update(helpers)
        objects += _compile(cache, tools, helpers, around, extra_flags)
    # What is still missing matters only if it is called, as when tiling for another chip is left out.
    return cache.link([*objects, tools.runtime], ["-Wl,-z,lazy", *extra_flags])


def _compile(
    cache: BuildCache, tools: HostTools, files: Sequence[Path], around: Surroundings, extra_flags: Sequence[str]
) -> list[Built]:
    forwarding: dict[str, str | Path] = {}

    def is_ours(spelling: str) -> bool:
        if text := forwarding_header(spelling):
            forwarding[spelling] = text
        return text is not None

    path = around.search_path(files, "op_host", is_ours)
    return cache.compile_all(files, [*tools.flags, *extra_flags, *path.flags(), f"-I{cache.tree(forwarding)}"])

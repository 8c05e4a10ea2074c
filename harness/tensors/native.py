"""Loops over tensors that are compiled where a C++ compiler is present. They only ever save time."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import torch

from harness.core.errors import HarnessError

# From this many elements on, it pays to load a loop, or the first time to build it.
WORTHWHILE = 2**18

_FLAGS = ("-O3", "-fopenmp-simd", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math")
# By what torch found the processor to have, so that machines which share a build cache each get their own.
_INSTRUCTIONS = {"AVX2": ("-mavx2",), "AVX512": ("-mavx512f", "-mavx512bw", "-mavx512dq", "-mavx512vl")}


@cache
def loop(module_file: str, name: str, *argument_types: Any) -> Callable[..., None] | None:
    """A function of the `.cpp` file beside a module. None with no compiler, or nowhere to keep what it builds."""
    from harness.core.build_cache import BuildCache
    from harness.core.toolchain import BuildFailed

    flags = [*_FLAGS, *_INSTRUCTIONS.get(torch.backends.cpu.get_cpu_capability(), ())]
    try:
        function = ctypes.CDLL(str(BuildCache().library([Path(module_file).with_suffix(".cpp")], flags).path))[name]
    except (HarnessError, BuildFailed, OSError):
        return None
    function.argtypes, function.restype = argument_types, None
    return function

"""What all hand-written functions share: our side of their interface, and the stand-ins for helper operators."""

from __future__ import annotations

from dataclasses import dataclass

from harness.backends.ascendc.host.build import HostTools, host_flags
from harness.backends.ascendc.toolchain import CPP
from harness.core.build_cache import BuildCache, Built

API = CPP / "op_api"


@dataclass(frozen=True)
class ApiTools:
    runtime: Built
    flags: tuple[str, ...]

    @staticmethod
    def build(cache: BuildCache, host: HostTools) -> ApiTools:
        flags = [*host_flags(cache), f"-I{API / 'include'}"]
        flags += cache.precompile(API / "include" / "npu_api" / "core.h", flags)
        objects = cache.compile_all(sorted((API / "src").glob("*.cpp")), [*flags, f"-I{CPP / 'host' / 'src'}"])
        # A stand-in calls other stand-ins, and not the helper that a user's source defines.
        return ApiTools(cache.link([*objects, host.runtime], ["-Wl,-Bsymbolic-functions"]), tuple(flags))

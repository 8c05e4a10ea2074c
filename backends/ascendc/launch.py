"""Runs a built kernel on the model of the chip. The structures mirror cpp/kernel/src/launch.h."""

from __future__ import annotations

import ctypes
import enum
from collections.abc import Sequence
from ctypes import POINTER, c_bool, c_char_p, c_double, c_uint32, c_uint64, c_void_p
from dataclasses import dataclass, field
from pathlib import Path

from harness.backends.ascendc.faults import Fault, Place, as_findings
from harness.core.results import Finding

KERNEL_SIDE = Path(__file__).resolve().parent / "cpp" / "kernel"

_COMMON_FLAGS = (
    "-std=c++17",
    "-fPIC",
    "-ffp-contract=off",
    "-fno-strict-aliasing",
    "-fwrapv",
    "-fsigned-char",
    # The model finds the user's call by following frame pointers.
    "-fno-omit-frame-pointer",
    "-fno-optimize-sibling-calls",
    f"-I{KERNEL_SIDE / 'include'}",
)


def runtime_flags() -> list[str]:
    """How to compile the model's own sources."""
    return [
        *_COMMON_FLAGS,
        f"-I{KERNEL_SIDE / 'src'}",
        "-O2",
        "-ftree-vectorize",
        "-fno-math-errno",
        "-fno-trapping-math",
    ]


def kernel_flags(clang: bool) -> list[str]:
    """How to compile a kernel.

    The kernel address sanitiser needs no library: it only calls the model before each load and store, which is how
    accesses through raw pointers are seen.
    """
    sanitiser = ["asan-instrumentation-with-call-threshold=0", "asan-stack=0", "asan-globals=0"]
    passed = [word for setting in sanitiser for word in (("-mllvm", f"-{setting}") if clang else ("--param", setting))]
    return [*_COMMON_FLAGS, "-O0", "-g", "-gdwarf-4", "-fsanitize=kernel-address", *passed]


@dataclass(frozen=True)
class ChipFigures:
    architecture: int  # the value of __NPU_ARCH__
    cores: int
    ub_bytes: int
    system_workspace_bytes: int


class Role(enum.IntEnum):
    INPUT = 0
    OUTPUT = 1  # undefined until the kernel writes it
    IN_OUT = 2  # an in-place tensor, or an output that is filled before the launch
    WORKSPACE = 3


@dataclass(frozen=True)
class Region:
    """A piece of global memory that the kernel may touch."""

    name: str
    address: int
    size: int
    role: Role

    @property
    def padding(self) -> int:
        """The allocator rounds up to 32 bytes and adds 32."""
        return -self.size % 32 + 32


@dataclass(frozen=True)
class Options:
    checks: bool = True  # unwritten memory and synchronisation; bounds are always checked
    auto_sync: bool = True
    padded: bool = True  # whether the allocator leaves bytes unused after each region
    time_limit: float = 0.0  # seconds, or 0 for none
    watched: int | None = None  # an address in a region, whose last store goes into Outcome.trace
    watch_nan: bool = False  # also trace the instruction that made the NaN stored there


@dataclass(frozen=True)
class Launch:
    chip: ChipFigures
    block_dim: int
    arguments: Sequence[int | None]
    regions: Sequence[Region]
    tiling_key: int = 0
    workspace: int | None = None  # its start, where the system's part lies
    options: Options = field(default_factory=Options)
    vectors_per_block: int = 1
    cube_kernel: Path | None = None  # the library that each block's cube core runs


@dataclass(frozen=True)
class Outcome:
    finished: bool  # every core ran to its end
    findings: tuple[Finding, ...]
    unmodelled: str | None  # what the kernel asked of the model that it cannot do, and where
    refused: str | None  # a dtype that the chip lacks or a failed assertion, and where
    printed: str
    ub_bytes_used: int
    trace: tuple[Finding, ...]  # what Options.watched asked for


class _Chip(ctypes.Structure):
    _fields_ = [(name, c_uint32) for name in ("architecture", "cores", "ub_bytes", "system_workspace_bytes")]


class _Region(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("address", c_void_p),
        ("size", c_uint64),
        ("padding", c_uint64),
        ("role", c_uint32),
    )


class _Launch(ctypes.Structure):
    _fields_ = (
        ("chip", _Chip),
        ("entry", c_void_p),
        ("cube_entry", c_void_p),
        ("vectors_per_block", c_uint32),
        ("arguments", POINTER(c_void_p)),
        ("argument_count", c_uint32),
        ("block_dim", c_uint32),
        ("tiling_key", c_uint64),
        ("regions", POINTER(_Region)),
        ("region_count", c_uint32),
        ("workspace", c_void_p),
        ("checks", c_bool),
        ("auto_sync", c_bool),
        ("time_limit", c_double),
        ("watch", c_uint32),
        ("watched", c_void_p),
    )


class _Place(ctypes.Structure):
    _fields_ = (("note", c_char_p), ("frames", POINTER(c_uint64)), ("frame_count", c_uint32))


class _Fault(ctypes.Structure):
    _fields_ = (
        ("kind", c_char_p),
        ("message", c_char_p),
        ("warning", c_bool),
        ("core", c_uint32),
        ("places", POINTER(_Place)),
        ("place_count", c_uint32),
    )


class _Result(ctypes.Structure):
    _fields_ = (
        ("finished", c_bool),
        ("faults", POINTER(_Fault)),
        ("fault_count", c_uint32),
        ("printed", c_char_p),
        ("ub_bytes_used", c_uint32),
    )


class Model:
    """The model's runtime library, loaded into this process."""

    def __init__(self, runtime: Path) -> None:
        self._launch = ctypes.CDLL(str(runtime), mode=ctypes.RTLD_GLOBAL).ascendc_launch
        self._launch.argtypes = [POINTER(_Launch)]
        self._launch.restype = POINTER(_Result)
        self._kernels: dict[Path, ctypes.CDLL] = {}

    def launch(self, kernel: Path, entry: str, launch: Launch) -> Outcome:
        """Call `void entry(uint8_t** arguments)` in the library `kernel` on each core."""
        kernels = [kernel, *filter(None, [launch.cube_kernel])]
        for path in kernels:
            if path not in self._kernels:
                self._kernels[path] = ctypes.CDLL(str(path))
        entries = [ctypes.cast(self._kernels[path][entry], c_void_p) for path in kernels]
        result = self._launch(_packed(launch, *entries)).contents
        found = as_findings([_unpacked(fault, kernels) for fault in result.faults[: result.fault_count]])
        return Outcome(
            finished=result.finished,
            findings=tuple(one for one in found if one.kind not in ("unmodelled", "unsupported", "assertion", "trace")),
            unmodelled=_first(found, "unmodelled"),
            refused=_first(found, "unsupported", "assertion"),
            printed=result.printed.decode(errors="replace"),
            ub_bytes_used=result.ub_bytes_used,
            trace=tuple(one for one in found if one.kind == "trace"),
        )


def _packed(launch: Launch, entry: c_void_p, cube_entry: c_void_p | None = None) -> _Launch:
    chip, options = launch.chip, launch.options
    regions = [
        _Region(one.name.encode(), one.address, one.size, one.padding * options.padded, one.role)
        for one in launch.regions
    ]
    return _Launch(
        chip=_Chip(chip.architecture, chip.cores, chip.ub_bytes, chip.system_workspace_bytes),
        entry=entry,
        cube_entry=cube_entry,
        vectors_per_block=launch.vectors_per_block,
        arguments=(c_void_p * len(launch.arguments))(*launch.arguments),
        argument_count=len(launch.arguments),
        block_dim=launch.block_dim,
        tiling_key=launch.tiling_key,
        regions=(_Region * len(regions))(*regions),
        region_count=len(regions),
        workspace=launch.workspace,
        checks=options.checks,
        auto_sync=options.auto_sync,
        time_limit=options.time_limit,
        watch=0 if options.watched is None else 1 + options.watch_nan,
        watched=options.watched,
    )


def _unpacked(fault: _Fault, kernels: Sequence[Path]) -> Fault:
    places = [
        Place(one.note.decode(), tuple((kernels[word >> 63], word % 2**63) for word in one.frames[: one.frame_count]))
        for one in fault.places[: fault.place_count]
    ]
    return Fault(fault.kind.decode(), fault.message.decode(errors="replace"), fault.warning, fault.core, tuple(places))


def _first(findings: Sequence[Finding], *kinds: str) -> str | None:
    for one in findings:
        if one.kind in kinds:
            return f"{one.message} ({one.location})" if one.location else one.message
    return None

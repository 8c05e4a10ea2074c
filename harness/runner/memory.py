"""How much memory a case needs, and how much this machine can give."""

from __future__ import annotations

import math
import re
import resource
from pathlib import Path

import psutil

from harness.core import dtypes
from harness.core.case import Case
from harness.core.settings import Settings

_CGROUP_ROOT = Path("/sys/fs/cgroup")
_OWN_CGROUPS = Path("/proc/self/cgroup")
_SHARE_OF_FREE = 0.85
_PARTS = {"float": 1, "complex": 2}  # the floats in one element


def budget(settings: Settings, available: int | None = None) -> int:
    """The bytes that the cases running at one time may take together."""
    if settings.memory_mb is not None:
        return settings.memory_mb * 2**20
    return available or int(_SHARE_OF_FREE * min([psutil.virtual_memory().available, *cgroup_room()]))


def cgroup_room(root: Path = _CGROUP_ROOT, own: Path = _OWN_CGROUPS) -> list[int]:
    """What is left under each limit on this process's control group and those above it, v1 or v2."""
    room = []
    for line in own.read_text().splitlines() if own.exists() else ():
        _, controllers, group = line.split(":", 2)
        if not controllers:
            base, limit_file, used_file = root, "memory.max", "memory.current"
        elif "memory" in controllers.split(","):
            base, limit_file, used_file = root / "memory", "memory.limit_in_bytes", "memory.usage_in_bytes"
        else:
            continue
        relative = Path(group.lstrip("/"))
        for folder in (base / part for part in (relative, *relative.parents)):
            if (limit := _number(folder / limit_file)) is not None:
                room.append(max(limit - (_number(folder / used_file) or 0) + _reclaimable(folder), 0))
    return room


def _number(file: Path) -> int | None:
    text = file.read_text().strip() if file.is_file() else ""
    return int(text) if text.isdigit() else None


def _reclaimable(folder: Path) -> int:
    """A group's usage counts cached files, which the kernel drops before it kills anything."""
    stat = folder / "memory.stat"
    match = re.search(r"^inactive_file (\d+)", stat.read_text(), re.MULTILINE) if stat.is_file() else None
    return int(match[1]) if match else 0


def estimate(case: Case, precision: str) -> int:
    """A case's peak, taking outputs of unknown shape to be about as large as its largest input."""
    floor = {"declared": 0, "fp32": 4, "fp64": 8}[precision]
    inputs = stored = widened = output = expected = computed = 0
    for tensor in case.tensors():
        size, elements = tensor.dtype.size, tensor.elements
        parts = _PARTS.get(tensor.dtype.kind, 0)
        wide = elements * max(size, floor * parts)
        inputs += elements * size
        stored += tensor.stored_elements * size
        widened += wide
        output, expected = max(output, elements * size), max(expected, wide)
        computed = max(computed, elements * max(size, 4 * parts))
    for declared in case.outputs:
        elements = math.prod(declared.shape or ()) if case.expect is None else 0
        size = (declared.dtype or case.dtype or dtypes.FP32).size
        output, expected = max(output, elements * size), max(expected, elements * max(size, floor))
    # The fractions allow for temporaries: an emulated kernel holds one or two fp32 copies, a golden fewer.
    golden_stage = widened + expected * 5 // 4
    device_stage = expected + stored + output + computed * 3 // 2
    return inputs + max(golden_stage, device_stage)


def confine(allowance: int) -> None:
    """Make allocations fail once this process has grown by `allowance` bytes, before the kernel kills something.

    No estimate foresees an output far larger than its inputs.
    """
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    limit = psutil.Process().memory_info().vms + allowance
    if soft == resource.RLIM_INFINITY or limit < soft:
        resource.setrlimit(resource.RLIMIT_DATA, (limit, hard))

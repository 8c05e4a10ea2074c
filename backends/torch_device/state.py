"""The state of a torch device that outlasts a call: its switches, and whether it still works."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from harness.core.errors import DeviceFailure
from harness.core.statuses import STATUS_NAMES

# torch_npu launches from a queue on another thread. After an error there, it runs nothing more.
DEAD_QUEUE = re.compile(r"The Inner error is reported as above|process exits for this inner error", re.IGNORECASE)
# Its messages carry process ids and times, which can look like a status.
_NOT_STATUSES = re.compile(r"\b[PT]ID\W{0,3}\d+|\d[.:-]\d+", re.IGNORECASE)
_FAULT = re.compile(r"(code|result|ret|status)?(?: is)?\W{0,3}\b(507\d{3})\b", re.IGNORECASE)


@contextmanager
def exact_mode(device: torch.device, deterministic: bool) -> Iterator[None]:
    """For each case anew, since an executor may throw these switches. The golden runs without them."""
    # Convolutions on fp32 would otherwise keep 10 or 11 mantissa bits.
    if device.type == "cuda":
        torch.backends.cudnn.allow_tf32 = False
    for name in ("conv", "matmul") if device.type == "npu" else ():
        if (switches := getattr(getattr(torch, device.type), name, None)) is not None:
            switches.allow_hf32 = False
    if device.type == "cpu" or not deterministic or torch.are_deterministic_algorithms_enabled():
        yield
        return
    torch.use_deterministic_algorithms(True, warn_only=True)
    try:
        yield
    finally:
        torch.use_deterministic_algorithms(False)


def is_device_fault(text: str) -> bool:
    """Whether an error tells of a fault after which every later call in the process fails as well."""
    faults = _FAULT.findall(_NOT_STATUSES.sub("", text))
    return "CUDA error" in text or any(label or int(number) in STATUS_NAMES for label, number in faults)


def is_dead(device: torch.device, error: BaseException) -> bool:
    """After an error. Its wording is not relied on: the device is asked for a trivial sum."""
    if device.type == "cpu":
        return False
    if (isinstance(error, DeviceFailure) and error.fatal) or DEAD_QUEUE.search(f"{error} {error.__context__}"):
        return True
    try:
        one = torch.ones(1).to(device)
        (one + one).cpu()
        getattr(torch, device.type).synchronize()
    except RuntimeError:
        return True
    return False

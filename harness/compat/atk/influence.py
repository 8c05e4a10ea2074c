"""What say the device has in the tensors that an executor returns.

Plugins mask, sort and replace results, with torch, NumPy or plain Python. So the executor is run again on other
results, and whatever stays the same did not come from the device.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import torch
from numpy.typing import NDArray

from harness.backends.aclnn.buffers import as_words, differing
from harness.compat.atk.memory import Reading
from harness.core import dtypes
from harness.tensors.raw import bytes_of, tensor_of

Change = Callable[[torch.Tensor], torch.Tensor]
# The executor's outputs when it reads altered results; None where it raises, which shows nothing.
Replay = Callable[[Callable[[Reading], torch.Tensor]], Sequence[torch.Tensor] | None]


def _opposite(values: torch.Tensor) -> torch.Tensor:
    """Every element changes, and their order is reversed."""
    if values.dtype == torch.bool:
        return ~values
    dtype = dtypes.from_torch(values.dtype)
    if dtype.is_integer:
        return tensor_of(~bytes_of(values), tuple(values.shape), dtype)
    wide = values.to(torch.complex128 if values.is_complex() else torch.float64).nan_to_num(0, 1, -1)
    return (-wide / 2 - torch.where(wide.real < 0, -1, 1)).to(values.dtype)


def _constant(number: int, values: torch.Tensor) -> torch.Tensor:
    return torch.full(values.shape, float(number)).to(values.dtype)


# The constants are valid as indexes, and survive a sort.
_CHANGES: tuple[Change, ...] = (_opposite, partial(_constant, 0), partial(_constant, 1))


def unmoved_elements(outputs: Sequence[torch.Tensor], replay: Replay) -> list[int]:
    """For each output, how many of its elements stay the same whatever the operator writes."""
    unmoved = [np.ones(output.numel(), bool) for output in outputs]
    for change in _CHANGES:
        altered = replay(partial(_altered, change, False))
        for still, moved in zip(unmoved, _moved(outputs, altered) if altered is not None else (), strict=False):
            still &= ~moved
        if not any(still.any() for still in unmoved):
            break
    return [int(still.sum()) for still in unmoved]


def shows_stale_elements(outputs: Sequence[torch.Tensor], replay: Replay) -> bool:
    """Whether the elements that the operator never wrote have any bearing on the outputs."""
    replays = (replay(partial(_altered, change, True)) for change in _CHANGES[:2])
    return any(altered is None or any(moved.any() for moved in _moved(outputs, altered)) for altered in replays)


def _altered(change: Change, where_stale: bool, reading: Reading) -> torch.Tensor:
    values = reading.values
    if reading.stale is None:
        return values.clone() if where_stale else change(values)
    dtype = dtypes.from_torch(values.dtype)
    old, new = bytes_of(values).copy(), bytes_of(change(values))
    mixed, source = (old, new) if where_stale else (new, old)
    as_words(mixed, dtype)[reading.stale] = as_words(source, dtype)[reading.stale]
    return tensor_of(mixed, tuple(values.shape), dtype).clone()


def _moved(outputs: Sequence[torch.Tensor], altered: Sequence[torch.Tensor]) -> list[NDArray[np.bool_]]:
    masks = [np.ones(output.numel(), bool) for output in outputs]
    for mask, old, new in zip(masks, outputs, altered if len(altered) == len(outputs) else (), strict=False):
        if old.numel() and (old.shape, old.dtype) == (new.shape, new.dtype):
            mask[:] = False
            mask[differing(bytes_of(old.cpu()), bytes_of(new.cpu()), dtypes.from_torch(old.dtype))] = True
    return masks

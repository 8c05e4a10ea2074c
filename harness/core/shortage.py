"""Whose fault it is when the device side runs out of memory."""

from __future__ import annotations

import mmap
import traceback

from harness.core.errors import DeviceFailure, out_of_memory, size_text

# No right kernel needs more than both of these. The factor leaves room for an intermediate such as attention's scores.
_ALWAYS_REASONABLE = 2**30
_TIMES_THE_CASE = 2**16


def raise_if_out_of_memory(error: BaseException, case_bytes: int) -> None:
    """A skip for a case that is too big, and a failure for a request out of all proportion to its tensors."""
    shortage = out_of_memory(error)
    if shortage is None:
        return
    reasonable = max(_ALWAYS_REASONABLE, _TIMES_THE_CASE * case_bytes)
    if shortage.size and shortage.size > reasonable:
        asked = size_text(shortage.size)
    elif not shortage.on_card and _has_room_after(error, reasonable):
        asked = f"more than {size_text(reasonable)}"
    else:
        raise shortage from None
    raise DeviceFailure(f"the device side asked for {asked} of memory, for {case_bytes:,} bytes of tensors") from None


def _has_room_after(error: BaseException | None, size: int) -> bool:
    """For a request of unknown size, or the last of many. The pages are never touched."""
    while error:
        traceback.clear_frames(error.__traceback__)
        error = error.__context__
    try:
        mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE).close()
    except (OSError, OverflowError):
        return False
    return True

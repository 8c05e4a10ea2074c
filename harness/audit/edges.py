"""The edges at which kernels are known to go wrong, and whether a file's cases reach them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence

from harness.audit.model import Gap
from harness.core.case import (
    Case,
    Constant,
    DataFile,
    FullRange,
    Layout,
    Normal,
    Shape,
    TensorSpec,
    Uniform,
    Values,
    contiguous_strides,
)

_LONG = 128  # elements: a tile of a matmul, and 256 bytes of fp16
_EXACT_IN_FP32 = 2**24


def operator_gaps(op: str, cases: Sequence[Case], where: str) -> Iterator[Gap]:
    """`cases` are those whose outputs are compared, and `where` names them."""
    tensors = [tensor for case in cases for tensor in case.tensors()]
    if not tensors:
        return
    if not any(_is_view(tensor.shape, tensor.layout) for tensor in tensors):
        yield Gap(
            "strides", op, "strides", f"every input is contiguous in {where}, so a kernel that ignores strides passes"
        )
    if not any(size > _LONG and size % 16 for tensor in tensors if tensor.elements for size in tensor.shape):
        yield Gap(
            "length",
            op,
            "length",
            f"no axis is longer than {_LONG} with a tail in {where}, so one tile does all the work",
        )
    leading = [
        tensor
        for case in cases
        if (tensor := next(case.tensors(), None)) and tensor.dtype.is_integer and tensor.dtype.bits >= 32
    ]
    if leading and not any(_largest(tensor) > _EXACT_IN_FP32 for tensor in leading):
        yield Gap(
            "large_integers",
            op,
            "magnitude",
            f"integers stay within 2^24 in {where}, so a kernel that goes through fp32 passes",
        )


def file_gaps(compared: Sequence[Case], refused: Sequence[Case]) -> Iterator[Gap]:
    """A shape that an operator must refuse counts as tried."""
    tensors = [tensor for case in compared for tensor in case.tensors()]
    if not tensors:
        return

    def in_some_case(is_so: Callable[[TensorSpec], bool]) -> bool:
        return any(
            is_so(max(case.tensors(), key=lambda each: each.elements)) for case in (*compared, *refused) if case.dtype
        )

    every = [tensor for case in (*compared, *refused) for tensor in case.tensors()]
    if not any(tensor.elements == 0 for tensor in every):
        yield Gap("small_shapes", "", "empty", "no case has an empty tensor")
    if not any(tensor.shape == () for tensor in every):
        yield Gap("small_shapes", "", "zero_d", "no case has a 0-d tensor")
    if not in_some_case(lambda tensor: tensor.elements == 1):
        yield Gap("small_shapes", "", "one_element", "no case has inputs of one element")
    floats = [tensor for tensor in tensors if tensor.dtype.kind == "float"]
    if floats and not any(not _largest(tensor) < math.inf for tensor in floats):
        yield Gap("special_values", "", "finite", "no input holds NaN or an infinity")
    if not refused:
        yield Gap("refusal", "", "accepted", "no case expects a refusal")


def _is_view(shape: Shape, layout: Layout) -> bool:
    pairs = zip(shape, layout.strides or (), contiguous_strides(shape), strict=False)
    return 0 not in shape and any(size > 1 and stride != plain for size, stride, plain in pairs)


def _largest(tensor: TensorSpec) -> float:
    """The greatest magnitude that it may hold, with NaN as infinite. A file may hold anything."""
    data = tensor.data
    if isinstance(data, FullRange | DataFile):
        return math.inf
    values: Sequence[object] = ()
    if isinstance(data, Uniform):
        values = [min(abs(bound), 2**64) for bound in (data.low, data.high)]
    elif isinstance(data, Normal):
        values = (*data.mean, *data.std)
    elif isinstance(data, Constant | Values):
        values = data.values if isinstance(data, Values) else (data.value,)
    numbers = (value for value in (*values, *tensor.specials) if isinstance(value, int | float | complex))
    return max((abs(value) if value == value else math.inf for value in numbers), default=0)

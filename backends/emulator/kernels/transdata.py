"""ATB's Transdata and aclnnNpuFormatCast, by the index formula of FRACTAL_NZ.

Element `[i, j]` of a matrix lies at `[j // width, i, j % width]` of its blocks.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from enum import IntEnum

import torch

from harness.backends.emulator.kernel import format_of, kernel, require, require_same_dtype
from harness.core import dtypes
from harness.core.errors import Unverified

NZ_TO_ND = 1
ND_TO_NZ = 2
BLOCK_ROWS = 16
BLOCK_BYTES = 32  # of one row of a block


class Atb(IntEnum):
    """ATB's statuses, which are not numbered like aclnn's."""

    ERROR_INVALID_PARAM = 1
    ERROR_INVALID_TENSOR_DIM = 8
    ERROR_INVALID_TENSOR_SIZE = 9
    ERROR_INVALID_TENSOR_INI_MATCH = 13

    def unless(self, condition: object, message: str) -> None:
        require(condition, f"{self.name}: {message}", self.value)


@kernel("Transdata")
def transdata_kernel(
    x: torch.Tensor, direction: int, crops: list[int], reserved: list[int] | None, *, y: torch.Tensor
) -> torch.Tensor:
    """The checks follow ATB's stages: creation, then the input and the crop, then the output."""
    Atb.ERROR_INVALID_PARAM.unless(not any(reserved or ()), "rsv must hold only zeros")
    Atb.ERROR_INVALID_PARAM.unless(direction in (NZ_TO_ND, ND_TO_NZ), f"transdataType {direction} is not 1 or 2")
    if direction == ND_TO_NZ:
        _check_tensor(x, "x", ("fp16", "bf16", "int8"), "ND", ranks=(2, 3))
        result = _to_blocks(x, BLOCK_BYTES // x.element_size())
    else:
        _check_tensor(x, "x", ("fp16", "bf16"), "FRACTAL_NZ", ranks=(4,))
        _check_crops(x, crops)
        result = _from_blocks(x, *crops)
    format = "FRACTAL_NZ" if direction == ND_TO_NZ else "ND"
    _check_tensor(y, "y", (dtypes.from_torch(x.dtype).name,), format, ranks=(result.dim(),))
    Atb.ERROR_INVALID_TENSOR_DIM.unless(
        y.shape == result.shape, f"y has the shape {list(y.shape)} and must have {list(result.shape)}"
    )
    return result


def _check_tensor(tensor: torch.Tensor, name: str, allowed: Sequence[str], format: str, ranks: Sequence[int]) -> None:
    dtype = dtypes.from_torch(tensor.dtype).name
    mismatch = Atb.ERROR_INVALID_TENSOR_INI_MATCH
    mismatch.unless(dtype in allowed, f"{name} is {dtype} and must be {' or '.join(allowed)}")
    mismatch.unless(format_of(tensor) == format, f"{name} has the format {format_of(tensor)} and must have {format}")
    Atb.ERROR_INVALID_TENSOR_SIZE.unless(tensor.numel(), f"{name} is empty")
    Atb.ERROR_INVALID_TENSOR_DIM.unless(
        tensor.dim() in ranks, f"{name} has rank {tensor.dim()} and must have rank {' or '.join(map(str, ranks))}"
    )


def _check_crops(x: torch.Tensor, crops: list[int]) -> None:
    Atb.ERROR_INVALID_PARAM.unless(len(crops) == 2, f"outCrops must hold 2 values, not {len(crops)}")
    _, blocks, rows, width = x.shape
    for axis, stored in enumerate((rows, blocks * width)):
        least = _round_up(stored, BLOCK_ROWS) - BLOCK_ROWS + 1
        Atb.ERROR_INVALID_PARAM.unless(
            least <= crops[axis] <= stored,
            f"outCrops[{axis}] is {crops[axis]} and must be {least} to {stored}, since a crop removes only padding",
        )


@kernel("aclnnNpuFormatCast")
def format_cast_kernel(source: torch.Tensor, *, dstTensor: torch.Tensor) -> torch.Tensor:
    """Between ND and FRACTAL_NZ. The blocked tensor's storage shape counts, and the other one's view."""
    target = dstTensor
    require_same_dtype(srcTensor=source, dstTensor=target)
    formats = format_of(source), format_of(target)
    if sorted(formats) != ["FRACTAL_NZ", "ND"]:
        raise Unverified(f"the emulator does not cast {formats[0]} to {formats[1]}")
    require(source.is_contiguous() and target.is_contiguous(), "srcTensor and dstTensor must be contiguous")
    plain, blocked = (source, target) if formats[0] == "ND" else (target, source)
    require(2 <= plain.dim() <= 6, f"the ND tensor has rank {plain.dim()} and must have rank 2 to 6")
    require(plain.numel(), "the ND tensor is empty")
    *batch, rows, columns = plain.shape
    width = BLOCK_BYTES // source.element_size()
    blocks, padded_rows = _round_up(columns, width) // width, _round_up(rows, BLOCK_ROWS)
    wanted = [*batch, blocks, padded_rows // BLOCK_ROWS, BLOCK_ROWS, width]
    stored = list(blocked.descriptor.storage_shape)  # type: ignore[attr-defined]
    require(stored == wanted, f"the FRACTAL_NZ tensor has the storage shape {stored} and must have {wanted}")
    if blocked.numel() != math.prod(stored):
        raise Unverified("the emulator needs a FRACTAL_NZ tensor whose view covers its whole storage")
    if plain is source:
        return _to_blocks(source, width).view(target.shape)
    return _from_blocks(source.view(-1, blocks, padded_rows, width), rows, columns).view(target.shape)


def _to_blocks(matrices: torch.Tensor, width: int) -> torch.Tensor:
    *batch, rows, columns = matrices.shape
    blocks = _round_up(columns, width) // width
    result = matrices.new_zeros(math.prod(batch), blocks, _round_up(rows, BLOCK_ROWS), width)
    positions = _positions(rows, columns, result)
    result.view(len(result), -1)[:, positions] = matrices.reshape(len(result), rows, columns)
    return result


def _from_blocks(blocked: torch.Tensor, rows: int, columns: int) -> torch.Tensor:
    return blocked.reshape(len(blocked), -1)[:, _positions(rows, columns, blocked)]


def _positions(rows: int, columns: int, blocked: torch.Tensor) -> torch.Tensor:
    """For each element of a matrix, its offset among that matrix's blocks."""
    padded_rows, width = blocked.shape[2:]
    i, j = torch.arange(rows)[:, None], torch.arange(columns)
    return i * width + (j // width * padded_rows * width + j % width)


def _round_up(size: int, multiple: int) -> int:
    return size + -size % multiple

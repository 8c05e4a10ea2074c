"""ATB's Transdata: matrices from ND to the blocked FRACTAL_NZ layout, and back.

As in ATB, an NZ tensor has the shape `[batch, column blocks, padded rows, block width]`.
"""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import torch
from torch.nn import functional

from harness.core.case import Layout, Shape, contiguous_strides
from harness.core.dtypes import FORMATS
from harness.core.errors import Skipped, Unverified
from harness.registry.backend import Slot
from harness.registry.executors import device, golden, torch_executor

if TYPE_CHECKING:
    from harness.backends.aclnn.call import Call
    from harness.backends.aclnn.descriptors import DeviceTensor

NZ_TO_ND = 1
ND_TO_NZ = 2
BLOCK_ROWS = 16


@golden("golden_transdata", dtype_of="x", pure=True)
def transdata_golden(
    x: torch.Tensor, transdataType: int, outCrops: Sequence[int] = (0, 0), rsv: Sequence[int] | None = None
) -> torch.Tensor:
    if transdataType == ND_TO_NZ:
        # Not from the element size: an fp16 or bf16 input may arrive here widened.
        width = 32 if x.dtype == torch.int8 else 16
        batch, rows, columns = x.shape if x.dim() == 3 else (1, *x.shape)
        padded = functional.pad(x, (0, -columns % width, 0, -rows % BLOCK_ROWS))
        return padded.reshape(batch, padded.shape[-2], -1, width).transpose(1, 2).contiguous()
    if transdataType != NZ_TO_ND:
        raise ValueError(f"transdataType is {transdataType} and must be 1 (NZ to ND) or 2 (ND to NZ)")
    rows, columns = outCrops
    return x.transpose(1, 2).flatten(2).narrow(1, 0, rows).narrow(2, 0, columns).contiguous()


@device("aclnn_transdata")
def transdata_device(
    call: Call, x: torch.Tensor, transdataType: int, outCrops: Sequence[int] = (0, 0), rsv: Sequence[int] | None = None
) -> DeviceTensor | None:
    """ATB has no C interface, so only the emulator has the operator itself."""
    if call.runtime.operator("Transdata", call.job.registry) is None:
        return format_cast_device(call, x, transdataType, outCrops, rsv)
    source, target = ("FRACTAL_NZ", "ND") if transdataType == NZ_TO_ND else ("ND", "FRACTAL_NZ")
    y = call.output("y", format=target)
    call.run(
        call.tensor(x, "x", format=source),
        call.value(transdataType, "int32"),
        call.value(outCrops, "ints"),
        call.value(rsv, "ints"),
        y,
        op="Transdata",
    )
    return y


@device("aclnn_transdata_format_cast")
def format_cast_device(
    call: Call, x: torch.Tensor, transdataType: int, outCrops: Sequence[int] = (0, 0), rsv: Sequence[int] | None = None
) -> DeviceTensor:
    """The same bytes through aclnnNpuFormatCast, which reads the crop off the output's shape."""
    if call.job.case.expect:
        raise Skipped("only ATB makes this refusal, and here Transdata goes through aclnnNpuFormatCast")
    slot = call.take_slot("y")
    shape = tuple(x.shape)
    if transdataType == NZ_TO_ND:
        source, target = _blocked(shape), Layout("ND")
    else:
        shape = shape if len(shape) == 3 else (1, *shape)
        # Strides are spelled out because the operator takes contiguous tensors only, under --strided too.
        source, target = Layout("ND", contiguous_strides(shape)), _blocked(slot.shape)
    y = call.allocate("y", Slot(slot.shape, slot.dtype), target)
    call.run(call.place(x.reshape(shape), "x", source), y, op="aclnnNpuFormatCast")
    return y


def _blocked(shape: Shape) -> Layout:
    """aclnn counts the blocks of rows as an axis of their own."""
    batch, blocks, rows, width = shape
    if rows % BLOCK_ROWS:
        raise Skipped(f"aclnnNpuFormatCast takes whole blocks of {BLOCK_ROWS} rows, and the NZ tensor has {rows}")
    storage_shape = (batch, blocks, rows // BLOCK_ROWS, BLOCK_ROWS, width)
    return Layout("FRACTAL_NZ", contiguous_strides(shape), storage_shape=storage_shape)


@torch_executor("torch_transdata", op="Transdata")
def transdata_torch(
    x: torch.Tensor, transdataType: int, outCrops: Sequence[int] = (0, 0), rsv: Sequence[int] | None = None
) -> torch.Tensor:
    """ATB's own operator, through the torch class in its test build."""
    if x.device.type != "npu":
        raise Unverified(f"ATB's Transdata runs on an NPU only, so nothing was compared on {x.device.type}")
    import torch_npu

    home = os.environ.get("ATB_HOME_PATH")
    if not home:
        raise Skipped("ATB_HOME_PATH is not set; source the set_env.sh of ATB's test build")
    library = Path(home, "lib", "libatb_test_framework.so")
    if not library.is_file():
        raise Skipped(f"{library} is missing; it comes with ATB's test build only")
    torch.classes.load_library(str(library))
    parameters = {"transdataType": transdataType, "outCrops": list(outCrops)}
    operation = torch.classes.OperationTorch.OperationTorch("TransdataOperation")
    operation.set_param(json.dumps(parameters if rsv is None else {**parameters, "rsv": list(rsv)}))
    x = x.contiguous()
    if transdataType == NZ_TO_ND:
        x = torch_npu.npu_format_cast(x, FORMATS["FRACTAL_NZ"])
    (y,) = operation.execute([x])
    return y

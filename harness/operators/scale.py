"""aclnnScale: `y = x * scale + bias`, where scale and bias cover a run of x's axes that starts at `axis`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import torch

from harness.registry.executors import device, golden

if TYPE_CHECKING:
    from harness.backends.aclnn.call import Call
    from harness.backends.aclnn.descriptors import DeviceTensor


@golden("function_aclnn_scale", dtype_of="x", pure=True)
def scale_golden(
    x: torch.Tensor,
    scale: torch.Tensor,
    bias: torch.Tensor | None = None,
    axis: int = 1,
    numAxes: int = 1,
    scaleFromBlob: bool = True,
) -> torch.Tensor:
    """numAxes and scaleFromBlob only restrict the shape of scale, which itself tells the axes it covers."""
    if not -x.dim() <= axis < x.dim():
        raise ValueError(f"x has rank {x.dim()}, so it has no axis {axis}")
    wide = torch.promote_types(x.dtype, torch.float32)

    def spread(operand: torch.Tensor) -> torch.Tensor:
        trailing = x.dim() - axis % x.dim() - operand.dim()
        shape = () if operand.numel() == 1 else (*operand.shape, *[1] * trailing)
        return operand.to(wide).reshape(shape).expand_as(x)

    y = x.to(wide) * spread(scale)
    if bias is not None:
        y += spread(bias)
    return y.to(x.dtype)


@device("aclnn_scale")
def scale_device(
    call: Call,
    x: torch.Tensor | None,
    scale: torch.Tensor | None,
    bias: torch.Tensor | None = None,
    axis: int = 1,
    numAxes: int = 1,
    scaleFromBlob: bool = True,
) -> DeviceTensor | None:
    y = call.output("y")
    call.run(
        call.tensor(x, "x"),
        call.tensor(scale, "scale"),
        call.tensor(bias, "bias"),
        call.value(axis, "int64"),
        call.value(numAxes, "int64"),
        call.value(scaleFromBlob, "bool"),
        y,
    )
    return y

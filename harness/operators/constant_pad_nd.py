"""aclnnConstantPadNd: pad or crop a tensor's last axes, filling with one value."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import torch

from harness.core.case import Case, Inputs, TensorSpec
from harness.core.dtypes import DType
from harness.registry.backend import Mode
from harness.registry.executors import FunctionGolden, device
from harness.registry.names import register

if TYPE_CHECKING:
    from harness.backends.aclnn.call import Call
    from harness.backends.aclnn.descriptors import DeviceTensor


def constant_pad_nd_golden(self: torch.Tensor, pad: Sequence[int], value: Any = 0) -> torch.Tensor:
    return torch.constant_pad_nd(self, pad, value)


class DeclaredFill(FunctionGolden):
    """Converts the fill to the dtype that the case declares for self, which may arrive here widened."""

    def __call__(self, case: Case, inputs: Inputs, mode: Mode) -> Any:
        spec = case.spec("self")
        if isinstance(spec, TensorSpec) and inputs.get("value") is not None:
            inputs = {**inputs, "value": _converted(inputs["value"], spec.dtype)}
        return super().__call__(case, inputs, mode)


def _converted(value: Any, dtype: DType) -> Any:
    """As C casts it: the operator does not refuse a value that overflows, although torch would."""
    if dtype.kind == "bool":
        return bool(value)
    if dtype.is_integer:
        return np.array(int(value.real)).astype(dtype.name).item()
    if dtype.kind == "complex":
        return torch.tensor(value, dtype=torch.complex128).to(dtype.to_torch()).item()
    return torch.tensor(value.real, dtype=torch.float64).to(dtype.to_torch()).item()


register("golden", "golden_constant_pad_nd", DeclaredFill(constant_pad_nd_golden, dtype_of="self", pure=True))


@device("aclnn_constant_pad_nd")
def constant_pad_nd_device(
    call: Call, self: torch.Tensor | None, pad: Sequence[int] | None, value: Any = 0
) -> DeviceTensor | None:
    out = call.output("out")
    call.run(call.tensor(self, "self"), call.value(pad, "ints"), call.scalar(value, "value"), out)
    return out

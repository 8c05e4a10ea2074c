"""aclnnMaskedSelect wants room for every element, however few the mask selects."""

from __future__ import annotations

import math
from contextlib import suppress

import numpy as np
import torch

from harness.backends.aclnn.call import Call
from harness.backends.aclnn.descriptors import DeviceTensor
from harness.core.case import Output
from harness.registry.backend import Slot
from harness.registry.executors import device


@device("aclnn_masked_select")
def masked_select(call: Call, self: torch.Tensor | None, mask: torch.Tensor | None) -> DeviceTensor | None:
    declared = call.job.case.output("out") or Output("out")
    if declared.shape is not None or declared.absent or self is None or mask is None:
        out = call.output("out")
    else:
        shape = tuple(self.shape)
        with suppress(ValueError):  # the operator is to refuse that
            shape = np.broadcast_shapes(shape, tuple(mask.shape))
        dtype = declared.dtype or call.take_slot("out").dtype
        out = call.allocate("out", Slot((math.prod(shape),), dtype), declared.layout)
    if out:
        out.dynamic = True
    call.run(call.tensor(self, "self"), call.tensor(mask, "mask"), out)
    return out

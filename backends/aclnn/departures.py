"""Warnings for a call that is not the one that the case declares, because its executor changed it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from harness.backends.aclnn import abi
from harness.backends.aclnn.descriptors import Descriptors, DeviceTensor
from harness.backends.aclnn.invocation import Invocation
from harness.core import dtypes
from harness.core.case import Case, Layout, Output, ScalarSpec, TensorSpec
from harness.core.results import Finding, dtype_changed, no_effect

_PLAIN = Layout()


def departures(case: Case, invocations: Sequence[Invocation], descriptors: Descriptors) -> Iterator[Finding]:
    sent: dict[str, DeviceTensor] = {}
    for invocation in invocations:
        operator = invocation.operator
        parameters = operator.signature.parameters if operator.signature and operator.name == case.op else ()
        for position, argument in enumerate(invocation.arguments):
            # An executor may name a tensor as it likes, and then only its place in the call says which it is.
            place = parameters[position].name if position < len(parameters) else ""
            for index, tensor in enumerate(descriptors.tensors_behind(argument)):
                by_place = f"{place}[{index}]" if abi.type_of(argument) == "tensors" else place
                is_known = case.item_spec(tensor.name) or case.output(tensor.name.partition("[")[0])
                sent.setdefault(tensor.name if is_known else by_place, tensor)
            if (dtype := descriptors.scalar_dtype(argument)) and isinstance(spec := case.spec(place), ScalarSpec):
                yield from [dtype_changed(place, spec.dtype, dtype)] if dtype != spec.dtype else []
    for name, tensor in sent.items():
        yield from _differences(case, name, tensor)


def _differences(case: Case, name: str, tensor: DeviceTensor) -> Iterator[Finding]:
    spec = case.item_spec(name)
    declared = spec if isinstance(spec, TensorSpec) else case.output(name.partition("[")[0])
    if declared is None:
        return
    descriptor, layout = tensor.descriptor, declared.layout
    if declared.dtype and declared.dtype != descriptor.dtype:
        yield dtype_changed(name, declared.dtype, descriptor.dtype)
    if layout == _PLAIN and declared is spec:
        return
    keys = {
        "shape": (None if declared is spec else declared.shape, descriptor.shape),
        "dynamic": ((isinstance(declared, Output) and declared.dynamic) or None, tensor.reported is not None),
        "format": (layout.format and dtypes.FORMATS[layout.format], descriptor.format),
        "strides": (layout.strides, descriptor.strides),
        "offset": (layout.offset or None, descriptor.offset),
        "storage_shape": (layout.storage_shape, descriptor.storage_shape),
    }
    for key, (wanted, actual) in keys.items():
        if wanted is not None and wanted != actual:
            yield no_effect(f"`{key}` of {name}", "the operator got another")

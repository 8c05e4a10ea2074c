"""What TTK tells a golden of a case beside its inputs: from the case's row, or else from the case itself."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import torch

from harness.compat.ttk import literals
from harness.compat.ttk.binding import plain_name
from harness.compat.ttk.tensors import as_tuple, read_tensors
from harness.core.case import Case, Inputs, ListSpec, ScalarSpec, Shape, Spec, TensorSpec, Uniform
from harness.core.dtypes import DType
from harness.registry.plugins import load_registry
from harness.tensors.nested import leaves, map_leaves

# Key of Case.extra: a bound row's cells as one literal, with these added.
ROW = "ttk_row"
PARAMETERS, TENSORS, OUTPUTS, SOC = "parameters", "tensors", "outputs", "soc"

_DEFAULT_SOC = "Ascend910B"


@dataclass(frozen=True)
class Wanted:
    """A tensor, as far as the case describes it."""

    shape: Shape | None = None
    dtype: DType | None = None
    format: str | None = None
    storage_shape: Shape | None = None


class Context:
    def __init__(self, case: Case, inputs: Inputs, raised: bool) -> None:
        self._case, self.inputs = case, inputs
        self._row = literals.parse(dict(case.extra).get(ROW, "{}"))
        self._first = next((leaf for leaf in leaves(inputs) if isinstance(leaf, torch.Tensor)), torch.ones(()))
        floats = [leaf.dtype for leaf in leaves(inputs) if isinstance(leaf, torch.Tensor) and leaf.is_floating_point()]
        self._raised_to = max(floats, key=lambda dtype: dtype.itemsize) if raised and floats else None
        self._is_ordered = True
        self._in_row = dict(zip(self._row[TENSORS], read_tensors(self._row), strict=True)) if self._row else {}
        names: list[list[str]] = (
            [list(self._row[key]) for key in (PARAMETERS, TENSORS, OUTPUTS)] if self._row else self._names()
        )
        self._parameters, self.tensor_names, self._output_names = names
        self.outputs = [self._wanted(name) for name in self._output_names]

    def c_arguments(self, goldens_names: list[str]) -> list[Any]:
        """Outputs start as ones, as in TTK."""

        def ones(wanted: Wanted) -> torch.Tensor:
            return torch.ones(self._shape(wanted), dtype=self._dtype(wanted))

        pure = {name: map_leaves(ones, self._wanted(name)) for name in self._output_names if name not in self.inputs}
        return [pure.get(name, self.inputs.get(name)) for name in self._order(goldens_names)]

    def _order(self, goldens_names: list[str]) -> list[str]:
        """With no signature, a case's own order may be any, so the golden's names decide where they fit."""
        own = {plain_name(name): name for name in self._parameters}
        order = [own.get(plain_name(name.replace("selfT", "self")), "") for name in goldens_names]
        if self._is_ordered or not set(self.inputs) <= set(order):
            return self._parameters
        unplaced = [name for name in self._output_names if name not in order]
        return [name or (unplaced.pop() if unplaced else "") for name in reversed(order)][::-1]

    def aclnn_facts(self) -> dict[str, Any]:
        tensors = [self._wanted(name) for name in self.tensor_names]
        scalars = [argument.spec for argument in self._case.arguments if isinstance(argument.spec, ScalarSpec)]
        return self._common() | {
            "tensor_dtypes": self._dtype_names(tensors),
            "tensor_formats": _formats(tensors),
            "tensor_storage_shapes": tuple(map_leaves(lambda t: t.storage_shape or self._shape(t), tensors)),
            "scalar_dtypes": tuple(_name(scalar.dtype.to_torch()) for scalar in scalars),
            "output_tensor_indexes": tuple(map(self.tensor_names.index, self._output_names)),
            "use_torch": True,
        }

    def kernel_facts(self) -> dict[str, Any]:
        facts = self._common()
        inputs = [self._wanted(name) for name in self.tensor_names if name in self.inputs]
        for side, tensors in (("input", inputs), ("output", self.outputs)):
            shapes, formats = tuple(map_leaves(self._shape, tensors)), _formats(tensors)
            given = as_tuple(self._row.get(f"{side}_ori_formats"))
            facts |= {
                f"{side}_dtypes": self._dtype_names(tensors),
                f"{side}_shapes": shapes,
                f"{side}_formats": formats,
                f"{side}_ori_shapes": self._row.get(f"{side}_ori_shapes") or shapes,
                f"{side}_ori_formats": (given * len(tensors) if len(given) == 1 else given) or formats,
            }
        return facts

    def _common(self) -> dict[str, Any]:
        soc = self._row.get(SOC, _DEFAULT_SOC)
        ranges = tuple(_range(self._case.spec(name)) for name in self.tensor_names if name in self.inputs)
        return {
            "testcase_name": self._case.name,
            "short_soc_version": soc,
            "full_soc_version": soc,
            "input_ranges": ranges,
        }

    def _names(self) -> list[list[str]]:
        """Of all parameters, of the tensors and of the outputs: in the signature's order where that is known."""
        case = self._case
        signature = load_registry(case.plugins).spec(case.op).signature
        declared = [output.name for output in case.outputs]
        if signature and {*self.inputs, *declared} <= set(signature.names):
            tensors = [each for each in signature.parameters if each.type in ("tensor", "tensors")]
            outputs = [each.name for each in tensors if each.is_written or each.name in declared]
            if outputs:
                return [list(signature.names), [each.name for each in tensors], outputs]
        self._is_ordered = False
        outputs = declared or ["out"]
        names = list(dict.fromkeys([*self.inputs, *outputs]))
        return [names, [name for name in names if _may_be_tensor(self.inputs.get(name))], outputs]

    def _wanted(self, name: str) -> Any:
        """A list for a tensor list, and None for an absent tensor."""
        output = self._case.output(name)
        if name in self.inputs or isinstance(self._in_row.get(name), ListSpec):
            return _described(self._case.spec(name) if name in self.inputs else self._in_row[name])
        if output is None:
            return Wanted() if name in self._output_names else None
        return (
            None
            if output.absent
            else Wanted(output.shape, output.dtype, output.layout.format, output.layout.storage_shape)
        )

    def _shape(self, wanted: Wanted) -> Shape:
        return tuple(self._first.shape) if wanted.shape is None else wanted.shape

    def _dtype(self, wanted: Wanted) -> torch.dtype:
        dtype = wanted.dtype.to_torch() if wanted.dtype else self._first.dtype
        return self._raised_to if self._raised_to and dtype.is_floating_point and dtype.itemsize > 1 else dtype

    def _dtype_names(self, tensors: list[Any]) -> tuple[Any, ...]:
        return tuple(map_leaves(lambda wanted: _name(self._dtype(wanted)), tensors))


def _may_be_tensor(value: Any) -> bool:
    return value is None or any(isinstance(leaf, torch.Tensor) for leaf in leaves(value))


def _described(spec: Spec) -> Any:
    if isinstance(spec, ListSpec):
        return list(map(_described, spec.items))
    if isinstance(spec, TensorSpec):
        return Wanted(spec.shape, spec.dtype, spec.layout.format, spec.layout.storage_shape)
    return None


def _formats(tensors: list[Any]) -> tuple[Any, ...]:
    return tuple(each or "ND" for each in map_leaves(lambda wanted: wanted.format or "ND", tensors))


def _name(dtype: torch.dtype) -> str:
    return str(dtype).removeprefix("torch.")


def _range(spec: Spec) -> tuple[Any, Any]:
    is_uniform = isinstance(spec, TensorSpec) and isinstance(spec.data, Uniform)
    return (spec.data.low, spec.data.high) if is_uniform else (None, None)  # type: ignore[union-attr]

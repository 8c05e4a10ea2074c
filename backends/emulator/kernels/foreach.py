"""The Foreach operators: one elementwise function applied to each tensor of a list."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from harness.backends.emulator.kernel import kernel, require, require_dtype, require_same_dtype, widen
from harness.backends.emulator.kernels.binary import add, subtract
from harness.backends.emulator.kernels.elementwise import scalar_operand
from harness.backends.emulator.kernels.promotion import require_fits
from harness.backends.emulator.kernels.ternary import add_product, add_quotient
from harness.backends.emulator.kernels.unary import fraction
from harness.core import dtypes, opspec
from harness.core.signature import Parameter
from harness.core.statuses import PARAM_INVALID

# The V2 operators check their lists in phase one itself; the others leave that to tiling.
TILING_ERROR = 561002

_FLOAT_FUNCTIONS = "Abs Acos Asin Atan Cos Cosh Erf Erfc Log Log10 Log1p Log2 Reciprocal Sigmoid Sin Sinh Sqrt Tan Tanh"
# What a one-element tensor may be beside a list of each dtype. Integer lists take int32.
_SCALAR_DTYPES = {torch.float16: "fp16 fp32", torch.bfloat16: "fp32", torch.float32: "fp32"}


@dataclass(frozen=True)
class _Foreach:
    parameters: tuple[Parameter, ...]
    function: Callable[..., Tensor]
    status: int

    def __call__(self, *arguments: Any, out: list[Tensor]) -> list[Tensor]:
        given = list(zip(self.parameters, arguments, strict=True))
        lists = {parameter.name: value for parameter, value in given if parameter.type == "tensors"}
        _check_inputs(lists, self.status)
        first = next(iter(lists.values()))
        columns = [self._operands(parameter, value, first[0], len(first)) for parameter, value in given]
        _check_members("out", out, len(first), self.status)
        require_same_dtype(**{name: members[0] for name, members in lists.items()}, out=out[0])
        results = [self.function(*operands) for operands in zip(*columns, strict=True)]
        return [_place(result, target, self.status) for result, target in zip(results, out, strict=True)]

    def _operands(self, parameter: Parameter, value: Any, first: Tensor, count: int) -> list[Tensor]:
        """A parameter's operand for each position in the lists."""
        name = parameter.name
        if parameter.type == "tensors":
            return [widen(member) for member in value]
        if parameter.type == "tensor":
            require_dtype(value, name, _tensor_dtypes(name, first))
        numbers = value.flatten().tolist() if parameter.type == "tensor" else value
        numbers = numbers if isinstance(numbers, list) else [numbers]
        wanted = count if name == "scalars" else 1
        require(len(numbers) == wanted, f"{name} has {len(numbers)} elements and must have {wanted}", self.status)
        for number in numbers:
            require_fits(number, name, first.dtype)
        return [scalar_operand(number, first.dtype) for number in numbers] * (count // wanted)


def _tensor_dtypes(name: str, first: Tensor) -> str:
    if name == "roundMode":
        return "int8"
    return dtypes.from_torch(first.dtype).name if name == "scalars" else _SCALAR_DTYPES.get(first.dtype, "int32")


def _check_members(name: str, members: list[Tensor], count: int, status: int) -> None:
    require(len(members) == count, f"{name} holds {len(members)} tensors and must hold {count}", status)
    require(len({member.dtype for member in members}) == 1, f"the tensors of {name} differ in dtype", status)


def _check_inputs(lists: dict[str, list[Tensor]], status: int) -> None:
    first_name, first = next(iter(lists.items()))
    require(first, f"{first_name} is empty")
    for name, members in lists.items():
        _check_members(name, members, len(first), status)
        for index, (member, model) in enumerate(zip(members, first, strict=True)):
            require(member.shape == model.shape, f"{name}[{index}] and {first_name}[{index}] differ in shape", status)


def _place(result: Tensor, target: Tensor, status: int) -> Tensor:
    """An output may have any shape with room for the result; what is left over stays as it was."""
    count = result.numel()
    require(count <= target.numel(), f"an output has room for {target.numel()} elements and needs {count}", status)
    if count == target.numel():
        return result.reshape(target.shape)
    return torch.cat([result.flatten().to(target.dtype), target.flatten()[count:]]).reshape(target.shape)


def _foreach(name: str, function: Callable[..., Tensor]) -> None:
    op = f"aclnnForeach{name}"
    signature = opspec.built_in_signature(op)
    compute = _Foreach(signature.inputs, function, PARAM_INVALID if name.endswith("V2") else TILING_ERROR)
    kernel(op)(compute if signature.outputs else lambda *arguments: compute(*arguments, out=arguments[0]))


def _round(x: Tensor, mode: Tensor) -> Tensor:
    if mode == 7:  # not on the page, but in the operator's source
        return fraction(x)
    if not x.is_floating_point():
        return x
    whole = x.trunc()
    rest = (x - whole).abs()
    modes: dict[int, Callable[[], Tensor]] = {
        1: x.round,
        2: x.floor,
        3: x.ceil,
        4: lambda: whole + x.sign() * (rest >= 0.5),  # halves away from zero
        5: x.trunc,
        6: lambda: whole + x.sign() * ((rest > 0) & (whole % 2 == 0)),  # to the odd neighbour
    }
    return modes.get(int(mode), x.clone)()


def _norm(x: Tensor, order: Tensor) -> Tensor:
    return torch.linalg.vector_norm(x.flatten(), order.item()) if x.numel() else torch.zeros(())


_SCALAR_FORMS = ("Scalar", "ScalarV2", "ScalarList")
for _name in (*_FLOAT_FUNCTIONS.split(), "Exp", "Expm1", "Neg", "Sign"):
    _foreach(_name, getattr(torch, _name.lower()))
for _name, _function, _forms in (
    ("Norm", _norm, ("",)),
    ("RoundOffNumber", _round, ("", "V2")),
    ("Add", add, ("List", "ListV2", "ListInplace")),
    ("Add", torch.add, _SCALAR_FORMS),
    ("Sub", subtract, ("List", "ListV2", "ListInplace")),
    ("Sub", torch.sub, (*_SCALAR_FORMS, "ScalarInplace")),
    ("Mul", torch.mul, (*_SCALAR_FORMS, "List", "ListInplace", "ScalarInplace")),
    ("Div", torch.div, (*_SCALAR_FORMS, "List", "ListInplace")),
    ("Maximum", torch.maximum, (*_SCALAR_FORMS, "List")),
    ("Minimum", torch.minimum, (*_SCALAR_FORMS, "List")),
    ("Pow", torch.pow, (*_SCALAR_FORMS, "List", "ScalarAndTensor")),
    ("Lerp", torch.lerp, ("List", "Scalar")),
    ("Addcmul", add_product, (*_SCALAR_FORMS, "List")),
    ("Addcdiv", add_quotient, (*_SCALAR_FORMS, "List")),
    ("Zero", torch.zeros_like, ("Inplace",)),
    ("ACos", torch.acos, ("Inplace",)),
    ("Log", torch.log, ("Inplace",)),
):
    for _form in _forms:
        _foreach(_name + _form, _function)


@kernel("aclnnForeachCopy")
def copy(x: list[Tensor], *, out: list[Tensor]) -> list[Tensor]:
    _check_inputs({"x": x}, TILING_ERROR)
    _check_members("out", out, len(x), TILING_ERROR)
    source = dtypes.from_torch(x[0].dtype).name
    require_dtype(out[0], "out", {"fp32": "floats", "fp16": "fp16 fp32"}.get(source, source))
    return [_place(member, target, TILING_ERROR) for member, target in zip(x, out, strict=True)]

"""The Foreach operators: one elementwise function applied to each tensor of a list."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from harness.backends.aclnn.abi import PARAM_INVALID
from harness.backends.emulator.kernel import kernel, require, require_dtype, require_same_dtype, widen
from harness.backends.emulator.kernels.binary import add, subtract
from harness.backends.emulator.kernels.elementwise import scalar_operand
from harness.backends.emulator.kernels.promotion import REAL_OR_BOOL, require_fits
from harness.backends.emulator.kernels.ternary import add_product, add_quotient
from harness.backends.emulator.kernels.unary import fraction
from harness.core import dtypes
from harness.core.signature import Parameter, Signature

# The V2 operators check their lists in phase one itself; the others leave that to tiling.
TILING_ERROR = 561002

_INT32 = "floats int32"
_SMALL_INTS = "floats int8 int16 int32 uint8"
_ONE = "tensors x"
_TWO = "tensors x1, tensors x2"
_THREE = "tensors x1, tensors x2, tensors x3"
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


def _foreach(name: str, inputs: str, function: Callable[..., Tensor], allowed: str = "floats") -> None:
    status = PARAM_INVALID if name.endswith("V2") else TILING_ERROR
    compute = _Foreach(Signature.parse(inputs).parameters, function, status)
    kernel(f"aclnnForeach{name}", f"{inputs}, out tensors out", dtypes=allowed)(compute)


def _in_place(name: str, inputs: str, function: Callable[..., Tensor], allowed: str = "floats") -> None:
    compute = _Foreach(Signature.parse(inputs).parameters, function, TILING_ERROR)
    register = kernel(f"aclnnForeach{name}Inplace", f"inout {inputs}", dtypes=allowed)
    register(lambda *arguments: compute(*arguments, out=arguments[0]))


def _with_scalar(name: str, lists: str, function: Callable[..., Tensor], allowed: str = "floats") -> None:
    """The scalar is a one-element tensor in the first version, and an aclScalar in the second."""
    _foreach(f"{name}Scalar", f"{lists}, tensor scalar", function, allowed)
    _foreach(f"{name}ScalarV2", f"{lists}, scalar scalar", function, allowed)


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


for _name in _FLOAT_FUNCTIONS.split():
    _foreach(_name, _ONE, getattr(torch, _name.lower()))
_foreach("Exp", _ONE, torch.exp, "floats int8 int16 uint8")
_foreach("Expm1", _ONE, torch.expm1, "floats int8 int16 uint8")
_foreach("Neg", _ONE, torch.neg, _SMALL_INTS)
_foreach("Sign", _ONE, torch.sign, "floats int8 int32 int64")
_foreach("Norm", f"{_ONE}, scalar scalar", _norm)
_foreach("RoundOffNumber", f"{_ONE}, tensor roundMode", _round, "floats int16")
_foreach("RoundOffNumberV2", f"{_ONE}, scalar roundMode", _round, "floats int16")

for _name, _function in (("Add", add), ("Sub", subtract)):
    _foreach(f"{_name}List", f"{_TWO}, tensor alpha", _function, _SMALL_INTS)
    _foreach(f"{_name}ListV2", f"{_TWO}, scalar alpha", _function, _SMALL_INTS)
    _in_place(f"{_name}List", f"{_TWO}, tensor alpha", _function, _INT32)
_foreach("MulList", _TWO, torch.mul, _SMALL_INTS)
_foreach("DivList", _TWO, torch.div)
_foreach("MaximumList", _TWO, torch.maximum, _INT32)
_foreach("MinimumList", _TWO, torch.minimum, _INT32)
_foreach("PowList", _TWO, torch.pow, _INT32)
_foreach("LerpList", f"{_TWO}, tensors weight", torch.lerp)
_foreach("LerpScalar", f"{_TWO}, scalar weight", torch.lerp)

for _name in ("Add", "Sub", "Mul", "Maximum", "Minimum", "Pow"):
    _foreach(f"{_name}ScalarList", f"{_ONE}, scalars scalars", getattr(torch, _name.lower()), _INT32)
for _name in ("Sub", "Mul", "Maximum", "Minimum"):
    _with_scalar(_name, _ONE, getattr(torch, _name.lower()), _INT32)
_with_scalar("Add", _ONE, torch.add, _SMALL_INTS)
_with_scalar("Div", _ONE, torch.div)
_foreach("DivScalarList", f"{_ONE}, scalars scalars", torch.div)
_foreach("PowScalar", f"{_ONE}, tensor scalar", torch.pow, _INT32)
_foreach("PowScalarV2", f"{_ONE}, scalar scalar", torch.pow)
_foreach("PowScalarAndTensor", f"scalar scalar, {_ONE}", torch.pow, _INT32)

for _name, _ternary, _allowed in (("Addcmul", add_product, _INT32), ("Addcdiv", add_quotient, "floats")):
    _with_scalar(_name, _THREE, _ternary, _allowed)
    _foreach(f"{_name}List", f"{_THREE}, tensor scalars", _ternary, _allowed)
    _foreach(f"{_name}ScalarList", f"{_THREE}, tensor scalars", _ternary, _allowed)

_in_place("Zero", _ONE, torch.zeros_like, "floats int16 int32")
_in_place("ACos", _ONE, torch.acos)
_in_place("Log", _ONE, torch.log)
_in_place("MulList", _TWO, torch.mul, _INT32)
_in_place("DivList", _TWO, torch.div)
_in_place("MulScalar", f"{_ONE}, tensor scalar", torch.mul, _INT32)
_in_place("SubScalar", f"{_ONE}, tensor scalar", torch.sub, _INT32)


@kernel("aclnnForeachCopy", f"{_ONE}, out tensors out", dtypes=f"{REAL_OR_BOOL} uint16 uint32")
def copy(x: list[Tensor], *, out: list[Tensor]) -> list[Tensor]:
    _check_inputs({"x": x}, TILING_ERROR)
    _check_members("out", out, len(x), TILING_ERROR)
    source = dtypes.from_torch(x[0].dtype).name
    require_dtype(out[0], "out", {"fp32": "floats", "fp16": "fp16 fp32"}.get(source, source))
    return [_place(member, target, TILING_ERROR) for member, target in zip(x, out, strict=True)]

"""What a parameter's name and type suggest. The golden and the tiling function have the last word."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from harness.authoring.draft import Fields, Text
from harness.authoring.subject import Subject, plain
from harness.core.dtypes import DType
from harness.core.signature import INTEGER_TYPES, Parameter, is_axis

# The names of the axes at each rank, and sizes that no two share.
AXES = {2: "RN", 1: "N", 3: "BRN", 4: "BCRN", 5: "BCDRN"}
SIZES = ({"B": 2, "C": 3, "D": 4, "R": 5, "N": 37}, {"B": 2, "C": 16, "D": 4, "R": 32, "N": 64})
RANGES: tuple[list[float] | None, ...] = (None, [0.1, 5], [-0.9, 0.9], [0.1, 0.9], [1, 5])

_ONE_NUMBER = re.compile(
    r"lr|learningrate|alpha|beta\d(power)?|epsilon|eps|rho|momentum|l[12]|lrpower|weightdecay|value|fillvalue|step"
    r"|(clipvalue)?(min|max)|start|stop|end|limit|delta|num|threshold|depth|(on|off)value|maxgradnorm"
)
_PER_COLUMN = re.compile(r"gamma|beta|bias|weight|(smooth|quant)?scales?\d?|offsets?\d?|zeropoints?\d?")
_PER_ROW = re.compile(r"mean|rstd|invstd|variance|labels?|targets?")
_INDEX = re.compile(r".*(index|indices|idx|ids|labels?|targets?|argmax)")
_POSITIVE = re.compile(r"rstd|invstd|var(iance)?|v|ms|accum.*|std|.*scales?\d?")


def ranks(subject: Subject) -> list[int]:
    """A format says the rank, and so may the name."""
    stated = {len(name) for column in subject.columns[:1] for name in column.formats.values()}
    stated |= {int(found[0]) + 2 for found in re.findall(r"[123][dD]", subject.name)}
    stated |= {4} if re.search("Pool|Conv|Im2|Col2|Batch|Group|Upsample|Resize", subject.name) else set()
    return sorted(AXES, key=lambda rank: rank not in stated)


def main_tensor(subject: Subject) -> Parameter | None:
    """The input whose shape the others' are guessed from."""
    likely = [each for each in subject.tensors if not _ONE_NUMBER.fullmatch(plain(each.name))]
    return next(iter(likely or subject.tensors), None)


def shapes(subject: Subject, tensor: Parameter, axes: Sequence[str], dtype: DType) -> list[Fields]:
    main = main_tensor(subject)
    assert main is not None
    name = plain(tensor.name)
    count = {"count": 3} if tensor.type == "tensors" else {}
    if tensor is main:
        whole: list[Fields] = [{"shape": list(axes)} | count, {"shape": [1]} | count]
        return whole[::-1] if _ONE_NUMBER.fullmatch(name) else whole[:1]
    same: Fields = {"like": main.name} if tensor.type == main.type else {"shape": list(axes)} | count
    one, column, row = ({"shape": shape} | count for shape in ([1], [axes[-1]], list(axes[:-1] or axes)))
    others = [[*axes[:-1], 1], [axes[min(1, len(axes) - 1)]], [axes[-1], 16], [16, axes[-1]], [axes[0]], [16]]
    if dtype.is_integer and is_axis(name):
        return [{"values": [len(axes) - 1]}, {"values": [0]}]
    if dtype.is_integer and _INDEX.fullmatch(name):
        in_range = [(row, axes[-1]), (same, axes[-1]), (row, axes[0]), (same, axes[0]), (column, axes[0])]
        in_range = in_range if _PER_ROW.fullmatch(name) else [({"shape": [axes[0]]}, axes[0]), *in_range[1:]]
        return [shape | {"range": [0, f"{axis}-1"]} for shape, axis in in_range]
    first = one if _ONE_NUMBER.fullmatch(name) else same
    if re.search("Norm|Bias|Quant|Prelu|Bn", subject.name):
        first = column if _PER_COLUMN.fullmatch(name) else row if _PER_ROW.fullmatch(name) else first
    found = [first, same, column, one, row, *({"shape": shape} | count for shape in others)]
    data = (
        {"range": [0.1, 2]}
        if _POSITIVE.fullmatch(name) or (first is one and name not in ("value", "min", "clipvaluemin"))
        else {}
    )
    data = {"range": [-2, -0.1]} if name.endswith("min") else data if dtype.kind == "float" else {}
    return [each | data for index, each in enumerate(found) if each not in found[:index]]


def first_values(subject: Subject, parameter: Parameter, axes: Sequence[str]) -> list[Any]:
    """Its default, and then what may do."""
    name, kind = plain(parameter.name), parameter.type
    values: list[Any]
    if kind == "string":
        values = [*subject.words, *(("mean",) if name == "reduction" else ("none", ""))]
    elif kind == "dtype":
        values = [{"value": "fp32", "type": "dtype"}]
    elif kind in ("bool", "bools"):
        values = [False, True] if kind == "bool" else [[True] * count for count in (3, 2, 1)]
    elif kind in INTEGER_TYPES:
        values = (
            [len(axes) - 1, 0] if is_axis(name) else [0, 1] if "type" in name or "mode" in name else [1, 2, 0, axes[-1]]
        )
    elif kind == "ints" and is_axis(name):
        values = [[len(axes) - 1], [0], list(reversed(range(len(axes))))]
    elif kind == "ints" and re.search("shape|size$", name) and not re.search("k(ernel)?size", name):
        values = [[axes[-1]], list(axes), [3, 3], [3]]
    elif kind == "ints":
        number = 2 if re.search("k(ernel)?size|multiple|repeat", name) else 0 if "pad" in name else 1
        usual = max(len(axes) - 2, 1) if re.search("k(ernel)?size|stride|pad|dilation", name) else len(axes)
        values = [[number] * count for count in dict.fromkeys((usual, len(axes), 1, 2, 4, 2 * len(axes)))]
    elif kind in ("floats", "scalars"):
        values = [[0.5, 1.5, 2.0], [0.5]]
    else:
        values = (
            [1e-5]
            if name.startswith("eps")
            else [-2 if kind == "scalar" else -1.5, 0.5]
            if "min" in name
            else [2, 0.5]
            if kind == "scalar"
            else [0.5, 2.0]
        )
    default = subject.defaults.get(parameter.name)
    return [
        _as_field(value)
        for value in ([] if default is None else [default]) + [each for each in values if each != default]
    ]


def other_values(subject: Subject, parameter: Parameter, value: Any, axes: Sequence[str]) -> list[Any]:
    """The neighbours of the value that the suite gives it."""
    rank, values = len(axes), list[Any]()
    if isinstance(value, bool):
        values = [not value]
    elif isinstance(value, Text):
        values = [*subject.words[:12], *(("none", "mean", "sum") if plain(parameter.name) == "reduction" else ())]
    elif is_axis(plain(parameter.name)) and parameter.type in ("ints", *INTEGER_TYPES):
        values = [*range(rank), -1, -rank]
        values = [*([axis] for axis in values), list(range(rank))] if parameter.type == "ints" else values
    elif isinstance(value, int) and parameter.type != "scalar":
        values = [value - 1, value + 1, value + 2]
    elif isinstance(value, int | float):
        is_tiny = 0 < abs(value) < 1e-3  # a step that small would not show
        values = (
            [0.5] if is_tiny else [0, 1, -1.5, value / 2, 2 * value + 0.5, *([3] if parameter.type == "scalar" else [])]
        )
        values = values if parameter.type == "scalar" else [float(each) for each in values]
    elif isinstance(value, list) and value and all(type(each) in (int, float) for each in value):
        values = [[each + 1 for each in value], [*value[:-1], value[-1] + 1]]
    elif isinstance(value, list) and value and parameter.type == "bools":
        values = [[not value[0], *value[1:]]]
    elif parameter.type == "dtype":
        values = [{"value": "fp16", "type": "dtype"}]
    return [_as_field(each) for index, each in enumerate(values) if each != value and each not in values[:index]]


def _as_field(value: Any) -> Any:
    return Text(value) if isinstance(value, str) and value not in SIZES[0] else value

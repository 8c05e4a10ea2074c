"""What a parameter's name and type suggest. The golden and the tiling function have the last word."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from random import Random
from typing import Any

from harness.authoring.draft import Fields, Text
from harness.authoring.subject import ONE_NUMBER, Subject
from harness.core.dtypes import DType
from harness.core.signature import INTEGER_TYPES, Parameter, is_axis, plain

# The names of the axes at each rank, and sizes that no two share.
AXES = {2: "RN", 1: "N", 3: "BRN", 4: "BCRN", 5: "BCDRN"}
SIZES = ({"B": 2, "C": 3, "D": 4, "R": 5, "N": 37}, {"B": 2, "C": 16, "D": 4, "R": 32, "N": 64})
RANGES: tuple[list[float] | None, ...] = (None, [0.1, 5], [-0.9, 0.9], [0.1, 0.9], [1, 5])

_PER_COLUMN = re.compile(r"gamma|beta|bias|weight|(smooth|quant)?scales?\d?|offsets?\d?|zeropoints?\d?")
_PER_ROW = re.compile(r"mean|rstd|invstd|variance|labels?|targets?")
_SIDE = re.compile(r"gamma|beta$|bias|weight$|scale|offset|zeropoint|mean|std$|var(iance)?$")
_INDEX = re.compile(r".*(index|indices|idx|ids|labels?|targets?|argmax)")
_ARRAY = re.compile(
    r"perm(utation)?|multiples|repeats|pad(ding)?s|(out(put)?|input)?(shape|sizes?)|begins?|ends?|strides?|shifts"
)
_WINDOW = re.compile("k(ernel)?size|stride|pad|dilation")
_CHOICE = re.compile("mode|type|reduction|format|approximate")
_SMALL_NUMBERS = (0, 1, 1, 2, 2, 3, 3, 4, 5, 8, 16, 33, 100)
_BELOW_ONE = re.compile(r"beta\d(power)?|rho|momentum")
_POSITIVE = re.compile(r".*std|(running|batch|save)?var(iance)?|v|ms|accum.*|.*scales?\d?")


def ranks(subject: Subject) -> list[int]:
    """A format says the rank, and so may the name."""
    stated = {len(name) for column in subject.columns[:1] for name in column.formats.values()}
    stated |= {int(found[0]) + 2 for found in re.findall(r"[123][dD]", subject.name)}
    stated |= {4} if re.search("Pool|Conv|Im2|Col2|Batch|Group|Upsample|Resize", subject.name) else set()
    return sorted(AXES, key=lambda rank: rank not in stated)


def side_shapes(subject: Subject, axes: Sequence[str]) -> list[list[Any] | None]:
    """For all of its weights and statistics at once, since they tend to be alike. None leaves each to its name."""
    if sum(map(is_side, subject.tensors[1:])) < 2:
        return [None]
    channel = [axes[min(1, len(axes) - 1)]]
    found: list[list[Any] | None] = [None, channel, [axes[-1]], [1], list(axes)]
    return [channel, None, *found[2:]] if re.search("BatchNorm|Bn|BN|InstanceNorm", subject.name) else found


def is_side(tensor: Parameter) -> bool:
    return tensor.type == "tensor" and bool(_SIDE.search(plain(tensor.name)))


def shapes(subject: Subject, tensor: Parameter, axes: Sequence[str], dtype: DType) -> list[Fields]:
    main = subject.main_tensor
    assert main is not None
    name = plain(tensor.name)
    count = {"count": 3} if tensor.type == "tensors" else {}
    if tensor is main:
        whole: list[Fields] = [{"shape": list(axes)} | count, {"shape": [1]} | count]
        return whole[::-1] if ONE_NUMBER.fullmatch(name) else whole[:1]
    same: Fields = {"like": main.name} if tensor.type == main.type else {"shape": list(axes)} | count
    one, column, row = ({"shape": shape} | count for shape in ([1], [axes[-1]], list(axes[:-1] or axes)))
    others = [[*axes[:-1], 1], [axes[min(1, len(axes) - 1)]], [axes[-1], 16], [16, axes[-1]], [axes[0]], [16]]
    if dtype.is_integer and is_axis(name):
        return [{"values": [len(axes) - 1]}, {"values": [0]}]
    if dtype.is_integer and dtype.bits >= 32 and _ARRAY.fullmatch(name) and not count:
        return [{"values": values} for values in _arrays(name, axes)] + [same]
    if dtype.is_integer and _INDEX.fullmatch(name):
        in_range = [(row, axes[-1]), (same, axes[-1]), (row, axes[0]), (same, axes[0]), (column, axes[0])]
        in_range = in_range if _PER_ROW.fullmatch(name) else [({"shape": [axes[0]]}, axes[0]), *in_range[1:]]
        return [shape | {"range": [0, f"{axis}-1"]} for shape, axis in in_range]
    first = one if ONE_NUMBER.fullmatch(name) else same
    if re.search("Norm|Bias|Quant|Prelu|Bn", subject.name):
        first = column if _PER_COLUMN.fullmatch(name) else row if _PER_ROW.fullmatch(name) else first
    found = [first, same, column, one, row, *({"shape": shape} | count for shape in others)]
    data = (
        {"range": [0.1, 2]}
        if _POSITIVE.fullmatch(name) or (first is one and name not in ("value", "min", "clipvaluemin"))
        else {}
    )
    data = {"range": [0.1, 0.9]} if _BELOW_ONE.fullmatch(name) else data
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
    elif kind == "ints":
        values = _arrays(name, axes)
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


def _arrays(name: str, axes: Sequence[str]) -> list[list[Any]]:
    """For an array of whole numbers, be it a parameter or a tensor."""
    rank = len(axes)
    if is_axis(name) or name.startswith("perm"):
        found: list[list[Any]] = [[rank - 1], [0], list(reversed(range(rank)))]
        return found[::-1] if name.startswith("perm") else found
    if re.fullmatch("ends?|stops?", name) or (re.search("shape|sizes?$", name) and not _WINDOW.search(name)):
        return [list(axes), [axes[-1]], [3, 3], [3], [3] * rank]
    is_start = re.search("pad|begin|start|offset", name)
    number = 2 if re.search("k(ernel)?size|multiple|repeat", name) else 0 if is_start else 1
    usual = max(rank - 2, 1) if _WINDOW.search(name) else rank
    return [[number] * count for count in dict.fromkeys((usual, rank, 1, 2, 4, 2 * rank))]


def has_tied_data(fields: Fields) -> bool:
    """Whether a tensor's values are listed or follow from the dims, as indices do."""
    return "values" in fields or isinstance(fields.get("range", [0])[-1], str)


def any_value(subject: Subject, parameter: Parameter, value: Any, axes: Sequence[str], random: Random) -> Any:
    """Further afield than a neighbour."""
    name = plain(parameter.name)
    if isinstance(value, list) and parameter.type in ("ints", "tensor"):
        return _any_array(name, value if random.random() < 0.8 else random.choice(_arrays(name, axes)), axes, random)
    if parameter.type in INTEGER_TYPES and not is_axis(name):
        return random.randrange(4) if _CHOICE.search(name) else random.choice(_SMALL_NUMBERS)
    return random.choice([value, *other_values(subject, parameter, value, axes)])


def _any_array(name: str, value: list[Any], axes: Sequence[str], random: Random) -> list[Any]:
    rank = len(axes)
    if name.startswith("perm"):
        return random.sample(range(rank), rank)
    if is_axis(name):
        return sorted(random.sample(range(rank), random.choice((1, random.randint(1, rank)))))
    return [random.choice(_SMALL_NUMBERS) if random.random() < 0.6 else each for each in value]


def any_size(random: Random) -> int:
    """Small, on a log scale, or at or just past a multiple of a block."""
    scaled = int(2 ** random.uniform(0, random.choice((7, 12, 18))))
    block = random.choice((8, 32, 256))
    aligned = math.ceil(scaled / block) * block
    return random.choice((1, random.randint(2, 12), scaled, scaled, aligned, aligned + random.randrange(2)))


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
    elif plain(parameter.name) in ("p", "ord") and parameter.type not in INTEGER_TYPES:  # each order has its formula
        values = [0.0, 0.5, 1.0, 2.0, 3.0, math.inf]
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

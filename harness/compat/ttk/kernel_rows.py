"""A row of TTK's kernel mode, which gives the inputs and attributes of an operator's definition, as an aclnn row."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

from harness.compat.ttk.binding import attributes_of, plain_name
from harness.compat.ttk.table import ATTRIBUTES, Cells
from harness.compat.ttk.tensors import as_tuple, is_flat, read_tensors, spread
from harness.core.case import ListSpec
from harness.core.signature import Parameter, Signature

INPUT_COUNT = "input_count"  # among the cells


def as_aclnn_cells(cells: Cells) -> Cells:
    shapes = {side: _shapes(cells, side) for side in ("input", "output")}
    if is_flat(ranges := cells.get("input_data_ranges")) and ranges and ranges[0] is not None:
        cells = cells | {"input_data_ranges": (ranges,)}
    if not shapes["output"]:
        raise ValueError("output_shapes: is blank")

    def joined(column: str) -> tuple[Any, ...]:
        parts = (_entries(cells, f"{side}_{column}", len(own)) for side, own in shapes.items())
        return tuple(entry for part in parts for entry in part)

    count = len(shapes["input"])
    kept = {name: value for name, value in cells.items() if name != "output_inplace_indexes"}
    return kept | {
        INPUT_COUNT: count,
        "tensor_view_shapes": shapes["input"] + shapes["output"],
        "tensor_dtypes": joined("dtypes"),
        "tensor_formats": joined("formats"),
        "input_data_ranges": _entries(cells, "input_data_ranges", count) + (None,) * len(shapes["output"]),
    }


def _shapes(cells: Cells, side: str) -> tuple[Any, ...]:
    """`((2, 3))` and `((2, 3), (4))` lack a comma, which the number of dtypes shows."""
    shapes = as_tuple(cells.get(f"{side}_shapes"))
    if shapes and all(type(size) is int for size in shapes) and len(as_tuple(cells.get(f"{side}_dtypes"))) == 1:
        return (shapes,)
    return tuple((shape,) if type(shape) is int else shape for shape in shapes)


def _entries(cells: Cells, column: str, count: int) -> tuple[Any, ...]:
    """Such rows often describe optional inputs that they then leave out."""
    return spread(as_tuple(cells.get(column))[:count], count, column, padded=True)


def own_signature(cells: Cells, golden: Callable[..., Any] | None) -> Signature:
    """The tensors take the names of the golden's parameters, which follow the operator's definition."""
    parameters = inspect.signature(golden).parameters.values() if golden else ()
    names = [each.name for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD]
    count = cells[INPUT_COUNT]
    kinds = ["tensors" if isinstance(spec, ListSpec) else "tensor" for spec in read_tensors(cells)]
    inputs = [Parameter(names[at] if at < len(names) else f"input{at}", kind) for at, kind in enumerate(kinds[:count])]
    taken = {plain_name(each.name) for each in inputs}
    attributes = [Parameter(name, "string") for name in attributes_of(cells) if plain_name(name) not in taken]
    return Signature(
        (*inputs, *attributes, *(Parameter(f"output{at}", kind, "out") for at, kind in enumerate(kinds[count:])))
    )


def fitted(cells: Cells, own: Signature, device: Signature, golden: Callable[..., Any] | None) -> Cells | None:
    """The row for this aclnn function, unless that takes other arguments than the kernel does."""
    count, specs = cells[INPUT_COUNT], read_tensors(cells)
    tensors = [each for each in device.parameters if each.type in ("tensor", "tensors")]
    inputs = [each for each in tensors if not each.is_pure_output]
    outputs = [each for each in tensors if each.is_written]
    if (
        len(outputs) != len(specs) - count
        or any(specs[len(inputs) : count])
        or not all(each.optional for each in inputs[count:])
    ):
        return None
    places = {each.name: count + at for at, each in enumerate(outputs)} | {
        each.name: at for at, each in enumerate(inputs[:count])
    }
    if any(
        specs[at] and isinstance(specs[at], ListSpec) != (each.type == "tensors")
        for each in tensors
        if (at := places.get(each.name)) is not None
    ):
        return None
    renamed = {plain_name(mine.name): theirs.name for mine, theirs in zip(own.parameters[:count], inputs, strict=False)}
    others = {plain_name(each.name): each for each in device.parameters if each not in tensors}
    given = {plain_name(name): value for name, value in attributes_of(cells).items()}
    given = {name: value for name, value in _defaults(golden).items() if name in others} | given
    if given.keys() - others.keys() - renamed.keys() or any(
        name not in given and not each.optional for name, each in others.items()
    ):
        return None
    columns = ("tensor_view_shapes", "tensor_dtypes", "tensor_formats", "input_data_ranges")
    return (
        {name: value for name, value in cells.items() if name not in ATTRIBUTES}
        | {
            column: tuple(cells[column][places[each.name]] if each.name in places else None for each in tensors)
            for column in columns
        }
        | {"attributes": {renamed.get(name) or others[name].name: value for name, value in given.items()}}
    )


def _defaults(golden: Callable[..., Any] | None) -> dict[str, Any]:
    parameters = inspect.signature(golden).parameters.values() if golden else ()
    values = {plain_name(each.name): each.default for each in parameters}
    return {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in values.items()
        if isinstance(value, int | float | str | list | tuple)
    }

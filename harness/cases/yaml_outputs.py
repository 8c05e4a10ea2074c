"""The entries of `outputs`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, Literal

from harness.cases import yaml_values as read
from harness.cases.relations import Unmet, require_inside
from harness.cases.yaml_arguments import LAYOUT_FIELDS, agreed_shape, read_fields, read_layout
from harness.cases.yaml_data import data_file, stored_shape
from harness.cases.yaml_layers import Fields
from harness.cases.yaml_settings import STANDARD_KEYS, distinct_names, read_standard
from harness.core.case import ListSpec, Output, Shape, Spec, TensorSpec
from harness.core.errors import suggest
from harness.core.yaml_nodes import Invalid, Node, Problems, Reported

_JUDGING_KEYS = ("file", "key", "ignore", "defined", *STANDARD_KEYS)
OUTPUT_KEYS = ("dtype", "shape", "like", *LAYOUT_FIELDS, "dynamic", "same_as", *_JUDGING_KEYS)


def read_outputs(node: Node, problems: Problems) -> tuple[Output, ...]:
    if not node.is_mapping:
        return tuple(map(Output, distinct_names(node)))
    readers: dict[str, Callable[[Node], Any]] = {name: partial(_output, name, problems) for name in node.value}
    return tuple(read_fields(node.value, readers, problems).values())


def with_inputs(outputs: tuple[Output, ...], node: Node, specs: Mapping[str, Spec]) -> tuple[Output, ...]:
    """The outputs, with what they take from the case's inputs."""
    if not node.is_mapping:
        return outputs
    shared = [output.same_as for output in outputs if output.same_as]
    if len(set(shared)) < len(shared):
        raise Invalid(node, "two outputs cannot be the memory of one input", "keep 'same_as' on one")
    return tuple(_with_inputs(output, node.value[output.name], specs) for output in outputs)


def input_named(node: Node, specs: Mapping[str, Spec]) -> TensorSpec | ListSpec:
    name = read.text(node)
    if name not in specs:
        raise Invalid(node, f"the case has no input '{name}'", suggest(name, specs))
    spec = specs[name]
    if isinstance(spec, TensorSpec):
        return spec
    if isinstance(spec, ListSpec) and all(isinstance(item, TensorSpec | None) for item in spec.items):
        return spec
    raise Invalid(node, f"'{name}' is {'absent' if spec is None else 'not a tensor'}, so it has no shape to give")


def _with_inputs(output: Output, node: Node, specs: Mapping[str, Spec]) -> Output:
    if output.name in specs:
        if node.is_null:
            raise Invalid(node, f"'{output.name}' is an input, so it cannot be an absent output", "write {}")
        _only(node.value, _JUDGING_KEYS, "on an output written in place", "put it on the input")
    if output.absent:
        return output
    fields = node.value
    if output.same_as:
        _only(fields, ("same_as", *_JUDGING_KEYS), "beside 'same_as'", "put it on the input")
        input_named(fields["same_as"], specs)
    if output.like:
        model = input_named(fields["like"], specs)
        if not isinstance(model, TensorSpec):
            raise Invalid(fields["like"], f"'{output.like}' is a list", "leave the shapes of a list to the golden")
        shape, like = (model.shape, output.like) if output.shape is None else (output.shape, None)
        output = replace(output, dtype=output.dtype or model.dtype, shape=shape, like=like)
    try:
        require_inside(output)
    except Unmet as error:
        raise Invalid(fields["defined"], str(error)) from None
    return output


def _only(fields: Fields, known: tuple[str, ...], where: str, suggestion: str) -> None:
    for key, node in fields.items():
        if key not in known:
            raise Invalid(node, f"'{key}' has no effect {where}", suggestion)


def _output(name: str, problems: Problems, node: Node) -> Output:
    if node.is_null and node.value:
        return Output(name, absent=True)
    fields = read.mapping(node, "{dtype: fp32}, or {} to leave all to the golden, or null to pass NULL")
    keys_are_known = problems.check_keys(fields, OUTPUT_KEYS)
    readers: dict[str, Callable[[Node], Any]] = {"dtype": read.dtype, "shape": read.shape, "defined": _defined}
    readers |= dict.fromkeys(("dynamic", "ignore"), read.flag) | dict.fromkeys(("like", "same_as"), read.text)
    values = read_fields(fields, readers, problems)
    layout = read_layout(fields, values.get("shape"), problems)
    standard = read_standard(fields, problems)
    if not keys_are_known:
        raise Reported
    if values.get("ignore"):
        _only(
            fields, tuple({*OUTPUT_KEYS} - {*_JUDGING_KEYS} | {"ignore"}), "on an output that is ignored", "remove it"
        )
    if "key" in fields and "file" not in fields:
        raise Invalid(fields["key"], "'key' has no effect without 'file'", "remove it")
    if "file" in fields:
        if values.get("defined") == "golden":
            raise Invalid(fields["defined"], "a file holds no mask", "give the defined sizes, as in [3, 17]")
        values["file"], stored = data_file(fields, name, problems.file.parent)
        shape = values.get("shape")
        own = stored_shape(stored, values.get("dtype", stored.dtype), shape, fields["file"])
        if not (values.get("dynamic") or own == values.get("defined")):
            agreed_shape(shape, own, fields["file"])
    return Output(name, layout=layout, standard=standard, **values)


def _defined(node: Node) -> Shape | Literal["golden"]:
    if node.is_text and node.value.lower() == "golden":
        return "golden"
    read.sequence(node, "[3, 17] for the first elements along each axis, or 'golden' for a mask from the golden")
    return read.shape(node)

"""Generates case.schema.json, for editors, from the keys that the YAML reader takes: `make schema`."""

from __future__ import annotations

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from harness.cases.yaml_arguments import LIST_KEYS, TENSOR_KEYS, TYPES, VALUE_KEYS
from harness.cases.yaml_format import FILE_KEYS, SHARED_KEYS, VERSION
from harness.cases.yaml_outputs import OUTPUT_KEYS
from harness.cases.yaml_settings import EXPECT_KEYS
from harness.cases.yaml_values import MAX_RANK
from harness.core import dtypes

PATH = Path(__file__).with_name("case.schema.json")

Schema = dict[str, Any]
_NULL: Schema = {"type": "null"}

# For each key that the reader takes: its kind among the definitions below, and what an editor shows.
_KEYS = {
    "version": "version",
    "anchors": "anything: Anything that is only here to be referred to",
    "defaults": "defaults",
    "cases": "cases",
    "name": "text: Unique in the file; it seeds the data",
    "op": "text: The operator, such as aclnnAdd",
    "golden": "text: A registry name or a torch operator",
    "device": "text: A registered device executor",
    "golden_args": "texts: How a torch golden is called, such as [self, dim=axis]",
    "matrix": "matrix: Repeats the case over values of any field, such as dtype or params.axis",
    "inputs": "arguments: Tensors and tensor lists, by the signature's names",
    "params": "arguments: Scalars, plain values and arrays, by the signature's names",
    "outputs": "outputs: One that is named like an input is written in place",
    "standard": "standard: A name, or a mapping of name and options",
    "intermediate": "text: What the kernel rounds an intermediate to by design: fp16, bf16 or hf32",
    "expect": "expect: A refusal that passes the case",
    "status": "status",
    "message": "text: A regular expression",
    "required": "flag: If false, an accepted call is compared as usual",
    "skip": "reason: Why the case is not run",
    "xfail": "reason: Why the case is known to fail",
    "seed": "text: Seeds the data in place of the name",
    "order": "texts: The arguments that come first",
    "shapes": "shapes: Makes a tensor list",
    "range": "range: Uniform, both bounds included",
    "value": "number: Every element is this",
    "values": "anything: Every element; nested lists give the shape",
    "file": "text: A .npy, .pt, .safetensors or raw .bin file, relative to this one",
    "key": "text: Which of the file's tensors",
    "dims": "dims: Named whole numbers for formulas; a list is an axis of the matrix",
    "where": "texts: Comparisons that the dims must meet, such as K <= N",
    "like": "text: The input that gives its shape and dtype",
    "unique": "unique: No value twice in the tensor, or in each of its rows",
    "sorted": "sorted: Along the last axis",
    "permutation": "flag: Each row holds 0 to its length less one",
    "lengths": "count: Each row sums to this",
    "ends": "count: Each row rises to this",
    "offsets": "count: Each row rises from 0 to this",
    "each": "bounds: The least and the greatest length",
    "prepare": "text: A registered function that adjusts the drawn inputs",
    "strided": "flag: Tensors with no layout of their own are transposed or have gaps",
    "soc": "texts: The chips that the case is for",
    "same_as": "text: The input whose memory it is",
    "ignore": "flag: Passed, but left undefined",
    "defined": "defined: The sizes of the part that is compared, or golden for a mask from the golden",
    "specials": "numbers: Values put at drawn positions",
    "strides": "shape: In elements",
    "offset": "count: In elements",
    "storage_shape": "shape: The allocation that holds the view",
    "cast": "flag: Convert values that do not fit the dtype",
    "items": "items",
    "count": "count: Makes a list of this many",
    "tuple": "flag: Executors get the list as a tuple",
    "dynamic": "flag: The operator reports the real shape",
    "compute_times": "count",
    "extra": "mapping",
    **{key: key for key in ("type", "dtype", "shape", "format", "normal")},
    **dict.fromkeys(("rtol", "atol"), "tolerance"),
    **dict.fromkeys(("tags", "positional", "constructor", "receiver"), "texts"),
    **dict.fromkeys(("api", "result_from", "defect"), "text"),
    **dict.fromkeys(("backward", "requires_grad"), "flag"),
}


def _ref(kind: str) -> Schema:
    return {"$ref": f"#/$defs/{kind}"}


def _either(*choices: Schema) -> Schema:
    return {"anyOf": list(choices)}


def _list_of(kind: str, **limits: int) -> Schema:
    return {"type": "array", "items": _ref(kind), **limits}


def _properties(keys: Iterable[str], nullable: bool = False) -> Schema:
    properties = {}
    for key in keys:
        kind, _, description = _KEYS[key].partition(": ")
        schema = _either(_ref(kind), _NULL) if nullable else _ref(kind)
        properties[key] = schema | {"description": description} if description else schema
    return properties


def _mapping(keys: Iterable[str]) -> Schema:
    return {"type": "object", "properties": _properties(keys), "additionalProperties": False}


def _with_shared_keys(*own: str, required: str = "") -> Schema:
    schema = _ref("shared") | {"unevaluatedProperties": False, "properties": _properties(own)}
    return schema | {"required": [required]} if required else schema


def _definitions() -> Schema:
    spread = _either(_ref("number"), _ref("bounds"))
    return {
        "version": {"const": VERSION},
        "defaults": _either(_with_shared_keys(), _NULL),
        "cases": _list_of("case", minItems=1),
        "case": _with_shared_keys("name", required="name"),
        "shared": {"type": "object", "properties": _properties(SHARED_KEYS, nullable=True)},
        "matrix": {
            "type": "object",
            "additionalProperties": {"type": ["array", "object"], "minItems": 1, "minProperties": 1},
        },
        "arguments": {"type": "object", "additionalProperties": _ref("argument")},
        "argument": _either(_ref("text"), _ref("items"), _ref("described")),
        "items": _list_of("argument"),
        "described": _mapping((*TENSOR_KEYS, *VALUE_KEYS, *LIST_KEYS)),
        "outputs": _either(_ref("texts"), {"type": "object", "additionalProperties": _either(_ref("output"), _NULL)}),
        "output": _mapping(OUTPUT_KEYS),
        "expect": _mapping(EXPECT_KEYS) | _either({"required": ["status"]}, {"required": ["message"]}),
        "status": {"type": ["integer", "string", "array"], "items": {"type": ["integer", "string"]}, "minItems": 1},
        "dims": {"type": "object", "additionalProperties": {"type": ["integer", "string", "array", "null"]}},
        "unique": _either(_ref("flag"), {"enum": ["all", "rows"]}),
        "sorted": _either(_ref("flag"), {"enum": ["ascending", "descending"]}),
        "defined": _either(_ref("shape"), {"const": "golden"}),
        "standard": {"type": ["string", "object", "null"]},
        "type": {"enum": list(TYPES)},
        "dtype": {"type": "string", "examples": [dtype.name for dtype in (*dtypes.ALL, *dtypes.CODED)]},
        "format": {"type": "string", "examples": list(dtypes.FORMATS)},
        "range": _either({"const": "full"}, _ref("bounds")),
        "normal": {"type": "object", "properties": {"mean": spread, "std": spread}, "additionalProperties": False},
        "bounds": _list_of("number", minItems=2, maxItems=2),
        "numbers": _list_of("number"),
        "number": {"type": ["number", "string", "boolean"], "examples": ["inf", "nan", "2**-8", "max", "min", "tiny"]},
        "tolerance": {"type": ["number", "string", "null"], "minimum": 0},
        "shapes": _list_of("shape"),
        "shape": _list_of("count", maxItems=MAX_RANK),
        "count": {"type": ["integer", "string"], "minimum": 0},
        "reason": _either({"type": "string"}, {"const": False}),
        "text": {"type": ["string", "number", "boolean", "null"]},
        "texts": _either(_ref("text"), _list_of("text")),
        "flag": {"type": "boolean"},
        "mapping": {"type": "object"},
        "anything": {},
    }


def render() -> str:
    """A line for each definition, so that a change shows as one."""
    head = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "harness case file",
        "description": "Generated, for editors. 'harness check' has the last word, and checks more.",
        **_with_shared_keys(*(key for key in FILE_KEYS if key not in SHARED_KEYS), required="cases"),
    }
    rows = ",\n".join(f"  {json.dumps(kind)}: {json.dumps(schema)}" for kind, schema in _definitions().items())
    return f'{json.dumps(head)[:-1]},\n "$defs": {{\n{rows}\n}}}}\n'


if __name__ == "__main__":
    PATH.write_text(render(), encoding="utf-8")

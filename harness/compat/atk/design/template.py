"""A starting design for an operator, from the C prototype of its first phase."""

from __future__ import annotations

import copy
import re
from pathlib import Path
from typing import Any

import yaml

from harness.core.errors import HarnessError
from harness.core.headers import parse_prototype
from harness.core.signature import INTEGER_TYPES, Parameter

_TYPES: dict[str, tuple[str, str, list[Any]]] = {
    **{name: (name, "fp32", [[0, 1]]) for name in ("tensor", "tensors", "scalar", "scalars")},
    **{name: ("attr", f"{name}_t", [[0, 1]]) for name in INTEGER_TYPES},
    "ints": ("attrs", "int", [[0, 1]]),
    "floats": ("attrs", "float32", [[0, 1]]),
    "bools": ("attrs", "attr_bool", [True, False]),
    "bool": ("attr", "attr_bool", [True, False]),
    "float": ("attr", "float32", [[0, 1]]),
    "double": ("attr", "double", [[0, 1]]),
    "string": ("attr", "string", ["text"]),
    "dtype": ("attr", "torch_dtype", ["float32"]),
}


def template_for(prototype: str) -> tuple[str, str]:
    """The operator's name, and the text of a design."""
    named = re.search(r"\b(\w+)GetWorkspaceSize\s*\(", prototype, re.ASCII)
    parsed = named and parse_prototype(named[1], Path(), prototype)
    if not named or not parsed:
        raise HarnessError("--api_info: expected the C prototype of an aclnn...GetWorkspaceSize, in aclnn's own types")
    parameters = parsed.signature.parameters
    # Many headers leave the `const` off an input, so only the closing run of likely outputs counts.
    inputs = list(parameters)
    while len(inputs) > 1 and inputs[-1].name in parsed.likely_outputs:
        inputs.pop()
    outputs = [parameter.name for parameter in parameters[len(inputs) :]]
    design = {
        "name": "torch.name_of_the_golden",
        "aclnn_name": named[1],
        "api_type": "function",
        "generate": "default",
        "extra_numbers": "all",
        "inputs": [_input(parameter) for parameter in inputs],
    }
    heading = f"# Check which parameters were taken for outputs: {', '.join(outputs) or 'none'}\n"
    return named[1], heading + yaml.safe_dump(design, sort_keys=False, default_flow_style=None)


def _input(parameter: Parameter) -> dict[str, Any]:
    type_name, dtype, values = _TYPES[parameter.type]
    design: dict[str, Any] = {"name": parameter.name, "type": type_name, "dtypes": {"values": [dtype]}}
    own_values = copy.deepcopy(values)  # shared lists would be written as aliases
    design["ranges"] = {"valid": {"values": own_values}, "invalid": {"values": []}}
    if type_name.startswith("tensor"):
        design["shapes"] = {"dim_numbers": {"values": [1, 2, 3]}, "dim_values": {"values": [[1, 64]]}}
    if type_name.endswith("s"):
        design["tuple_numbers"] = {"values": [2]}
    return design

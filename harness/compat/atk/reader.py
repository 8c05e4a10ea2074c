"""One case of ATK's JSON as a Case."""

from __future__ import annotations

import json
import re
import sys
from pathlib import Path
from typing import Any, Literal

from harness.compat.atk.entries import DRAW_OUTLIERS, KINDS, IsRegistered, Written, key_of, read_entry
from harness.core.case import Argument, AttrSpec, Case, Expectation, ListSpec, Spec, StandardSpec

# Keys of Case.extra: the case's other fields as JSON, and a Written for each entry of each argument.
FIELDS = "atk_fields"
ENTRIES = "atk_entries"
IDLE_OUTLIERS = "atk_idle_outliers"  # present where an entry has `outlier_values` that are not drawn

Use = Literal["call", "constructor", "receiver"]
INPUT_KEYS: dict[str, Use] = {"tensor_input": "receiver", "method_inputs": "constructor", "inputs": "call"}


class CaseReader:
    """Reads the cases of one file, which share whatever parts are equal."""

    def __init__(self, file: Path, is_registered: IsRegistered = lambda _: False) -> None:
        self._file, self._is_registered = file, is_registered
        self._headers: dict[bytes, tuple[dict[str, Any], tuple[str, str]]] = {}
        self._arguments: dict[tuple[Any, ...], tuple[Argument, tuple[Written, ...], bool]] = {}
        self._extras: dict[Any, Any] = {}

    def read(self, fields: Any, name: str, line: int | None = None) -> Case:
        """A case that cannot be read comes back with a `defect`."""
        try:
            if not isinstance(fields, dict):
                raise ValueError(f"a case must be an object, not {json.dumps(fields)[:60]}")
            header, as_json = self._header(fields)
            arguments, written, has_idle_outliers = self._read_arguments(fields, header["backward"])
        except ValueError as error:
            return self.defective(fields, name, line, str(error))
        extra = (as_json, (ENTRIES, written), *[(IDLE_OUTLIERS, True)] * has_idle_outliers)
        extra = self._extras.setdefault(extra, extra)
        return Case(name, self._file, arguments=arguments, line=line, extra=extra, **header)

    def defective(self, fields: Any, name: str, line: int | None, defect: str) -> Case:
        op = operator_name(fields) if isinstance(fields, dict) else ""
        return Case(name, self._file, op or "unknown", line=line, defect=defect)

    def _header(self, fields: dict[str, Any]) -> tuple[dict[str, Any], tuple[str, str]]:
        rest = {key: value for key, value in fields.items() if key != "id" and key not in INPUT_KEYS}
        key = key_of(rest)
        if key not in self._headers:
            self._headers[key] = _header(rest), (FIELDS, json.dumps(rest))
        return self._headers[key]

    def _read_arguments(
        self, fields: dict[str, Any], backward: bool
    ) -> tuple[tuple[Argument, ...], tuple[Any, ...], bool]:
        if fields.get("inputs") is None and fields.get("tensor_input") is None:
            raise ValueError("inputs: is missing")
        arguments: dict[str, Argument] = {}
        written = []
        has_idle_outliers = False
        for field, use in INPUT_KEYS.items():
            for position, parameter in enumerate(_parameters(fields, field) if field in fields else ()):
                key = (key_of(parameter), len(arguments), use, backward)
                try:
                    if key not in self._arguments:
                        self._arguments[key] = _argument(parameter, len(arguments), use, backward, self._is_registered)
                    argument, entries, is_idle = self._arguments[key]
                    if argument.name in arguments:
                        raise ValueError(f"the name '{argument.name}' is used twice")
                except ValueError as error:
                    raise ValueError(f"{field}[{position}]: {error}") from None
                arguments[argument.name] = argument
                written.append(entries)
                has_idle_outliers |= is_idle
        return tuple(arguments.values()), tuple(written), has_idle_outliers


def operator_name(fields: dict[str, Any]) -> str:
    """The aclnn operator; for a case that names none, whatever else it is known by."""
    name = fields.get("aclnn_name")
    if isinstance(name, str) and (name := name.strip()):
        return name if name.startswith("acl") else f"aclnn{name}"
    return next((name for key in ("kernel_name", "name") if isinstance(name := fields.get(key), str) and name), "")


def keyword_name(argument: Argument) -> str:
    """The name that an executor knows an argument by."""
    return argument.name.removeprefix(f"{argument.use}.")


def non_params(case: Case) -> set[str]:
    return {a.name for a in case.arguments if isinstance(a.spec, AttrSpec) and a.spec.type == "hidden"}


def _header(fields: dict[str, Any]) -> dict[str, Any]:
    """The fields of Case that do not come from the inputs."""
    _typed(fields, "aclnn_name", str, "text")
    api = _typed(fields, "name", str, "text")
    if not operator_name(fields):
        raise ValueError("the case has neither a name nor an aclnn_name")
    outputs = fields.get("outputs")
    seed = _typed(fields, "default_seed", int, "a whole number")
    return {
        "op": operator_name(fields),
        "api": api.strip() if api else None,
        "golden": _typed(fields, "api_type", str, "text") or "function",
        "device": _typed(fields, "aclnn_api_type", str, "text") or "aclnn_function",
        "standard": _standard(_typed(fields, "standard", dict, 'an object such as {"acc": "single_bm"}') or {}),
        "expect": _expectation(_typed(fields, "expected_error_msg", str, "text")),
        "tags": ("boundary",) if fields.get("is_boundary") else (),
        "seed": None if seed is None else str(seed),
        "result_from": outputs if type(outputs) in (int, str) and outputs != "" else None,
        "backward": bool(_typed(fields, "backward", bool, "true or false")),
        "compute_times": _typed(fields, "compute_times", int, "a whole number"),
    }


def _typed(fields: dict[str, Any], key: str, kind: type, wanted: str) -> Any:
    value = fields.get(key)
    if value is not None and type(value) is not kind:
        raise ValueError(f"{key}: must be {wanted}, not {json.dumps(value)[:60]}")
    return value


def _standard(standard: dict[str, Any]) -> StandardSpec:
    accuracy = standard.get("acc") or "single_bm"
    if isinstance(accuracy, str):
        return StandardSpec(accuracy.strip())
    if isinstance(accuracy, dict) and len(accuracy) == 1:
        [(name, options)] = accuracy.items()
        if options is None or isinstance(options, dict):
            return StandardSpec(name.strip(), _frozen(options or {}))
    raise ValueError("standard.acc: must be a name, or an object of one name and its parameters")


def _frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return tuple((key, _frozen(item)) for key, item in value.items())
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _expectation(pattern: str | None) -> Expectation | None:
    if not pattern:
        return None
    try:
        re.compile(pattern)
    except (re.error, OverflowError, RecursionError):  # it was meant as plain text
        pattern = re.escape(pattern).replace("\\ ", " ")
    return Expectation(message=pattern, required=False)


def _parameters(fields: dict[str, Any], key: str) -> list[Any]:
    value = fields.get(key)
    if key == "tensor_input" and isinstance(value, dict):
        return [value]
    return _typed(fields, key, list, "a list") or []


def _argument(
    parameter: Any, position: int, use: Use, backward: bool, is_registered: IsRegistered
) -> tuple[Argument, tuple[Written, ...], bool]:
    given, spec, written = _parameter(parameter, backward, is_registered)
    # A layer and its call may both have an argument of one name.
    name = f"arg{position}" if not given else given if use == "call" else f"{use}.{given}"
    group = parameter if isinstance(parameter, list) else [parameter]
    has_idle_outliers = any(entry.get("outlier_values") and not entry.get(DRAW_OUTLIERS) for entry in group)
    return Argument(sys.intern(name), spec, not given, use), written, has_idle_outliers


def _parameter(parameter: Any, backward: bool, is_registered: IsRegistered) -> tuple[str, Spec, tuple[Written, ...]]:
    """An entry, or a group of entries that is one list: its name, its spec and its own words."""
    group = parameter if isinstance(parameter, list) else [parameter]
    if not group:
        return "", ListSpec(()), ()
    specs, written = zip(*[read_entry(entry, backward, is_registered) for entry in group], strict=True)
    name = _typed(group[0], "name", str, "text") or ""
    type_name = written[0].type
    if group is not parameter and KINDS.get(type_name, type_name) == type_name:
        return name, specs[0], written
    if len({KINDS.get(entry.type) for entry in set(written)}) > 1:
        raise ValueError(f"one list mixes the types {', '.join(sorted({entry.type for entry in written}))}")
    if not any(specs):
        return name, None, written
    return name, ListSpec(specs, type_name.endswith("_tuple")), written

"""Reading ATK's YAML files, where an unknown key is refused only if it could change a verdict."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any

from harness.cases import yaml_values as read
from harness.compat.atk.spelling import meant_by
from harness.core.errors import Problem
from harness.core.yaml_nodes import Node, Problems

# Without one of these a default would decide what runs or how it is judged, so a misspelling is refused.
_DECISIVE = (
    *("name", "aclnn_name", "api_type", "aclnn_api_type", "generate", "standard", "expected_error_msg", "outputs"),
    *("backward", "compute_times", "inputs", "method_inputs", "tensor_input", "type", "dtypes", "ranges", "valid"),
    *("values", "backend", "task", "is_compare", "devices", "host", "output_path"),
)


class Notes(Problems):
    """A file's problems, and warnings of what in it will have no effect."""

    warnings: tuple[Problem, ...] = ()

    def warn(self, node: Node, message: str, suggestion: str = "") -> None:
        self.warnings += (Problem(self.file, message, node.line, node.key, suggestion),)

    def check_keys(self, fields: dict[str, Node], known: Collection[str]) -> bool:
        absent = [key for key in known if key not in fields]
        slips = {}
        for key in (key for key in fields if key not in known):
            meant = meant_by(key, absent)
            message = f"unknown key '{key}' is ignored"
            if meant in _DECISIVE:
                slips[key] = fields[key]
            elif all(warning.message != message for warning in self.warnings):
                self.warn(fields[key], message, f"did you mean '{meant}'?" if meant else "")
        return super().check_keys(slips, known)

    def fields(self, node: Node, known: Collection[str], example: str) -> dict[str, Node]:
        """A mapping's known keys. One that is left empty counts as absent."""
        written = read.mapping(node, example)
        self.check_keys(written, known)
        return {key: value for key, value in written.items() if key in known and not value.is_null}

    def each(self, fields: dict[str, Node], readers: dict[str, Callable[[Node], Any]]) -> dict[str, Any]:
        """What the readers make of their keys, without those that are absent or wrong."""
        values = {key: self.attempt(reader, fields[key]) for key, reader in readers.items() if key in fields}
        return {key: value for key, value in values.items() if value is not None}

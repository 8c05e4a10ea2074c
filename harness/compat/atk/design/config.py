"""A whole design file."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any, NamedTuple

from harness.cases import yaml_values as read
from harness.compat.atk.design.choices import RandomConfig, plain, weight
from harness.compat.atk.design.inputs import InputDesignConfig, read_input
from harness.compat.atk.entries import element_type
from harness.compat.atk.notes import Notes
from harness.core.text import read_text
from harness.core.yaml_nodes import Invalid, Node, Problems, parse

DEFAULT_SEED = 1234
MAX_INPUTS = 256

_TEXTS = (
    *("name", "aclnn_name", "kernel_name", "triton_name", "api", "version", "expected_error_msg", "fusion_mode"),
    *(f"{node}api_type" for node in ("", "aclnn_", "kernel_", "triton_", "fusion_", "dist_")),
)
_ANY_DATA = ("outputs", "acl_json", "strategy", "xrun_cs_name", "xrun_data")
# The keys that pass into each case.
CARRIED = (*_TEXTS, *_ANY_DATA, "backward", "compute_times", "default_seed", "standard")
_FOR_CATCCOS = ("shape_inputs", "dt_config")


class Quota(NamedTuple):
    """A share of the cases, and the windows of which their size should lie in one."""

    windows: list[tuple[float, float]]
    ratio: float


class DesignConfig:
    """The file's keys as attributes, which is how plugins read them."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        from harness.compat.atk.case_config import CaseConfig

        self.notes = Notes(Path(path))
        self.seed = DEFAULT_SEED
        self.generate = "default"
        self.dtype_numbers = 700
        self.extra_numbers: int | str = 0
        self.inputs: list[InputDesignConfig] = []
        self.method_inputs: list[InputDesignConfig] | None = None
        self.tensor_input: InputDesignConfig | None = None
        self.size_distributions: list[Quota] = []  # in bytes of all a case's tensors
        self.shape_distributions: list[Quota] = []  # in elements of each input
        defaults = CaseConfig()
        self.standard = defaults.standard
        vars(self).update({key: getattr(defaults, key, None) for key in CARRIED})
        self.root = self._parse()
        self._read()
        self.notes.raise_any(())

    @property
    def parameters(self) -> list[InputDesignConfig]:
        """Every input, in the order that hooks see them."""
        return [*filter(None, [self.tensor_input]), *(self.method_inputs or ()), *self.inputs]

    def node_of(self, key: str) -> Node:
        return self.root.value.get(key) or self.root.missing(key)

    def remove_dtypes(self, unwanted: Collection[str]) -> None:
        for design in self.parameters:
            # An attribute's `float` is not a tensor's, so there only the same spelling matches.
            spell: Callable[[str], str] = str if design.kind == "attr" else canonical_dtype
            kept = [pair for pair in design.dtypes.weighted() if spell(pair[0]) not in map(spell, unwanted)]
            if not kept:
                self.notes.add(design.node.value["dtypes"], "--dtype_filter leaves none of these")
            elif len(kept) < len(design.dtypes.values):
                design.dtypes = RandomConfig([dtype for dtype, _ in kept], [share for _, share in kept])
        self.notes.raise_any(())

    def _parse(self) -> Node:
        root = parse(read_text(self.notes.file), self.notes)
        if root is None or not root.is_mapping:
            self.notes.stop("this is not a design file", 1, "it needs 'name' and a list under 'inputs'")
        if "cases" in root.value:
            self.notes.stop("this is a case file, not a design file", 1, "run it with 'harness run'")
        return root

    def _read(self) -> None:
        notes = self.notes
        readers: dict[str, Callable[[Node], Any]] = {
            **dict.fromkeys((*_TEXTS, "generate"), lambda node: read.text(node) if node.value != "" else None),
            **dict.fromkeys(_ANY_DATA, plain),
            **dict.fromkeys(("dtype_numbers", "compute_times", "default_seed"), read.count),
            **dict.fromkeys(("inputs", "method_inputs"), self._inputs),
            "tensor_input": self._receiver,
            "backward": read.flag,
            "standard": self._standard,
            "extra_numbers": lambda node: "all" if str(node.value).lower() == "all" else read.count(node),
            "size_distributions": lambda node: _quotas(node, self._size_quota),
            "shape_distributions": lambda node: _quotas(node, _shape_quota),
        }
        fields = notes.fields(self.root, [*readers, *_FOR_CATCCOS], "")
        vars(self).update(notes.each(fields, readers))
        for key in _FOR_CATCCOS:
            if key in fields:
                notes.warn(fields[key], "has no effect: it belongs to the catccos generator, which is not supported")
        if self.size_distributions and self.shape_distributions:
            notes.add(fields["shape_distributions"], "cannot be combined with size_distributions", "keep one")
        if not notes.count and not self.parameters:
            notes.add(self.node_of("inputs"), "the design has no inputs", "list them under 'inputs'")
        if not notes.count and not fields.keys() & {"name", "aclnn_name", "kernel_name"}:
            notes.add(self.node_of("name"), "the design names no operator", "add 'name' or 'aclnn_name'")

    def _inputs(self, node: Node) -> list[InputDesignConfig]:
        items = read.sequence(node, "a list whose items start with '- name:'")
        if len(items) > MAX_INPUTS:
            raise Invalid(node, f"{len(items):,} inputs are more than the limit of {MAX_INPUTS}")
        return [design for item in items if (design := self.notes.attempt(read_input, item, self.notes))]

    def _receiver(self, node: Node) -> InputDesignConfig:
        if node.is_list and len(node.value) != 1:
            raise Invalid(node, f"expected one tensor, found {len(node.value)}")
        return read_input(node.value[0] if node.is_list else node, self.notes)

    def _standard(self, node: Node) -> Any:
        known, example = ("acc", "perf", "mem"), "{acc: single_bm, perf: not_key}"
        Problems.check_keys(self.notes, read.mapping(node, example), known)  # any key here is about the verdict
        fields = self.notes.fields(node, known, example)
        return self.standard.model_copy(update={key: plain(value) for key, value in fields.items()})

    def _size_quota(self, node: Node) -> Quota:
        example = "{values: [[0, 16]], ratio: 0.7}"
        fields = self.notes.fields(node, ("values", "ratio"), example)
        if len(fields) < 2 or fields["values"].value == []:
            raise Invalid(node, "needs both values and a ratio", f"write it like {example}")
        windows = [sorted(_pair(item, "[0, 16]")) for item in read.sequence(fields["values"], "[[0, 16]]")]
        return Quota([(low * 2**20, high * 2**20) for low, high in windows], weight(fields["ratio"]))


def canonical_dtype(spelling: str) -> str:
    try:
        return spelling if spelling == "hf32" else element_type(spelling).name
    except ValueError:
        return spelling


def _pair(node: Node, example: str) -> list[float]:
    numbers = [weight(item) for item in read.sequence(node, example)]
    if len(numbers) != 2:
        raise Invalid(node, f"expected two numbers, found {len(numbers)}", f"write it like {example}")
    return numbers


def _shape_quota(node: Node) -> Quota:
    least, ratio = _pair(node, "[65536, 0.2], for a fifth of the cases with that many elements or more")
    return Quota([(least, math.inf)], ratio)


def _quotas(node: Node, read_quota: Callable[[Node], Quota]) -> list[Quota]:
    """Whatever share is left over may have any size. Quotas that ask for nothing come to none."""
    anything = [(0.0, math.inf)]
    quotas = [read_quota(item) for item in read.sequence(node)]
    total = sum(quota.ratio for quota in quotas)
    if total > 1 + 1e-6:
        raise Invalid(node, f"the shares add up to {total:g}", "keep them to 1 in all")
    if all(quota.windows == anything for quota in quotas):
        return []
    return quotas + [Quota(anything, 1 - total)] * (total < 1 - 1e-6)

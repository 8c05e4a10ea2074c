"""What an operator is, whoever runs it. Goldens and kernels share this, and share no code."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from harness.core import dtypes, yaml_nodes
from harness.core.case import StandardSpec
from harness.core.dtypes import DType
from harness.core.results import BUILT_IN
from harness.core.signature import Signature

ANY_CHIP = ""
# The dtypes that these tensors may have together. A tensor that is left out may have any.
Combination = Mapping[str, tuple[DType, ...]]

_BUILT_IN_DATA = Path(__file__).with_name("operators")


@dataclass(frozen=True)
class Ties:
    """An output of indices, in which equal values may be taken in any order. All but a number are parameters' names."""

    indices: str
    of: str  # the input that they index
    along: str | int = -1
    values: str = ""  # the output that goes with the indices
    stable: str = ""  # where this is true, equal values must keep their order after all
    sorted: str = ""  # where this is false, unequal values may come in any order too


@dataclass(frozen=True)
class OpSpec:
    name: str
    signature: Signature = field(default_factory=Signature)
    file: str = BUILT_IN  # that gave the signature
    # A header has no roles, so these tensors count as outputs only where a case does not give them.
    likely_outputs: frozenset[str] = frozenset()
    dtypes: Mapping[str, tuple[Combination, ...]] = field(default_factory=dict)  # by chip
    # Registry names and the standard, for a case that gives none.
    golden: str | None = None
    device: str | None = None
    torch: str | None = None
    standard: StandardSpec | None = None
    # What `strict` needs to know.
    exact: bool = False  # it only moves, casts, rounds, compares or selects
    computes_on_complex: bool = False  # and so is exact on real values alone, as abs is
    either_scalar: bool = False  # kernels differ on whether they round a scalar before comparing with it
    quantised: bool = False  # its integer and fp8 outputs are computed in floats, and then rounded
    narrow_intermediates: bool = False  # its emulator kernel rounds some to the inputs' dtype, as CANN's does
    ties: Ties | None = None

    def combinations(self, chip: str = ANY_CHIP) -> tuple[Combination, ...]:
        """Those of one chip, or of all of them. None at all means that nothing is known."""
        if chip == ANY_CHIP:
            return tuple(combination for of_chip in self.dtypes.values() for combination in of_chip)
        return self.dtypes.get(chip, self.dtypes.get(ANY_CHIP, ()))

    def leading_dtypes(self, chip: str = ANY_CHIP) -> tuple[DType, ...]:
        """What the first tensor may be; empty where nothing is known."""
        name, combinations = self.signature.first_tensor, self.combinations(chip)
        if len(combinations) == 1:
            return tuple(combinations[0].get(name, ()))
        return tuple(dict.fromkeys(dtype for each in combinations for dtype in each.get(name, ())))


def leading_combination(signature: Signature, words: str) -> dict[str, tuple[Combination, ...]]:
    """`OpSpec.dtypes` for an operator of which only this is known: what its first tensor may be, on any chip."""
    return {ANY_CHIP: ({signature.first_tensor: dtypes.parse_set(words)},)} if words else {}


def with_roles(spec: OpSpec, declared: OpSpec) -> Signature:
    """A header has no roles. A declaration of the same function has them, and else the names decide."""
    own, known = spec.signature.parameters, declared.signature.parameters
    if [each.type for each in own] == [each.type for each in known] and not declared.likely_outputs:
        pairs = zip(own, known, strict=True)
        return Signature(tuple(replace(other, aliases=(mine.name,)) for mine, other in pairs))
    return Signature(tuple(replace(each, role="out") if each.name in spec.likely_outputs else each for each in own))


def short_name(op: str) -> str:
    """What all spellings of an operator have in common: `scale` for `Scale` and `aclnnScaleGetWorkspaceSize`."""
    return op.strip().removesuffix("GetWorkspaceSize").casefold().removeprefix("aclnn")


def full_name(spelling: str, known: Iterable[str] | None = None) -> str:
    """`Scale` and `aclnnscale` as `aclnnScale`, among the built-in operators or the known ones.

    Any other name stays as it is.
    """
    spelling = spelling.strip().removesuffix("GetWorkspaceSize")
    names = built_in() if known is None else list(known)
    if spelling in names:
        return spelling
    by_short_name = _by_short_name() if known is None else {short_name(op): op for op in names}
    return by_short_name.get(short_name(spelling), spelling)


@cache
def _by_short_name() -> dict[str, str]:
    return {short_name(op): op for op in built_in()}


@cache
def built_in() -> Mapping[str, OpSpec]:
    specs = {}
    for file in sorted(_BUILT_IN_DATA.glob("*.yaml")):
        problems = yaml_nodes.Problems(file)
        table = yaml_nodes.parse(file.read_text(encoding="utf-8"), problems)
        problems.raise_any(())
        for name, row in table.value.items() if table else ():
            specs[name] = _from_row(name, **{key: node.value for key, node in row.value.items()})
    return specs


def built_in_signature(op: str) -> Signature:
    return built_in()[op].signature


def in_place_twin(op: str) -> str:
    return op.replace("aclnn", "aclnnInplace", 1)


def _from_row(
    name: str,
    signature: str,
    dtypes: str = "",
    golden: str | None = None,
    device: str | None = None,
    torch: str | None = None,
    exact: str = "false",
    narrow_intermediates: str = "false",
    ties: Mapping[str, yaml_nodes.Node] | None = None,
) -> OpSpec:
    """A row names its golden only where that is not `golden_<name in snake case>`, and `none` for no golden."""
    parsed = Signature.parse(signature)
    golden = golden or "golden_" + re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name.removeprefix("aclnn")).lower()
    combinations = leading_combination(parsed, dtypes)
    return OpSpec(
        name,
        parsed,
        dtypes=combinations,
        golden=None if golden == "none" else golden,
        device=device,
        torch=torch,
        exact=exact in ("true", "real", "either_scalar"),
        computes_on_complex=exact == "real",
        either_scalar=exact == "either_scalar",
        narrow_intermediates=narrow_intermediates == "true",
        ties=Ties(**{key: node.value for key, node in ties.items()}) if ties else None,
    )

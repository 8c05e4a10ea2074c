"""Standards by name. Importing this imports neither torch nor numpy."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from types import MappingProxyType

from harness.comparison import ascend, general
from harness.comparison.options import Options
from harness.comparison.standard import Standard
from harness.core.case import StandardSpec
from harness.core.errors import unknown

_STANDARDS: dict[str, Callable[[Options], Standard]] = {
    "strict": general.Strict,
    "equal": general.EqualValues,
    "md5": general.EqualBits,
    "allclose": general.AllClose,
    "cosine": general.CosineSimilarity,
    "single_bm": ascend.SingleBenchmark,
    "mixed_tolerance_bm": ascend.MixedTolerance,
    "mixed_tolerance_bm_v2": ascend.MixedToleranceV2,
    "mere_mare": ascend.MereMare,
    "cv_fused_double_benchmark": ascend.DoubleBenchmark,
    "random_bm": ascend.Random,
    "stand_quantize": ascend.Quantised,
    "mixed": ascend.TtkMixed,
    "ttk_default": ascend.TtkDefault,
    "cross_check": ascend.CrossCheck,
    "requant": ascend.Requantised,
}
_SYNONYMS = {
    "default": "mixed_tolerance_bm",
    "close": "allclose",
    "rtol_atol": "allclose",
    "mix_tolerance": "mixed",
    "stat_rel_err": "mere_mare",
    "binary": "md5",
    "binary_equal": "md5",
    "quant": "stand_quantize",
}
# No description of these is published, so reports say what stood in for them.
_ASSUMED = {"double_benchmark": "cv_fused_double_benchmark", "binary_standard_v2": "equal"}

_CACHE_SIZE = 4096
_resolved: dict[tuple[object, ...], Standard] = {}


def known() -> list[str]:
    return [*_STANDARDS, *_SYNONYMS, *_ASSUMED]


def resolve(spec: StandardSpec, aliases: Mapping[str, str] = MappingProxyType({})) -> Standard:
    """The standard that a case asks for, after a profile's aliases. Raises ValueError for a bad name or option."""
    key = (spec.name, repr(spec.options), *aliases.items())  # an option's value need not be hashable
    if key not in _resolved:
        if len(_resolved) >= _CACHE_SIZE:
            _resolved.clear()
        _resolved[key] = _build(spec, aliases)
    return _resolved[key]


def _fold(name: str) -> str:
    return name.strip().lower().replace("/", "_").replace("-", "_")


def _standard_for(name: str) -> str:
    target = _SYNONYMS.get(name) or _ASSUMED.get(name, name)
    if target not in _STANDARDS:
        raise ValueError(unknown("standard", name, known()))
    return target


def _build(spec: StandardSpec, aliases: Mapping[str, str]) -> Standard:
    asked = _fold(spec.name)
    mapped = {_fold(old): _fold(new) for old, new in aliases.items()}.get(asked, asked)
    name = _standard_for(mapped)
    options = Options(name, spec.options)
    standard = _STANDARDS[name](options)
    if mapped != asked and asked in known():
        # The case was written for the rule that the profile replaces, so that rule's options are no mistake.
        replaced = Options(_standard_for(asked), spec.options)
        _STANDARDS[replaced.standard](replaced)
        options.excuse(replaced)
    options.finish()

    shown = options.shown + ([f"assumed for {mapped}"] if mapped in _ASSUMED else [])
    if shown:
        standard.name = f"{standard.name}({', '.join(shown)})"
    return standard

"""Whose fault a failed build is: the user's (an error), or a gap in the model (cases stay unverified)."""

from __future__ import annotations

import difflib
import os
import re
from functools import cache
from pathlib import Path

from harness.backends.ascendc.source.text import code_of
from harness.backends.ascendc.toolchain import CPP
from harness.core.errors import CaseError, Unverified
from harness.core.toolchain import BuildFailed, Diagnostic

_MISSING_HEADER = re.compile(r"(\S+): No such file|'(\S+)' file not found")
_CANN_HEADER = re.compile(
    r"(\w+/)*(atvoss|atvc|c_api|simt_api|reg_compute|micro_api|catlass|tensor_api)/.*"
    r"|kernel_(operator|utils|type|struct|log|reg|common)\w*\.h|(slog|dlog_pub|error_manager|mmpa_api)\.h"
    r"|(ge|external|metadef|mmpa|error_manager|experiment|aicpu|nnopbase|std|quantization|normalization|pad)/.*"
    r"|(lib|adv_api|basic_api|ascendc|op_common|opdev|aclnn|acl|graph|register|exe_graph|runtime|tiling|platform|hccl"
    r"|aclnn_kernels|log|toolchain|util|impl|utils|base)/.*"
)
_NAME = r"'(?:[\w:<>, ]*::)?(?P<name>\w+)'"
_SCOPE = r"(?:namespace )?'(?:(?:const|class|struct) )*(?P<scope>[^']*)'"
_UNDECLARED = [
    re.compile(pattern)
    for pattern in (
        rf"{_NAME} (?:is not a member of|has not been declared in|in) {_SCOPE}",
        rf"{_SCOPE}(?: \{{aka [^}}]*\}})? has no member named {_NAME}",
        rf"no (?:member|type|template) named {_NAME} in {_SCOPE}",
        rf"{_NAME} (?:was not declared|has not been declared|does not name a|is not a namespace-name)",
        rf"(?:there are no arguments to|undeclared identifier|unknown type name|no template named) {_NAME}",
    )
]
# The compiler's own intrinsics and qualifiers, and the 950's C interface.
_BUILT_INTO_CANN = re.compile(
    r"asc_\w+|__(simt|simd|VEC|local_mem|no_simd)\w*|vector_[usfb]\w+|(copy|load)_\w+_to_\w+|(set|get)_(vector_mask|mask_\w+"
    r"|ctrl|atomic_\w+|cmpmask|ffts_\w+|va_reg\w*|rsvd_cnt|acc_val|deqscale|block_\w+|subblock\w+)|ffts_\w+|wait_flag_dev"
    r"|v(abs|add|adds|and|axpy|brcb|cadd|cgadd|cgmax|cmax|cmin|cmpv?s?_\w+|conv_\w+|copy|div|exp|gather|ln|max|maxs|min"
    r"|mins|mla|mul|muls|not|or|rec|reducev2|relu|rsqrt|sel|shl|shr|sqrt|sub|transpose|ector_dup)|\w*fp[48]\w*_t|Order_t"
    r"|hifloat8_t"
    r"|acl(rt|sys)[A-Z]\w+|acl(Create|Destroy|Get)\w+|rt[A-Z]\w+|Nnopbase\w+|ACL(NN)?_[A-Z_]+|GRAPH_[A-Z_]+|(Broadcast|Elewise)Base\w+|Reduce(Op|Tiling)\w+"
)
_CANN_MACRO = re.compile(r"(ASCENDC|ASCEND_IS|FMK|IMPL_OP|L[02]_DFX|OP_CHECK|OP_LOG[DIWE]|ADD_TO_LAUNCHER)_[A-Z0-9_]+")
_HOST_SCOPES = (
    "ge",
    "gert",
    "fe",
    "op",
    "aclTensor",
    "aclTensorList",
    "aclScalar",
    "aclOpExecutor",
    "matmul_tiling",
    "platform_ascendc",
    "Ops::Base",
    "ops::Op",
)  # no public list names all they hold
_OUTPUT_KEPT = 4000


def blame(failure: BuildFailed) -> CaseError | Unverified:
    diagnostics = failure.diagnostics
    first = next((one for one in diagnostics if one.is_error), None)
    if failure.undefined:
        symbol = failure.undefined[0]
        if symbol.startswith("AscendC::") or " AscendC::" in symbol.partition("(")[0]:
            return Unverified(f"{symbol} is not modelled")
        return CaseError(f"does not link: nothing defines {symbol}")
    if first is None:
        return CaseError(f"the compiler failed: {' '.join(failure.output.split())[-300:]}")
    place = _users_place(first, diagnostics)
    if gap := _gap(first.text, place):
        return Unverified(f"{gap} is not modelled ({_shown(place)})")
    error = CaseError(f"does not compile: {_shown(place)}: {first.text}")
    error.detail = failure.output[:_OUTPUT_KEPT]
    return error


def _users_place(error: Diagnostic, diagnostics: list[Diagnostic]) -> Diagnostic:
    """The error's own line, or where it lies in a header of ours, the user's line that led there."""
    position = diagnostics.index(error)
    after = diagnostics[position + 1 :]
    after = after[: next((index for index, one in enumerate(after) if one.is_error), None)]
    instantiating = [one for one in diagnostics[:position] if one.text != "included from here"]
    for one in (error, *instantiating, *after, *diagnostics[:position]):
        if not one.path.is_relative_to(CPP) and "/include/c++/" not in os.path.normpath(one.path):
            return one
    return error


def _gap(message: str, place: Diagnostic) -> str | None:
    if header := _MISSING_HEADER.search(message):
        name = header[1] or header[2]
        if name.startswith("nlohmann/"):
            return f"the header {name}, which the package nlohmann-json3-dev installs,"
        return f"the header {name}" if _CANN_HEADER.fullmatch(name) else None
    if stated := re.search(r"static.assert(?:ion)? failed.*?[:'] \"?(.*?) is not modelled", message):
        return stated[1]
    found = next(filter(None, (pattern.search(message) for pattern in _UNDECLARED)), None)
    if found is None:
        # A missing template, qualifier or macro reads as a syntax error, so look at what the line uses.
        used = r"(?<![.>\w])(?:__\w+|\w+(?=\s*(?:<|::))|[A-Z0-9]+_[A-Z0-9_]+\b)"
        words = re.findall(used, _source_line(place)) if re.match("expected|.*incomplete type", message) else ()
        return next((word for word in words if _is_only_in_cann(word)), None)
    name, scope = found["name"], found.groupdict().get("scope") or ""
    if _is_only_in_cann(name) or (scope.startswith("AscendC::") and name in _documented()):
        return f"{scope}::{name}" if scope else name
    is_cann_host = scope.partition("::")[0] in _HOST_SCOPES or scope.startswith(_HOST_SCOPES[-2:])
    if is_cann_host and not _is_misspelt(name):
        return f"{scope}::{name}"
    # CANN gives the host some of the kernel's constants.
    is_on_host = not {"op_host", "op_api"}.isdisjoint(place.path.parts)
    if is_on_host and scope == "AscendC" and name in _declared("kernel") - _declared("host"):
        return f"AscendC::{name} on the host"
    return None


def _is_only_in_cann(name: str) -> bool:
    if name in _declared():
        return False
    is_listed = name in _documented() or bool(_BUILT_INTO_CANN.fullmatch(name))
    return is_listed or (bool(_CANN_MACRO.fullmatch(name)) and not _is_misspelt(name))


def _is_misspelt(name: str) -> bool:
    return bool(difflib.get_close_matches(name, _declared() - {name}, cutoff=0.9))


@cache
def _documented() -> frozenset[str]:
    return frozenset(re.sub("#.*", "", Path(__file__).with_name("documented_names.txt").read_text("utf-8")).split())


@cache
def _declared(side: str = "") -> frozenset[str]:
    code = (re.sub(r'"[^"\n]*"', "", code_of(header)) for header in (CPP / side).rglob("*.h"))
    return frozenset(word for text in code for word in re.findall(r"\w+", text))


def _source_line(place: Diagnostic) -> str:
    lines = code_of(place.path).split("\n") if place.path.is_file() else []
    return re.sub(r'"[^"]*"', "", "".join(lines[place.line - 1 : place.line]))


def _shown(place: Diagnostic) -> str:
    return f"{place.path.resolve()}:{place.line}"

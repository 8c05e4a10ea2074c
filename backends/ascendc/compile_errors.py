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
    r"(\w+/)*(atvoss|atvc|c_api|simt_api|reg_compute|micro_api|catlass|tensor_api)/.*|kernel_(operator|utils|type)\w*\.h"
    r"|(lib|adv_api|basic_api|ascendc|op_common|opdev|aclnn|acl|graph|register|exe_graph|runtime|tiling|platform|hccl"
    r"|aclnn_kernels|log|toolchain|util|impl|utils|base)/.*"
)
_NAME = r"'(?:[\w:<>, ]*::)?(?P<name>\w+)'"
_SCOPE = r"(?:namespace )?'(?:(?:const|class|struct) )*(?P<scope>[^']*)'"
_UNDECLARED = [
    re.compile(pattern)
    for pattern in (
        rf"{_NAME} (?:is not a member of|in) {_SCOPE}",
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
    r"|aclrt[A-Z]\w+|acl(Create|Destroy|Get)\w+|rt[A-Z]\w+|Nnopbase\w+|ACL(NN)?_[A-Z_]+|GRAPH_[A-Z_]+|(Broadcast|Elewise)Base\w+|Reduce(Op|Tiling)\w+"
)
_HOST_SCOPES = (
    "ge",
    "gert",
    "fe",
    "op",
    "aclTensor",
    "aclOpExecutor",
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
    if gap := _gap(first.text, _source_line(place)):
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


def _gap(message: str, line: str) -> str | None:
    if header := _MISSING_HEADER.search(message):
        name = header[1] or header[2]
        if name.startswith("nlohmann/"):
            return f"the header {name}, which the package nlohmann-json3-dev installs,"
        return f"the header {name}" if _CANN_HEADER.fullmatch(name) else None
    if stated := re.search(r"static.assert(?:ion)? failed.*?[:'] \"?(.*?) is not modelled", message):
        return stated[1]
    found = next(filter(None, (pattern.search(message) for pattern in _UNDECLARED)), None)
    if found is None:
        # A missing template or qualifier reads as a syntax error, so look at what the line uses.
        words = re.findall(r"(?<![.>\w])(?:__\w+|\w+(?=\s*(?:<|::)))", line) if message.startswith("expected") else ()
        return next((word for word in words if _is_only_in_cann(word)), None)
    name, scope = found["name"], found.groupdict().get("scope") or ""
    if _is_only_in_cann(name) or (scope.startswith("AscendC::") and name in _documented()):
        return f"{scope}::{name}" if scope else name
    is_cann_host = scope.partition("::")[0] in _HOST_SCOPES or scope.startswith(_HOST_SCOPES[-2:])
    if is_cann_host and not difflib.get_close_matches(name, _declared() - {name}, cutoff=0.9):
        return f"{scope}::{name}"
    return None


def _is_only_in_cann(name: str) -> bool:
    return (name in _documented() or bool(_BUILT_INTO_CANN.fullmatch(name))) and name not in _declared()


@cache
def _documented() -> frozenset[str]:
    return frozenset(Path(__file__).with_name("documented_names.txt").read_text("utf-8").partition("\n")[2].split())


@cache
def _declared() -> frozenset[str]:
    code = (re.sub(r'"[^"\n]*"', "", code_of(header)) for header in CPP.rglob("*.h"))
    return frozenset(word for text in code for word in re.findall(r"\w+", text))


def _source_line(place: Diagnostic) -> str:
    lines = code_of(place.path).split("\n") if place.path.is_file() else []
    return re.sub(r'"[^"]*"', "", "".join(lines[place.line - 1 : place.line]))


def _shown(place: Diagnostic) -> str:
    return f"{place.path.resolve()}:{place.line}"

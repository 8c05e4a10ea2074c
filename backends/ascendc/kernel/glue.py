"""The C++ that is generated around a kernel: its dtype macros, its tiling struct and the call of its entry."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from harness.backends.ascendc.host.definition import Port, StructField
from harness.backends.ascendc.kernel.constants import dtype_names, format_names
from harness.backends.ascendc.kernel.survey import ENTRY_SUFFIX
from harness.backends.ascendc.source.text import read, without_comments
from harness.backends.ascendc.toolchain import CPP
from harness.core.errors import Unverified

GLUE = CPP / "glue"
ENTRY = "npu_glue_entry"

# Generated lines count as ours wherever a place in the user's source is looked for.
_OURS = f"#line 1 {json.dumps(str(GLUE / 'generated'), ensure_ascii=False)}\n"
_KERNEL_TYPES = {
    "FLOAT": "float",
    "FLOAT16": "half",
    "BF16": "bfloat16_t",
    "DOUBLE": "double",
    "BOOL": "bool",
    "INT4": "AscendC::int4b_t",
    "UINT1": "uint8_t",
    # These chips have no complex types, and move such elements as integers of their size.
    "COMPLEX32": "int32_t",
    "COMPLEX64": "int64_t",
} | {f"{sign}INT{bits}": f"{sign.lower()}int{bits}_t" for sign in ("", "U") for bits in (8, 16, 32, 64)}
_KERNEL_NAME = re.compile(r"\b__global__\b[^;{}#]*?\b(?!__)(\w+)(?=\s*(?:<[^;{}()]*>\s*)?\((?!\())")
_LAUNCH = re.compile(r"[\w:]+\s*(?:<[^;{}]*?>\s*)?<<<[^;{}]*?>>>")


def kernel_type(dtype: int) -> str:
    name = dtype_names().get(dtype, str(dtype))
    if name not in _KERNEL_TYPES:
        raise Unverified(f"kernels for DT_{name} are not modelled")
    return _KERNEL_TYPES[name]


def macros(ports: Sequence[Port], kinds: Sequence[tuple[int, int]], options: Iterable[str]) -> str:
    """`kinds` holds each port's dtype and format."""
    defined = {}
    for port, (dtype, layout) in zip(ports, kinds, strict=True):
        name = port.name.upper()
        name += "_REF" if f"ORIG_DTYPE_{name}" in defined else ""
        if dtype_names()[dtype] in _KERNEL_TYPES:
            defined[f"DTYPE_{name}"] = kernel_type(dtype)
        defined[f"ORIG_DTYPE_{name}"] = f"DT_{dtype_names()[dtype]}"
        defined[f"FORMAT_{name}"] = f"FORMAT_{format_names()[layout]}"
    for option in options:
        if found := re.fullmatch(r"-D(\w+)(?:=(.*))?", option):
            defined[found[1]] = found[2] or "1"
    return _OURS + "".join(f"#define {name} {value}\n" for name, value in defined.items())


def plain_structs(structs: Mapping[str, Sequence[StructField]]) -> str:
    """Laid out as the host's SaveToBuffer writes them."""
    lines = []
    for name, fields in structs.items():
        lines.append(f"struct alignas(8) {name} {{")
        for before, field in zip([None, *fields], fields, strict=False):
            aligned = "alignas(8) " if field.is_struct or (before and before.is_struct) else ""
            lines.append(f"    {aligned}{field.type} {field.name}{f'[{field.length}]' if field.length else ''};")
        lines.append("};")
    return "".join(f"{line}\n" for line in lines)


def kernel_text(file: Path) -> str:
    """The user's file, line for line, with its entries renamed and without `<<<...>>>`, which only CANN can parse."""
    text = read(file)
    code = without_comments(text)
    edits = [(found.end(), found.end(), ENTRY_SUFFIX) for found in _KERNEL_NAME.finditer(code)]
    for found in _LAUNCH.finditer(code) if "<<<" in code else ():
        edits.append((*found.span(), "npu_glue::launch_from_host" + "".join(re.findall(r"\\?\r?\n", found[0]))))
    for start, end, replacement in sorted(edits, reverse=True):
        text = text[:start] + replacement + text[end:]
    return f"#line 1 {json.dumps(str(file), ensure_ascii=False)}\n{text}\n\n"


WRITE_COUNTS = """
extern "C" void __gcov_dump();
extern "C" void __gcov_reset();
extern "C" void npu_glue_write_counts() { __gcov_dump(); __gcov_reset(); }
"""


def entry_call(function: str, template_arguments: Sequence[str], parameters: Sequence[str]) -> str:
    template = f"<{', '.join(template_arguments)}>" if template_arguments else ""
    arguments = ", ".join(f"npu_glue::Argument{{arguments[{index}]}}" for index in range(len(parameters)))
    declaration = f'extern "C" __attribute__((visibility("default"))) void {ENTRY}(uint8_t** arguments)'
    pointer = f"&::{function}{template}"
    if not template:  # a template may have the same name
        pointer = f"static_cast<void (*)({', '.join(each.partition('=')[0] for each in parameters)})>({pointer})"
    # `harness debug --gdb` stops at this address.
    address = f'extern "C" {{ void* npu_glue_kernel = reinterpret_cast<void*>({pointer}); }}\n'
    return f"{_OURS}{address}{declaration} {{ ::{function}{template}({arguments}); }}\n"

"""Which of a folder's files make up one operator on one chip, and the options that its CMake files give them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from harness.backends.ascendc.chips import Family
from harness.backends.ascendc.source.catalog import OperatorSource, defined_in
from harness.backends.ascendc.source.functions import is_api_source
from harness.backends.ascendc.source.text import code_of, folded, read, sources_under

_FOR_ONE_CHIP = re.compile(r"(?:^|[/_])(arch\d\d|ascend\d{3}[bp]?(?:_\d\d)?|apt(?=\.))(?=[/_.])")
_REGISTERS_TILING = re.compile(r"\bIMPL_OP_OPTILING\b|\.\s*(?:Set)?Tiling\s*\(")
_KERNEL_OPTIONS = re.compile(
    r"\b(add_ops_compile_options|npu_op_kernel_options|add_kernel_sources|ascendc_compile_\w+)\s*\(([^)]*)\)"
)


def host_files(operator: OperatorSource, family: Family) -> list[Path]:
    """Its definition, shape inference and tiling. Helpers that only a symbol leads to are left to the linker."""
    folder = operator.host_folder
    code = {file: code_of(file) for file in sources_under(folder) if not is_api_source(file)}
    code = {
        file: text for file, text in code.items() if "__global__" not in text and not re.search(r"\bmain\s*\(", text)
    }
    named = re.compile(rf"\b{operator.name}\b")
    if any(name != operator.name for file in code for name in defined_in(file)):
        code = {file: text for file, text in code.items() if file == operator.definition_file or named.search(text)}
    files = [file for file in code if _rank(file, operator, family) < 2]
    if not any(_REGISTERS_TILING.search(code[file]) for file in files):
        own = any(map(_REGISTERS_TILING.search, code.values()))
        files = list(code) if own else files + _tiling_among_siblings(operator, family)
    return list(dict.fromkeys([operator.definition_file, *files]))


def kernel_file(operator: OperatorSource, family: Family, names: Sequence[str]) -> Path | None:
    """`names` are those that the definition gives the kernel's file and function."""
    wanted = [folded(name) for name in names]
    found = []
    for file in sources_under(operator.kernel_folder):
        stem = folded(_FOR_ONE_CHIP.sub("", file.name).partition(".")[0])
        entries = [folded(name) for name in re.findall(r"__global__[^;{(]*?(\w+)\s*\(", code_of(file))]
        if stem in wanted or set(entries) & set(wanted):
            place = wanted.index(stem) if stem in wanted else len(wanted)
            found.append((not entries, _rank(file, operator, family), place, len(file.parts), file))
    return min(found)[-1] if found else None


def has_kernel(operator: OperatorSource, family: Family) -> bool:
    """As far as the text tells, without building its definition."""
    files = [file for file in sources_under(operator.kernel_folder) if _rank(file, operator, family) < 2]
    chips = re.findall(r'"(ascend\d\w*)"', code_of(operator.definition_file))
    return (not chips or family.name in chips) and any(b"__global__" in file.read_bytes() for file in files)


def inference_files(operator: OperatorSource) -> list[Path]:
    """Its definition and shape inference alone."""
    files = [file for file in sources_under(operator.host_folder) if b"IMPL_OP_INFERSHAPE" in file.read_bytes()]
    return list(dict.fromkeys([operator.definition_file, *files]))


def is_generated(operator: OperatorSource) -> bool:
    """Whether its build generates its aclnn function."""
    return not any(re.search(r"\bACLNNTYPE\s+aclnn_(exclude|inner)", read(file)) for file in cmake_files(operator))


def kernel_options(operator: OperatorSource, op_type: str, family: Family) -> list[str]:
    """The words in the calls that set a kernel's compile options. CMake's conditions and variables are not followed."""
    words = []
    for file in cmake_files(operator):
        for call, arguments in _KERNEL_OPTIONS.findall(re.sub(r"#[^\n]*", "", read(file))):
            given = arguments.replace('"', " ").replace(";", " ").split()
            chips = [word.lower() for word in given if re.match(r"ascend\d", word, re.I)]
            for_it = call.startswith(("add_kernel", "ascendc")) or "ALL" in given or op_type in given
            if for_it and (not chips or any(chip.startswith(family.name) for chip in chips)):
                words += [word for word in given if word.startswith("-") and "$" not in word]
    return words


def binary_lists(operator: OperatorSource, family: Family) -> list[Path]:
    """These say which kernels a repository builds ahead of time."""
    return sorted(operator.host_folder.glob(f"config/{family.name}/*_binary.json"))


def matched_by_size(operator: OperatorSource, family: Family) -> set[str]:
    """The inputs and outputs for which a kernel serves every dtype of the size that it was built for."""
    entries = (each for file in binary_lists(operator, family) for each in re.findall(r"\{[^{}]*\}", read(file)))
    return {name for entry in entries if '"DtypeByte"' in entry for name in re.findall(r'"name"\s*:\s*"(\w+)"', entry)}


def cmake_files(operator: OperatorSource) -> list[Path]:
    folders = dict.fromkeys((operator.folder, operator.host_folder, operator.kernel_folder))
    return [file for folder in folders if (file := folder / "CMakeLists.txt").is_file()]


def defining(symbols: Iterable[str], files: Iterable[Path], family: Family) -> list[Path]:
    """Those of the files that seem to define one of the symbols. A folder for another chip is left out."""
    # Each symbol's name, with the class or namespace that holds it.
    names = {tuple(re.sub(r"\[abi:\w+\]|\(.*|<.*", "", symbol).split()[-1].split("::")[-2:]) for symbol in symbols}
    found = []
    for file in files:
        if not all(_serves(mark, family) for mark in _FOR_ONE_CHIP.findall(f"{file.parent.name}/")):
            continue
        content = file.read_bytes()
        spelt = "|".join(re.escape(name[-1]) for name in names if _may_define(content, name))
        # A definition begins at the margin, and its parameters are followed by a body.
        pattern = rf"^(?!static\b)(?:\w[^\n;(=]*)?\b(?:{spelt})(?:::~?\w+)?\s*(?:\([^;{{]*\{{|=)"
        if spelt and re.search(pattern, code_of(file), re.M):
            found.append(file)
    return found


def _may_define(content: bytes, name: Sequence[str]) -> bool:
    """A function of the same name in another namespace is not the one."""
    if not all(part.encode() in content for part in name):
        return False
    owner, own = re.escape(name[0]), re.escape(name[-1])
    return len(name) == 1 or bool(re.search(rf"namespace\s+[\w:]*\b{owner}\b|\b{owner}\s*::\s*{own}".encode(), content))


def _tiling_among_siblings(operator: OperatorSource, family: Family) -> list[Path]:
    """A family of operators may share one tiling file."""
    files = sorted(operator.folder.parent.glob("*/op_host/*tiling*.cpp"))
    wanted = folded(f"IMPL_OP_OPTILING({operator.name})")
    return [file for file in files if wanted in folded(read(file)) and _rank(file, operator, family) < 2]


def _rank(file: Path, operator: OperatorSource, family: Family) -> int:
    """0 for this chip alone, 1 for any, 2 for another."""
    inside = file.is_relative_to(operator.folder)
    marks = _FOR_ONE_CHIP.findall(str(file.relative_to(operator.folder)) if inside else file.name)
    return 1 if not marks else 0 if all(_serves(mark, family) for mark in marks) else 2


def _serves(mark: str, family: Family) -> bool:
    return mark in (family.name, *family.folders) or (mark == "ascend910b" and family.is_split)

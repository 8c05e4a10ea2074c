"""Judge one tensor file against another, or two folders of them: .npy, .safetensors, .pt, or raw .bin."""

from __future__ import annotations

import re
from argparse import ArgumentParser, Namespace
from pathlib import Path

from harness.cli import standard_option
from harness.core import dtypes
from harness.core.errors import HarnessError


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("actual", type=Path, metavar="ACTUAL", help="the output to judge")
    parser.add_argument("expected", type=Path, metavar="EXPECTED", help="its golden, which may be of a wider float")
    parser.add_argument("--dtype", help="of the output, where its file does not say it or stores it as another")
    parser.add_argument("--expected-dtype", metavar="DTYPE", help="likewise of the golden, where it differs")
    parser.add_argument(
        "--shape", metavar="2,3,...", help="of the tensors (for a raw file by default the other's, or flat)"
    )
    parser.add_argument("--key", metavar="NAME", help="which tensor, where a file holds several")
    parser.add_argument("--benchmark", type=Path, metavar="FILE", help="the third tensor of a double benchmark")
    standard_option.add_to(parser, "the precision standard (default strict)")


def execute(arguments: Namespace) -> int:
    try:
        dtype, expected_dtype = (dtypes.parse(n) if n else None for n in (arguments.dtype, arguments.expected_dtype))
    except ValueError as error:
        raise HarnessError(str(error)) from None
    shape = None if arguments.shape is None else _shape(arguments.shape)
    standard = standard_option.chosen(arguments, "strict")
    assert standard is not None

    from harness.debug.file_comparison import TensorFile, compare_files
    from harness.debug.folder_comparison import compare_folders
    from harness.reports.text import printable

    files = (
        TensorFile(arguments.actual, dtype, shape, arguments.key),
        TensorFile(arguments.expected, expected_dtype or dtype, shape, arguments.key, not expected_dtype),
        arguments.benchmark and TensorFile(arguments.benchmark, dtype, shape, arguments.key, True),
    )
    if arguments.actual.is_dir() or arguments.expected.is_dir():
        passed, lines = compare_folders(*files, standard)
    else:
        comparison, lines = compare_files(*files, standard)
        passed = comparison.passed
    if arguments.actual.samefile(arguments.expected):
        lines.insert(0, f"warning: {arguments.actual} was compared with itself, which shows nothing")
    print(printable("\n".join(lines)))
    return 0 if passed else 1


def _shape(text: str) -> tuple[int, ...]:
    """As people write it: 2,3 or 2x3 or [2, 3]."""
    words = [word for word in re.split(r"[\s,xX*]+", text.strip().strip("[]()")) if word]
    if not all(word.isdecimal() and len(word) < 19 for word in words):
        raise HarnessError(f"--shape {text}: write whole numbers, such as 2,3,17")
    return tuple(map(int, words))

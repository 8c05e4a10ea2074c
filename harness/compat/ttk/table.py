"""A CSV file as rows of parsed cells, by column name."""

from __future__ import annotations

import csv
import difflib
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness.compat.ttk import literals
from harness.core.errors import Problem

Cells = dict[str, Any]  # without the blank ones

# In place of a column's name: why the row cannot be read.
DEFECT = "defect"

MAX_ROWS = 200_000
MAX_PROBLEMS = 1000
REQUIRED = ("api_name", "tensor_view_shapes", "tensor_dtypes")
KERNEL_REQUIRED = ("op_name", "input_shapes", "input_dtypes", "output_shapes", "output_dtypes")
ATTRIBUTES = ("attributes", *(f"attributes{number}" for number in range(1, 10)))
# Columns that change what a row tests, in ways that are not implemented.
UNSUPPORTED = (
    "manual_tensor_binaries",
    "manual_input_binaries",
    "manual_golden_binaries",
    "batch_seed",
    "batch_axis",
    "batch_slice_info",
    "device_ids",
    "my_rank",
)
_TEXT = ("testcase_name", "api_name", "network_name", "remark", "dump_file_prefix", "priority", "soc_series")
_LITERAL = (
    "tensor_view_shapes",
    "tensor_dtypes",
    "tensor_formats",
    "tensor_view_strides",
    "tensor_view_offsets",
    "tensor_storage_shapes",
    "output_tensor_indexes",
    "output_inplace_indexes",
    "scalar_dtypes",
    "scalar_data_ranges",
    "input_data_ranges",
    "precision_tolerances",
    "absolute_precision",
    "is_enabled",
    *ATTRIBUTES,
)
_OF_KERNELS = tuple(
    f"{side}_{column}"
    for side in ("input", "output")
    for column in ("shapes", "dtypes", "formats", "ori_shapes", "ori_formats")
)
_COLUMNS = (*_TEXT, *_LITERAL, *UNSUPPORTED)
_KERNEL_COLUMNS = (
    "op_name",
    *_OF_KERNELS,
    *(name for name in _COLUMNS if not name.startswith(("tensor_", "scalar_", "api_"))),
)
_HEADER = re.compile(r"\b(?:testcase.?name|api.?name|op.?name|tensor.?view.?shapes|tensor.?dtypes)\b", re.IGNORECASE)


def header(text: str) -> tuple[int, str, list[str]] | None:
    """The header's line number, delimiter and column names. A spreadsheet may have put a title above it."""
    for number, line in zip(range(1, 21), io.StringIO(text, newline=""), strict=False):
        delimiter = max(",;\t|", key=line.count)
        names = [re.sub(r"[\s-]+", "_", name.strip(" \t\r\n\"'\xa0").lower()) for name in line.split(delimiter)]
        if _HEADER.search(line) and sum(map(bool, names)) > 1:
            return number, delimiter, names
    return None


def is_kernel_mode(names: list[str]) -> bool:
    return "op_name" in names and "api_name" not in names


def _columns(names: list[str]) -> tuple[str, ...]:
    return _KERNEL_COLUMNS if is_kernel_mode(names) else _COLUMNS


def rows(text: str, path: Path, problems: list[Problem]) -> Iterator[tuple[int, Cells]]:
    """Each row with its line. What spoils the whole file goes into `problems`."""
    if not text.strip():
        return
    header_line, delimiter, names = header(text) or (1, ",", [])
    problems += _header_problems(names, path, header_line)
    if problems:
        return
    # Strict parsing keeps an unclosed quote from swallowing rows, but would also refuse blanks after a closing one.
    trimmed = re.sub(rf'" +(?={re.escape(delimiter)}|\r|$)', '"', text, flags=re.MULTILINE)
    lines = io.StringIO(trimmed, newline="").readlines()[header_line:]
    if len(lines) > MAX_ROWS:
        problems.append(Problem(path, f"more lines than the limit of {MAX_ROWS:,}", suggestion="split the file"))
        return
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = header_line + 1
    try:
        for row in reader:
            texts = [cell.strip() for cell in row]
            if any(texts) and not texts[0].startswith("#"):
                yield line, _cells(names, texts, path, line, problems)
            line = header_line + reader.line_num + 1
            if len(problems) >= MAX_PROBLEMS:
                problems.append(Problem(path, f"stopped reading after {MAX_PROBLEMS} problems"))
                return
    except csv.Error as error:
        problems.append(Problem(path, f"not valid CSV: {error}", line, suggestion="check the row's quotes"))


def _header_problems(names: list[str], path: Path, line: int) -> Iterator[Problem]:
    """TTK's columns vary between its revisions, so only an unknown one that looks like a slip is refused."""
    columns = _columns(names)
    absent = [column for column in columns if column not in names]
    for name in dict.fromkeys(filter(None, names)):
        if name in columns and names.count(name) > 1:
            yield Problem(path, "the column is repeated", line, name, "keep one")
        elif name.startswith(("stc_", "dyn_")):  # of earlier revisions, and no slip
            continue
        elif name not in columns and (meant := difflib.get_close_matches(name, absent, n=1, cutoff=0.85)):
            absent.remove(meant[0])
            yield Problem(path, "unknown column", line, name, f"did you mean '{meant[0]}'?")
    for name in KERNEL_REQUIRED if is_kernel_mode(names) else REQUIRED:
        if name in absent:
            yield Problem(path, "the column is missing", line, name, "a TTK case file needs it")


def _cells(names: list[str], texts: list[str], path: Path, line: int, problems: list[Problem]) -> Cells:
    cells: Cells = {}
    columns = _columns(names)
    if any(texts[len(names) :]):
        cells[DEFECT] = f"the row has {len(texts)} cells and the header {len(names)}; quote a cell that holds commas"
    for name, text in zip(names, texts, strict=False):
        if text and name in columns:
            try:
                cells[name] = literals.parse(text) if name in _LITERAL or name in _OF_KERNELS else text
            except literals.HoldsCode as error:
                problems.append(Problem(path, str(error), line, name, "write the value itself"))
            except ValueError as error:
                cells.setdefault(DEFECT, f"{name}: {error}")
    return cells

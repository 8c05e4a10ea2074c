"""`atk case`: a design expanded into ATK's result/ folder."""

from __future__ import annotations

import csv
import json
import math
from pathlib import Path

from harness.compat.atk.command import case_files
from harness.compat.atk.command.log import LEVELS, now
from harness.compat.atk.command.sheets import Row, write_workbook
from harness.compat.atk.command.syntax import Subcommand, listed, one_of, whole
from harness.compat.atk.design import records
from harness.compat.atk.design.config import DEFAULT_SEED
from harness.compat.atk.design.expansion import Options, expand
from harness.compat.atk.design.records import Record
from harness.compat.atk.design.template import template_for
from harness.compat.atk.entries import ATTR_TYPES, element_type
from harness.core.errors import HarnessError
from harness.reports.folder import replacing, writing
from harness.reports.text import printable

_ENTRY_COLUMNS = ("type", "dtype", "shape", "range_values")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\n")


def generate(flags: Subcommand) -> int:
    flags.last("log", one_of(LEVELS))
    for warning in flags.ignored.values():
        case_files.warn(warning)
    if prototype := flags.last("api_info", str):
        if others := sorted(flags.values.keys() - {"api_info", "log"}):
            raise HarnessError(f"--api_info writes a design, and cannot be combined with --{others[0]}")
        return _write_template(prototype)
    design = flags.last("case_file", Path)
    if design is None:
        raise HarnessError("atk case needs -f DESIGN.yaml")
    stem = design.stem
    folder = Path("result", stem)
    target = folder / "json" / f"all_{stem}.json"
    case_files.require_target(target, (".json",), design)
    cases = expand_design(design, flags)
    case_files.write_records(cases, target)
    rows = [["id", "name", "aclnn_name", "is_boundary", *_ENTRY_COLUMNS], *map(_row, cases)]
    _write_csv(rows, folder / "csv" / f"{stem}.csv")
    write_workbook({"cases": rows}, folder / "excel" / f"{stem}{now():%Y-%m-%d-%H-%M-%S}.xlsx")
    return 0


def expand_design(design: Path, flags: Subcommand) -> list[Record]:
    seed = flags.last("seed", whole)
    options = Options(
        plugins=tuple(flags.all("plugin_path", Path)),
        seed=DEFAULT_SEED if seed is None else seed,
        dtype_numbers=flags.last("dtype_numbers", whole),
        extra_numbers=flags.last("extra_numbers", lambda text: "all" if text.lower() == "all" else whole(text)),
        dtype_filter=tuple(name for names in flags.all("dtype_filter", _dtypes) for name in names),
        perf_standard=flags.last("perf_standard", _ratios),
    )
    cases, warnings = expand(design, options)
    for warning in warnings:
        case_files.warn(warning)
    return cases


def _dtypes(text: str) -> list[str]:
    names = listed(text.lower())
    for name in names:
        if name not in ATTR_TYPES:
            element_type(name)
    return names


def _ratios(text: str) -> tuple[float, ...]:
    ratios = tuple(map(float, listed(text)))
    if len(ratios) != 2 or not all(0 <= ratio < math.inf for ratio in ratios):
        raise ValueError("expected two ratios, such as 1.0,2.0")
    return ratios


def _row(case: Record) -> Row:
    entries = list(records.entries(case))
    columns = [json.dumps([entry.get(key) for entry in entries], ensure_ascii=False) for key in _ENTRY_COLUMNS]
    return [case["id"], case["name"], case["aclnn_name"], case["is_boundary"], *columns]


def _write_csv(rows: list[Row], path: Path) -> None:
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as stream:
        csv.writer(stream).writerows([_as_text(cell) for cell in row] for row in rows)


def _as_text(cell: object) -> object:
    """CSV has no cell types, and a spreadsheet takes a leading apostrophe for 'this is text'."""
    return "'" * cell.startswith(_FORMULA_STARTS) + printable(cell) if isinstance(cell, str) else cell


def _write_template(prototype: str) -> int:
    op, text = template_for(prototype)
    target = Path(f"{op}.yaml")
    with writing(target):
        if target.exists():
            raise HarnessError(f"{target} exists already, and is left as it is")
    with replacing(target) as stream:
        stream.write(text)
    print(f"{text}# wrote {target}")
    return 0

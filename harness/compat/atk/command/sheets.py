"""Spreadsheets in which text stays text."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell

from harness.reports.folder import temporary_for, writing
from harness.reports.text import printable

Row = list[Any]

_CELL_CHARACTERS = 32_767  # Excel's limit
_EXACT_INTEGERS = 2**53


def write_workbook(sheets: Mapping[str, Iterable[Row]], path: Path) -> None:
    temporary = temporary_for(path)
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        workbook = Workbook(write_only=True)
        for title, rows in sheets.items():
            sheet = workbook.create_sheet(title)
            sheet.freeze_panes = "A2"
            for row in rows:
                sheet.append([_cell(sheet, value) for value in row])
        try:
            workbook.save(temporary)
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)


def _cell(sheet: Any, value: Any) -> Any:
    if value is None or isinstance(value, float) or (isinstance(value, int) and abs(value) < _EXACT_INTEGERS):
        return value
    cell = WriteOnlyCell(sheet, printable(str(value))[:_CELL_CHARACTERS])
    cell.data_type = "s"  # openpyxl takes `=...` for a formula and `#N/A` for an error
    return cell

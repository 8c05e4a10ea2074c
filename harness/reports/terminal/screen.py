"""Lines and tables that fit the terminal. In a pipe nothing is wrapped or cut, unless COLUMNS gives a width."""

from __future__ import annotations

import errno
import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from rich.cells import cell_len, set_cell_size
from rich.console import Console

from harness.reports.text import printable

_GAP = "  "
_BREAK = re.compile(r" (?![-\d, ]{1,40}\])")  # a space that is not inside a shape or an index
_NARROWEST = 40
_LEAST_FOR_NAMES = 36
_LEAST_FOR_REMARK = 16


@contextmanager
def even_if_hung_up() -> Iterator[None]:
    """A terminal that has gone away must not cost the run its reports or its exit status."""
    try:
        yield
    except OSError as error:
        if error.errno != errno.EIO:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


@dataclass(frozen=True)
class Column:
    title: str
    is_figure: bool = True
    spare: int = 0  # where the table is too wide, the highest goes first; 0 always stays


@dataclass(frozen=True)
class Row:
    cells: Sequence[str]
    style: str | None = None
    remark: str = ""  # follows the cells, as far as there is room


class Screen:
    def __init__(self) -> None:
        self.console = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)

    @property
    def width(self) -> int:
        columns = shutil.get_terminal_size((0, 0)).columns
        return max(columns, _NARROWEST) if columns else sys.maxsize

    @even_if_hung_up()
    def say(self, text: str = "", style: str | None = None) -> None:
        """As it is."""
        if self.console.is_terminal:
            self.console.out(printable(text), style=style, highlight=False)
        else:
            print(printable(text))

    @even_if_hung_up()
    def flush(self) -> None:
        self.console.file.flush()

    def paragraph(self, text: str, style: str | None = None) -> None:
        """Wrapped between words, so that a path stays whole, and indented below its first line."""
        for line in printable(text).split("\n"):
            words = line.lstrip(" ")
            indent = " " * (len(line) - len(words))
            self.say("\n".join(_filled(_BREAK.split(words), indent, f"{indent}  ", self.width)), style)

    def command(self, label: str, command: str) -> None:
        """Wrapped as a shell would read it."""
        words = [label]
        for word in (printable(shlex.quote(word)) for word in shlex.split(command)):
            is_value = words[-1].startswith("-") and " " not in words[-1] and not word.startswith("-")
            words.append(f"{words.pop()} {word}" if is_value else word)
        self.say(" \\\n".join(_filled(words, "", "    ", self.width - len(" \\"))))

    def table(self, columns: Sequence[Column], rows: Sequence[Row]) -> None:
        """The first column holds names, which lose their start if need be: their end is what `-k` takes."""
        # Not rich's Table, which takes seconds for thousands of rows.
        rows = [Row([column.title for column in columns], "bold"), *rows]
        cells = [[printable(cell) for cell in row.cells] for row in rows]
        width = self.width
        widths = _fitted(columns, [max(map(cell_len, column)) for column in zip(*cells, strict=True)], width)
        self.say()
        for row, texts in zip(rows, cells, strict=True):
            line = _GAP.join(_padded(texts[i], size, columns[i].is_figure) for i, size in widths.items())
            room = width - cell_len(line) - len(_GAP)
            if (remark := printable(row.remark)) and room >= _LEAST_FOR_REMARK:
                line += _GAP + (remark if cell_len(remark) <= room else f"{set_cell_size(remark, room - 3)}...")
            self.say(line.rstrip(), row.style)


def _filled(words: Iterable[str], indent: str, hanging: str, width: int) -> Iterator[str]:
    first, *rest = words
    line = indent + first
    for word in rest:
        if word and cell_len(line) + 1 + cell_len(word) > width:
            yield line.rstrip()
            line = hanging + word
        else:
            line += f" {word}"
    yield line


def _fitted(columns: Sequence[Column], natural: Sequence[int], width: int) -> dict[int, int]:
    """The width of each column that is shown, by its position."""
    widths = dict(enumerate(natural))

    def left_for_names() -> int:
        return width - sum(size + len(_GAP) for position, size in widths.items() if position)

    wanted = min(natural[0], max(_LEAST_FOR_NAMES, width // 2))
    for position in sorted(widths, key=lambda position: -columns[position].spare):
        if columns[position].spare and left_for_names() < wanted:
            del widths[position]
    widths[0] = min(natural[0], max(left_for_names(), len("...x")))
    return widths


def _padded(text: str, width: int, to_the_right: bool) -> str:
    if cell_len(text) > width:
        text = f"...{set_cell_size(text[::-1], width - 3)[::-1]}"
    gap = " " * (width - cell_len(text))
    return gap + text if to_the_right else text + gap

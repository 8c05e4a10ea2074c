"""The list of modelled APIs in docs/ascendc.md, read from the headers. `make api-list` runs this on that file."""

from __future__ import annotations

import re
import sys
from pathlib import Path

from harness.backends.ascendc.source.text import read, without_comments
from harness.backends.ascendc.toolchain import CPP

MARK = "<!-- The rest of this page is written by `make api-list`. -->\n"
_INTERNAL = re.compile(r"^namespace (npu_\w+) \{$.*?^\}  // namespace \1$", re.M | re.S)
# Functions, classes, and the macros that stamp out an instruction's overloads, all at the margin.
_DECLARED = re.compile(
    r"^(?:(?:inline |constexpr )*[\w:<>*&]+ (?=[A-Z]+[a-z]\w*\()"
    r"|(?:class|struct) |NPU_(?:MODEL_\w+|HOST_TILING)\(\s*)([A-Z]\w+)",
    re.M,
)


def families() -> dict[str, list[str]]:
    """The names that each header declares, by the title in its first comment."""
    found = {}
    host = [CPP / "host/include/npu_host" / name for name in ("tiling_api.h", "library_tiling.h")]
    for text in map(read, [*sorted((CPP / "kernel/include/api").rglob("*.h")), *host]):
        if names := sorted(set(_DECLARED.findall(without_comments(_INTERNAL.sub("", text))))):
            found[re.split(r"[.:](?:\s|$)|\n(?!//)", text.removeprefix("// "))[0].replace("\n// ", " ")] = names
    return found


def table() -> str:
    rows = [f"| {title} | {', '.join(f'`{name}`' for name in names)} |" for title, names in families().items()]
    return "\n".join(["", "| Family | Names |", "|---|---|", *rows, ""])


if __name__ == "__main__":
    page = Path(sys.argv[1])
    page.write_text(page.read_text("utf-8").partition(MARK)[0] + MARK + table(), "utf-8")

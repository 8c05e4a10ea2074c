"""The list of modelled APIs in docs/ascendc.md, read from the headers. `make api-list` runs this on that file."""

from __future__ import annotations

import re
import sys
from pathlib import Path

from harness.backends.ascendc.source.text import read, without_comments
from harness.backends.ascendc.toolchain import CPP

MARK = "<!-- The rest of this page is written by `make api-list`. -->\n"
# Functions, classes, and the macros that stamp out an instruction's overloads, all at the margin.
_DECLARED = re.compile(
    r"^(?:(?:inline |constexpr )*[\w:<>*&]+ (?=[A-Z][a-z]\w*\()|(?:class|struct) |NPU_MODEL_\w+\()([A-Z]\w+)", re.M
)


def table() -> str:
    rows = ["| Family | Names |", "|---|---|"]
    headers = [*sorted((CPP / "kernel/include/api").rglob("*.h")), CPP / "host/include/npu_host/tiling_api.h"]
    for text in map(read, headers):
        if names := sorted(set(_DECLARED.findall(without_comments(text)))):
            title = re.split(r"[.:](?:\s|$)|\n(?!//)", text.removeprefix("// "))[0].replace("\n// ", " ")
            rows.append(f"| {title} | {', '.join(f'`{name}`' for name in names)} |")
    return "\n" + "\n".join(rows) + "\n"


if __name__ == "__main__":
    page = Path(sys.argv[1])
    page.write_text(page.read_text("utf-8").partition(MARK)[0] + MARK + table(), "utf-8")

"""report.html: one file that needs no network. The results are embedded as JSON, and the page draws them."""

from __future__ import annotations

import base64
import hashlib
from html import escape
from pathlib import Path
from string import Template

from harness.reports.folder import replacing
from harness.reports.headline import headline_of
from harness.reports.html.data import json_pieces
from harness.reports.report import FAILED, GOOD, Report
from harness.reports.text import elapsed, printable

NAME = "report.html"
# They make one script, in which each may use at once what those before it define.
_SCRIPTS = (
    *("dom", "model", "address", "table", "pictures", "source"),
    *("case", "cases", "operators", "baseline", "failures", "main"),
)


def write(report: Report, path: Path) -> None:
    style = _asset("page.css")
    script = "".join(_asset(f"script/{name}.js") for name in _SCRIPTS)
    headline = headline_of(report)
    facts = [f"seed {report.seed}", elapsed(report.seconds), *(" ".join(pair) for pair in report.versions.items())]
    facts += [f"shard {report.shard.index}/{report.shard.count}"] if report.shard else []
    facts += [f"{report.resumed:,} results kept from an earlier run"] if report.resumed else []
    texts = {
        "verdict": headline.verdict,
        "why": headline.why,
        "tone": {GOOD: "passed", FAILED: "failed"}.get(report.exit_status, "unverified"),
        "counts": headline.counts,
        "backend": report.backend,
        "backend_line": "Emulated " * report.emulated + report.backend_line,
        "backend_tone": "caution" if report.emulated or report.backend == "none" else "",
        "facts": " · ".join(facts),
        "style_digest": _digest(style),
        "script_digest": _digest(script),
    }
    fields = {name: escape(printable(text)) for name, text in texts.items()} | {"style": style, "script": script}
    fields["warnings"] = "".join(
        f'<p class="caution warning">Warning: {escape(printable(warning.message))}</p>\n' for warning in report.warnings
    )
    before, after = (Template(part).substitute(fields) for part in _asset("page.html.txt").split("$data"))
    with replacing(path) as stream:
        stream.write(before)
        # Only a `<` can end a script element or open a comment in one.
        stream.writelines(piece.replace("<", "\\u003c") for piece in json_pieces(report))
        stream.write(after)


def placeholder(reason: str) -> str:
    head = '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">\n<title>No verdict</title>\n'
    return f"{head}<h1>No verdict</h1>\n<pre>{escape(printable(reason))}</pre>\n</html>\n"


def _asset(name: str) -> str:
    return Path(__file__).parent.joinpath(name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    """How the content security policy names the only script and style that the page may use."""
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()

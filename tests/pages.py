"""Reports that are made up, for tests of how they are shown."""

from collections import Counter

from harness.reports import html
from harness.reports.report import Report, summarise

HOSTILE = "</script><!--<script><img src=x onerror=alert(1)> &amp; $data 算子"


def report_of(cases, **facts):
    summary = summarise(Counter(case.status for case in cases))
    return Report(**{"backend": "emu", "emulated": True, **facts}, cases=cases, summary=summary)


def written(folder, cases, **facts):
    """The text of the page, which is also left in the folder."""
    html.write(report_of(cases, **facts), folder / "report.html")
    return (folder / "report.html").read_text(encoding="utf-8")

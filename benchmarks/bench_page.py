"""How long report.html takes to write, and to open in Chromium, for a large run."""

from __future__ import annotations

import random
import shutil
import tempfile
import time
from collections import Counter
from pathlib import Path

from measure import MB
from playwright.sync_api import Page, sync_playwright

from harness.core.results import Comparison, Result, Source, WorstElement
from harness.reports import html
from harness.reports.report import Report, summarise

CASES, OPERATORS = 30_000, 600
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now() / 1000))))"


def made_up(number: int, fails: bool) -> Result:
    draw = random.Random(number)
    op, dtype, shape = f"aclnnOp{number % OPERATORS}", draw.choice(("fp16", "bf16", "fp32")), (draw.randrange(99), 129)
    name = f"family/{op.lower()}.yaml::sizes{number}[{dtype},{shape[0]}x{shape[1]}]"
    reason = f"{draw.randrange(99)} of {shape[0] * shape[1]} elements are past the limit" * fails
    metrics = {key: draw.random() for key in ("max_abs_error", "max_rel_error", "max_ulp")}
    worst = WorstElement((0, 7), draw.random(), draw.random(), draw.random(), draw.random())
    used = draw.random() + 100 * fails
    output = Comparison("out", not fails, "strict", reason, dtype, shape, limit_used=used, worst=worst, **metrics)
    facts = {"dtype": dtype, "shape": shape, "golden": Source(op, "built-in"), "kernel": Source(op, "built-in")}
    rerun = f"harness run cases/family/{op.lower()}.yaml -k '{name}' --backend emu --out harness-out/rerun" * fails
    return Result(name, "", op, "failed" if fails else "passed", reason, "strict", (output,), rerun=rerun, **facts)


def seconds_to_open(page: Page, address: str) -> tuple[float, float]:
    """On the clock, and of CPU in the page's main thread, which other work on the machine hardly changes."""
    page.goto("about:blank")
    meter = page.context.new_cdp_session(page)
    meter.send("Performance.enable", {"timeDomain": "threadTicks"})
    page.goto(address)
    seconds = page.evaluate(PAINTED)
    metrics = {each["name"]: each["value"] for each in meter.send("Performance.getMetrics")["metrics"]}
    meter.detach()
    return seconds, metrics["TaskDuration"]


def main() -> None:
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        print("The HTML report is not measured: Chromium is not on PATH")
        return
    print(f"report.html with {CASES:,} cases, from navigation to first paint, best of 3 (target: under 2 s)")
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        page, file = playwright.chromium.launch(executable_path=chromium).new_page(), Path(scratch, html.NAME)
        for failing in (0, CASES // 10, CASES):
            cases = [made_up(number, number < failing) for number in range(CASES)]
            summary = summarise(Counter(case.status for case in cases))
            started = time.process_time()
            html.write(Report(backend="emu", emulated=True, cases=cases, summary=summary), file)
            written = f"{file.stat().st_size / MB:.1f} MB, written in {time.process_time() - started:.1f} s of CPU"
            print(f"  {failing:,} failing: {written}")
            for label, view in (("first view", ""), ("list of cases", "view=cases")):
                seconds, busy = min(seconds_to_open(page, f"{file.as_uri()}#{view}") for _ in range(3))
                print(f"    {label}: {seconds:.2f} s, {busy:.2f} s of CPU")


if __name__ == "__main__":
    main()

"""A task's results in ATK's words: its spreadsheet, and the closing lines of its log."""

from __future__ import annotations

import json
import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from harness.compat.atk.command.log import now
from harness.compat.atk.command.nodes import Node
from harness.compat.atk.command.performance import Speed
from harness.compat.atk.command.plan import Plan
from harness.compat.atk.command.selection import Chosen
from harness.compat.atk.command.sheets import Row, write_workbook
from harness.compat.atk.command.trial import RAN_ONLY
from harness.compat.atk.design import records
from harness.core.results import RED, Result
from harness.reports.report import Report
from harness.reports.text import counts_text

_RAN, _FAILED, _TIMEOUT, _SKIPPED = "SUCCESS", "FAILED", "TIMEOUT", "SKIPPED"


class TaskReport:
    def __init__(
        self, plan: Plan, chosen: Sequence[Chosen], reports: dict[Node, Report], speeds: dict[Node, Speed]
    ) -> None:
        self._speeds = speeds
        self._plan = plan
        self._chosen = chosen
        self._reports = reports
        self._report = reports[plan.tested]
        self._results = list(self._report.cases)

    @cached_property
    def _runs(self) -> Counter[str]:
        return Counter(map(self._run_status, self._results))

    @property
    def ran(self) -> int:
        return self._runs[_RAN]

    @property
    def verdict(self) -> str:
        """`Pass` needs every case to have been compared and to have passed."""
        summary = self._report.summary
        if summary["failed"] or summary["error"]:
            return "Failed"
        return "Pass" if self._plan.compares and 0 < summary["passed"] == len(self._results) else "Unverified"

    def closing_lines(self) -> list[str]:
        failed = self._runs[_FAILED] + self._runs[_TIMEOUT]
        not_run = f", not run {self._runs[_SKIPPED]}" if self._runs[_SKIPPED] else ""
        return [
            f"Total Task: {len(self._results)}, success {self.ran}, failed {failed}{not_run}",
            f"{counts_text(self._report.summary)}; {self._report.backend_line}",
            *(f"perf_pass_result:{speed.verdict}, against {node.label}" for node, speed in self._speeds.items()),
            f"acc_pass_result:{self.verdict}",
        ]

    def write(self) -> None:
        plan = self._plan
        cases = [self._case(position) for position in range(len(self._results))]
        header = list(cases[0]) if cases else ["编号", "运行结果", "失败原因"]
        summary = self._summary()
        pairs = list(zip(cases, self._results, strict=True))
        tables = {
            "statistic": (header, cases),
            "summary": (list(summary), [summary]),
            "failed cases": (header, [case for case in cases if case["运行结果"] in (_FAILED, _TIMEOUT)]),
            "accuracy false cases": (header, [case for case, r in pairs if r.status == "failed" and r.outputs]),
        }
        sheets: dict[str, list[Row]] = {
            title: [columns, *(list(row.values()) for row in rows)] for title, (columns, rows) in tables.items()
        }
        write_workbook(sheets, plan.root / "report" / f"{plan.file.stem}_reports_{now():%Y-%m-%d-%H-%M-%S}.xlsx")

    def _run_status(self, result: Result) -> str:
        """As in ATK, success means that the case ran, whether or not it was accurate."""
        ran_only = result.reason == RAN_ONLY or (self._plan.golden == self._plan.tested and result.golden_ran)
        if result.status == "passed" or (result.status == "failed" and result.outputs) or ran_only:
            return _RAN
        if result.status not in RED:
            return _SKIPPED
        return _TIMEOUT if any(finding.kind == "timeout" for finding in result.findings) else _FAILED

    def _case(self, position: int) -> dict[str, Any]:
        plan, (case, record), result = self._plan, self._chosen[position], self._results[position]
        tensors = records.tensors(record)
        row: dict[str, Any] = {
            "编号": self._chosen[position].number,
            "运行结果": self._run_status(result),
            "失败原因": None if result.status == "passed" else result.reason,
            "输入shape": json.dumps([entry["shape"] for entry in tensors]),
            "输入dtype": json.dumps([entry.get("dtype") for entry in tensors]),
            "输入数据个数": case.elements,
            f"{plan.tested.label}_精度通过": None,
            f"{plan.golden.label}_精度通过": None,
            "精度详情": self._details(result),
        }
        # ATK files a comparison under the golden's node, and an expected error under the device's.
        if result.status in ("passed", "failed", "error") and plan.compares:
            judged = plan.tested if case.expect and not result.outputs else plan.golden
            row[f"{judged.label}_精度通过"] = result.status == "passed"
        for node, report in self._reports.items() if plan.is_timed else ():
            microseconds = report.cases[position].device_time_us
            row[f"{node.label}_Device性能（us）"] = microseconds if math.isfinite(microseconds or 0) else None
        row |= {f"{node.label}_Device性能比": speed.ratios[position] for node, speed in self._speeds.items()}
        return row | {"用例json信息": json.dumps(record, ensure_ascii=False), "status": result.status}

    def _details(self, result: Result) -> str | None:
        outputs = [
            {"filename": f"output_{position}.pt", "result": output.passed, "error_info": output.reason}
            for position, output in enumerate(result.outputs)
        ]
        return json.dumps({self._plan.golden.label: outputs}, ensure_ascii=False) if outputs else None

    def _summary(self) -> dict[str, Any]:
        total = len(self._results)
        passed = [result for result in self._results if result.status == "passed"]
        compared = sum(bool(result.outputs) for result in passed)
        rate = math.floor(10_000 * len(passed) / total) / 100 if total else 0.0
        return {
            "名称": self._plan.golden.label,
            "总用例数": total,
            "执行成功用例个数": self.ran,
            "执行失败用例个数": self._runs[_FAILED] + self._runs[_TIMEOUT],
            "精度比对通过用例个数": compared,
            "错误信息匹配用例个数": len(passed) - compared,
            "精度比对通过率": rate,
            "精度是否达标": self.verdict,
            # The names that other builds of ATK use.
            "通过用例个数": len(passed),
            "通过率": rate,
            "精度通过率": rate,
            **{f"{node.label}_Device性能是否达标": speed.verdict for node, speed in self._speeds.items()},
            "backend": self._report.backend_line.removeprefix("backend: "),
        }

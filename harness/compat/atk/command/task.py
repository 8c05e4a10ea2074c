"""`atk ... task`, and its shorthands `aclnn` and `pytorch`."""

from __future__ import annotations

from functools import partial

from harness.compat.atk.command import performance, selection
from harness.compat.atk.command.log import LEVELS, Log
from harness.compat.atk.command.nodes import Node, nodes_of
from harness.compat.atk.command.plan import Plan, make_plan
from harness.compat.atk.command.syntax import Subcommand, one_of
from harness.reports.files import write_reports
from harness.reports.report import FAILED, GOOD, INTERRUPTED, NOTHING_VERIFIED, Report
from harness.runner import worker
from harness.runner.session import run_cases


def run_task(links: list[Subcommand], flags: Subcommand) -> int:
    level = flags.last("log", one_of(LEVELS)) or "info"
    plan = make_plan(nodes_of(links, flags), flags)
    chosen = selection.choose(plan.file, flags, plan.settings[plan.tested])
    limits = [performance.limits_of(item) for item in chosen] if plan.is_timed and plan.rivals else []
    worker.import_torch()  # in its own way, before the next two modules do
    from harness.compat.atk.command.report import TaskReport
    from harness.compat.atk.command.trial import run_on_node

    log = Log(plan.root / "log" / "atk.log", level)
    for warning in _warnings(plan, links, flags, limits):
        log.write("warning", warning)
    reports: dict[Node, Report] = {}
    for node, settings in plan.settings.items():
        golden = f"the outputs in {plan.stored_outputs}" if plan.stored_outputs else plan.golden.label
        log.note(f"node {node.label}: {', '.join(node.task)}" + f", against {golden}" * plan.compares)
        reports[node] = run_cases([item.case for item in chosen], settings, log, partial(run_on_node, plan, node))
        if not reports[node].complete:
            break
    timed = [reports[node] for node in plan.rivals if limits and node in reports]
    speeds = {
        node: performance.judge(limits, reports[plan.tested], report)
        for node, report in zip(plan.rivals, timed, strict=False)
    }
    for node, speed in speeds.items():
        for problem in speed.problems:
            log.write("error", f"against {node.label}: {problem}")
    task_report = TaskReport(plan, chosen, reports, speeds)
    if any(speed.problems for speed in speeds.values()):
        by_label = {node.label: speed for node, speed in speeds.items()}
        reports = reports | {plan.tested: performance.with_slow_cases_failed(reports[plan.tested], by_label)}
        write_reports(reports[plan.tested], plan.settings[plan.tested].out)
    task_report.write()
    for line in (f"reports: {plan.root}", *task_report.closing_lines()):
        log.note(line)
    statuses = [report.exit_status for report in reports.values()]
    if bad := [status for status in (INTERRUPTED, FAILED) if status in statuses]:
        return bad[0]
    # A task that was only to run the cases has done its job once they ran.
    return statuses[0] if plan.compares else GOOD if task_report.ran else NOTHING_VERIFIED


def _warnings(plan: Plan, links: list[Subcommand], flags: Subcommand, limits: list[performance.Limits]) -> list[str]:
    warnings = list(dict.fromkeys(warning for link in (*links, flags) for warning in link.ignored.values()))
    warnings += [f"--{key} has no effect beside --white_list" for key in selection.overruled(flags)]
    if "profile" in plan.saved:
        warnings.append("--save_data profile is ignored: there is no profiler")
    if any(each is performance.ASSUMED for each in limits):
        warnings.append(f"where standard.perf gives no ratios, {list(performance.ASSUMED)} are assumed")
    if plan.is_timed and not plan.rivals:
        warnings.append("device times are only reported: standard.perf needs a second device node to compare with")
    elif not plan.is_timed and any("performance_device" in node.task for node in (plan.tested, plan.golden)):
        warnings.append(f"the task performance_device is ignored: {plan.tested.label} has no device to time")
    elif "performance_data" in flags and not plan.is_timed:
        warnings.append("--performance_data has no effect without the task performance_device")
    return warnings

"""`--shrink`: run the search in a worker, write OUT/minimal.yaml, and check that the file reproduces the failure."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import zip_longest

import torch

from harness.backends.aclnn.layouts import layout_of
from harness.cases import yaml_writer
from harness.cases.loader import load_cases
from harness.core.case import Case
from harness.core.errors import HarnessError
from harness.core.operands import tensor_operands
from harness.core.results import Result
from harness.core.settings import Settings
from harness.debug import describe
from harness.debug.examination import DeviceUse, examine
from harness.debug.shrinking import Shrinker, Symptom
from harness.registry.backend import Backend
from harness.registry.workbench import Workbench
from harness.reports.folder import replacing
from harness.runner.planning import Planner
from harness.runner.pool import Pool
from harness.tensors import data
from harness.trial.steps import run_case

NAME = "minimal.yaml"

_SHORTEST_TIMEOUT = 2.0
_TIMEOUT_SHARE = 0.05  # of the time budget, for a candidate that hangs


def write_minimal(
    case: Case, result: Result, use: DeviceUse, settings: Settings, backend: Backend, seconds: float
) -> Iterator[str]:
    """Gives the lines that tell of it. `result` is the case's failure, with its diagnosis."""
    torch.set_num_threads(1)  # this process forks, which torch's threads do not survive
    case = replace(case, xfail=None)
    settings = replace(settings, save_failures_mb=0, perf=False, golden_cache=None, plugins=case.plugins, jobs=1)
    symptom = Symptom.of(result)
    task = partial(_diagnosed, symptom=symptom, use=use)
    if settings.strided:
        spread, plain = _with_strides_written_out(case), replace(settings, strided=False)
        with Pool(plain, backend, task) as pool:
            if Symptom.of(pool.run_one(spread)) == symptom:
                case, settings = spread, plain
    timeout = min(settings.timeout, max(_SHORTEST_TIMEOUT, seconds * _TIMEOUT_SHARE, 20 * result.seconds))
    hasty = replace(settings, timeout=timeout)
    planner = Planner(settings, backend.name)
    with Pool(hasty, backend, task) as pool:
        shrinker = Shrinker(case, result, partial(_run, planner, pool), settings.seed, seconds)
        smallest = shrinker.shrink()
    with Pool(hasty, backend) as pool:
        neighbour = shrinker.nearest_passing(partial(_run, planner, pool))

    path = settings.out / NAME
    with replacing(path) as stream:
        stream.write(yaml_writer.dump([smallest], settings.out))
    stopped = f", when the {seconds:g} s of --shrink-seconds ran out" if shrinker.ran_out else ""
    yield f"from {case.elements:,} input elements to {smallest.elements:,}, after {shrinker.tried:,} tries{stopped}"
    yield from _side_by_side(smallest, neighbour.case if neighbour else None, settings.seed)
    if neighbour is None or neighbour.contrast:
        yield neighbour.contrast if neighbour else "no case near it passes"

    try:
        (written,) = load_cases([path], settings)
    except HarnessError as error:
        yield f"wrote {path}, which cannot be read back: {error}"
        return
    with Pool(settings, backend, task) as pool:
        again = pool.run_one(written)
    if Symptom.of(again) == symptom:
        yield f"wrote {path}, which fails in the same way: {again.reason}"
    else:
        yield f"wrote {path}, but a rerun did NOT fail in the same way ({again.status}): the fault may come and go"
    yield planner.file_command("run", written.file)


def _run(planner: Planner, pool: Pool, case: Case) -> Result:
    order = planner.order(case)
    return order if isinstance(order, Result) else pool.run_one(case)


def _diagnosed(case: Case, workbench: Workbench, symptom: Symptom, use: DeviceUse) -> Result:
    """The diagnosis is the dear part, so it is left out where the verdict already differs."""
    result = run_case(case, workbench)
    seen = Symptom.of(result)
    if result.outputs and seen.kinds <= symptom.kinds and replace(seen, kinds=symptom.kinds) == symptom:
        return replace(result, findings=(*result.findings, *examine(case, workbench, use).findings))
    return result


def _with_strides_written_out(case: Case) -> Case:
    """So that the minimal case needs no --strided."""
    for operand, spec in tensor_operands(case).items():
        layout = layout_of(torch.empty(spec.shape, device="meta"), spec.layout, strided=True)
        case = operand.with_spec(case, replace(spec, layout=replace(layout, strides=layout.strides or None)))
    return case


def _side_by_side(failing: Case, passing: Case | None, seed: int) -> list[str]:
    columns = [
        [
            f"{title}, as drawn before {case.prepare}" if case.prepare else title,
            *describe.inputs(case, data.generate(case, seed)),
            *describe.outputs(case),
        ]
        for title, case in (("smallest that fails", failing), ("nearest that passes", passing))
        if case
    ]
    rows = list(zip_longest(*columns, fillvalue=""))
    return describe.table([(row[0], f"|  {row[1]}") for row in rows] if passing else rows)

"""The faults that are planted in C, at drawn shapes and dtypes."""

import random

import pytest
import standin
import yaml

import harness
from harness.cases.profile import make_settings
from harness.debug.examination import examine
from harness.registry.backend import backend_for
from harness.runner.pool import Pool
from harness.trial.steps import run_case

DRAWS = 4
FLOATS = ("fp16", "bf16", "fp32")
RIGHT = ("aclnnPlus", "aclnnRowSum", "aclnnNearest")
PATTERNLESS = ("aclnnPlusZeros", "aclnnPlusConstant", "aclnnRowSumShortRow", "aclnnPlusSkipsOneStore")


def draw(op, rng):
    """Any shape and dtype at which the operator's fault shows."""
    # Odd sizes leave a tail, and rows off every boundary.
    shape = [rng.randrange(3, 8, 2) for _ in range(rng.randint(1, 2))] + [rng.randrange(5, 80, 2)]
    case = {"op": op, "dtype": rng.choice([*FLOATS, "int16", "int32", "int64"]), "range": [-50, 50]}
    x, y = {"shape": shape}, {"shape": shape}
    if "Nearest" in op:
        case["dtype"] = rng.choice(FLOATS)
    elif op == "aclnnPlusTruncated":
        case |= {"dtype": rng.choice(FLOATS), "standard": "equal", "range": [0.001, 50]}
    elif op == "aclnnRowSumLowPrecision":
        case["dtype"], shape[-1] = rng.choice(FLOATS), rng.randint(300, 900)
    elif op == "aclnnPlusThroughFloat":
        case |= {"dtype": rng.choice(["int32", "int64"]), "range": [-(2**29), 2**29]}
    elif op == "aclnnPlusStridesIgnored":
        dense = [shape[-2] * shape[-1], shape[-1], 1][-len(shape) :]
        rng.choice([x, y])["strides"] = rng.choice([[2 * stride for stride in dense], [*dense[:-2], 1, shape[-2]]])
    return case | {"inputs": {"x": x, "y": y} if "Plus" in op else {"x": x}}


def status_and_kinds(case, workbench):
    return run_case(case, workbench).status, [found.kind for found in examine(case, workbench, "experiments").findings]


@pytest.fixture
def outcomes(monkeypatch, write):
    standin.use(monkeypatch)

    def outcomes(cases):
        named = [{"name": f"{number}", **case} for number, case in enumerate(cases)]
        loaded = harness.load(write("cases.yaml", yaml.safe_dump({"cases": named})), plugins=[standin.PLUGIN])
        settings = make_settings(backend="cann", jobs=1, save_failures_mb=0)
        with Pool(settings, backend_for(settings), status_and_kinds) as pool:
            return [(case, pool.run_one(one)) for case, one in zip(cases, loaded, strict=True)]

    return outcomes


def test_each_fault_gets_its_own_diagnosis_and_other_kernels_none(outcomes):
    rng = random.Random(0)
    wanted = {op: ("failed", [kind]) for op, kind in standin.DIAGNOSED.items()}
    wanted |= {op: ("passed", []) for op in RIGHT} | {op: ("failed", []) for op in PATTERNLESS}
    found = outcomes([draw(op, rng) for op in wanted for _ in range(DRAWS)])
    assert [(case, outcome) for case, outcome in found if outcome != wanted[case["op"]]] == []


def test_errors_from_a_fixed_position_on_are_no_tail(outcomes):
    case = {"op": "aclnnPlusNarrowIndex", "shape": [65536 + 100], "inputs": {"x": {}, "y": {}}}
    assert outcomes([case]) == [(case, ("failed", []))]

"""A key or flag that is accepted either acts, or says that it does not."""

import json

import pytest

from harness.cases.profile import make_settings
from harness.registry.backend import create_backend
from harness.runner.idle import idle_warnings

PLUGIN = """
    import harness

    harness.golden("scaled", op="aclnnScaled")(lambda x, factor: x * factor)
    harness.kernel("aclnnScaled", "tensor x, scalar factor, out out")(lambda x, factor: (x * factor).to(x.dtype))
    harness.golden("each", op="aclnnEach")(lambda x, factor: [x * factor])
    harness.kernel("aclnnEach", "tensor x, scalar factor, out tensors out")(lambda x, factor: [x * factor])

    def executor(name, x_of=lambda x: x, x_name="x", factor_name="factor", out_name="out"):
        @harness.device(name)
        def call_it(call, x, factor):
            out = call.output(out_name)
            call.run(call.tensor(x_of(x), x_name), call.scalar(factor, factor_name), out)
            return out

    executor("plain")
    executor("wider_scalar", factor_name="")
    executor("renames_input", x_name="input")
    executor("renames_output", out_name="result")

    harness.golden("as_fp32")(lambda x, factor: x.float() * factor)
    executor("wider_tensor", x_of=lambda x: x.float())
"""
PLAIN = {"op": "aclnnScaled", "dtype": "fp16", "inputs": {"x": {"shape": [2, 3]}}, "params": {"factor": 2}}


def x_with(**keys):
    return {"inputs": {"x": keys}}


# The keys of a case, and the words of its one warning.
ANYWHERE = [
    ({}, None),
    ({"golden_args": ["x"]}, "`golden_args` has no effect"),
    ({"golden": "torch.mul", "golden_args": ["x", "factor"]}, None),
    ({"positional": ["x"]}, "`positional` has no effect"),
    ({"constructor": ["factor"]}, "`constructor` has no effect"),
    ({"receiver": ["x"]}, "`receiver` has no effect"),
    ({"api": "torch.add"}, "`api` has no effect"),
    ({"result_from": "x"}, "`result_from` has no effect"),
    ({"extra": {"a": 1}}, "`extra` has no effect"),
    ({"compute_times": 5000}, "`compute_times` has no effect"),
    ({"compute_times": 5000, "standard": "single_bm"}, None),
    (x_with(requires_grad=True), "the case lacks `backward: true`"),
]
ON_EMU = [
    ({"device": "plain", **x_with(format="NC", strides=[1, 2])}, None),
    ({"device": "renames_input", **x_with(format="NC")}, "`format` of x has no effect"),
    ({"device": "renames_input", **x_with(strides=[1, 2])}, "`strides` of x has no effect"),
    ({"device": "renames_output", "outputs": {"out": {"offset": 8}}}, "`offset` of out has no effect"),
    ({"op": "aclnnEach", "outputs": {"out": {"shape": [2, 3], "dynamic": True}}}, "`dynamic` of out[0] has no effect"),
    ({"device": "wider_tensor", "golden": "as_fp32"}, "declares x as fp16, but the executor sent fp32"),
    ({"device": "wider_scalar", "params": {"factor": {"value": 2, "dtype": "fp16"}}}, "declares factor as fp16"),
]
ON_TORCH = [
    ({"device": "plain"}, "`device` has no effect"),
    (x_with(format="NC"), "`format` of x has no effect"),
    (x_with(strides=[1, 2]), None),
    ({"outputs": {"out": {"strides": [1, 2]}}}, "`strides` of out has no effect"),
    ({"outputs": {"out": {"dtype": "fp32"}}}, "`dtype` of out has no effect"),
]


def suite(*cases):
    return json.dumps({"defaults": PLAIN, "cases": [{"name": f"c{n}", **keys} for n, keys in enumerate(cases)]})


@pytest.mark.parametrize(("backend", "table"), [("emu", ANYWHERE + ON_EMU), ("torch:cpu", ANYWHERE + ON_TORCH)])
def test_a_key_that_nothing_acts_on_gets_a_warning(run_yaml, backend, table):
    results = run_yaml(suite(*(keys for keys, _ in table)), PLUGIN, backend=backend)
    for (keys, words), result in zip(table, results.values(), strict=True):
        assert (result.status, result.reason) == ("passed", ""), keys
        assert [words in finding.message for finding in result.findings] == ([True] if words else []), keys


@pytest.mark.parametrize("backend", ["emu", "torch:cpu"])
def test_an_output_s_own_standard_is_applied_or_the_case_does_not_pass(run_yaml, backend):
    own = {"outputs": {"out": {"standard": "single_bm"}}}
    applied, renamed = run_yaml(suite(own, own | {"device": "renames_output"}), PLUGIN, backend=backend).values()
    assert applied.outputs[0].standard.startswith("single_bm")
    assert renamed.status == ("unverified" if backend == "emu" else "passed")


@pytest.mark.parametrize(
    ("backend", "options", "flags"),
    [
        ("emu", {"strided": True, "repeat": 2, "fail_overruns": True}, []),
        ("emu", {"perf": True}, ["--perf"]),
        ("emu", {"devices": "0,1"}, ["--devices"]),
        ("cann", {"perf": True, "perf_repeats": 5, "devices": "0,1"}, []),
        ("cann", {"perf_warmup": 1, "perf_repeats": 5}, ["--perf-warmup", "--perf-repeats"]),
        ("cann", {"devices": "1", "ray": "auto"}, ["--devices"]),
        ("cann", {"fail_overruns": True, "memory_checks": False}, ["--fail-overruns"]),
        ("torch:cpu", {"fail_overruns": True, "perf": True}, ["--fail-overruns"]),
        ("emu", {"error_growth": 2, "golden_cache_mb": 5}, ["--error-growth", "--golden-cache-mb"]),
        (None, {"golden_only": True, "strided": True, "repeat": 2}, ["--strided", "--repeat"]),
    ],
)
def test_a_flag_that_nothing_acts_on_gets_a_warning(backend, options, flags):
    settings = make_settings(**options)
    lines = idle_warnings(settings, backend and create_backend(backend, settings))
    assert [line.split()[1] for line in lines] == flags


@pytest.mark.parametrize("command", ["run", "debug", "audit"])
def test_each_command_says_so(cli, write, command):
    write("executor_test.py", PLUGIN)
    outcome = cli(command, write("a.yaml", suite({})), "--backend", "emu", "--perf", "-j", 1)
    assert (outcome.status, "warning: --perf has no effect" in outcome.out + outcome.err) == (0, True)

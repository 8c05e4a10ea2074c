"""The memory checks on the emulator, where a faulty kernel is a few lines of Python."""

import json

import pytest

PLUGIN = """
    import itertools

    import numpy
    import torch

    import harness

    harness.golden("same")(lambda x: x)
    harness.golden("doubled")(lambda x: 2 * x)
    harness.golden("quadrupled")(lambda x: 4 * x)
    runs = itertools.count()


    def beside(tensor, position):
        return tensor.as_strided((), (), tensor.storage_offset() + position)


    def plant(name, fault):
        @harness.kernel(f"aclnn{name}", "tensor x, out out")
        def kernel(x, *, out):
            out.copy_(x)
            fault(x, out)


    plant("Copy", lambda x, out: None)
    plant("Before", lambda x, out: beside(out, -1).zero_())
    plant("LastOfSlack", lambda x, out: beside(out, 15).zero_())
    plant("PastSlack", lambda x, out: beside(out, 16).zero_())
    plant("Gap", lambda x, out: beside(out, 1).zero_())
    plant("BesideInput", lambda x, out: beside(x, 100).zero_())
    plant("CopiesGuard", lambda x, out: beside(out, 100).copy_(beside(x, 100)))
    plant("Modifies", lambda x, out: x[2].add_(1))
    plant("Unstable", lambda x, out: out[1].view(torch.int32).add_(next(runs) % 2))


    @harness.kernel("aclnnSkips", "tensor x, out out")
    def skips(x, *, out):
        out[1:].copy_(x[1:])


    harness.golden("total")(lambda x: x.sum(dtype=x.dtype))
    harness.kernel("aclnnAccumulates", "tensor x, out out")(lambda x, *, out: out.add_(x.sum()))
    harness.kernel("aclnnRandom", "tensor x, out out")(lambda x: x.sum() + 1 + next(runs))

    harness.kernel("aclnnAddsEach", "tensor x, out out")(lambda x, *, out: out.add_(x))
    harness.kernel("aclnnKeepsLarger", "tensor x, out out")(lambda x, *, out: torch.maximum(out, x))
    harness.kernel("aclnnTimesZero", "tensor x, out out")(lambda x, *, out: 0 * out + x)

    @harness.kernel("aclnnSkipsAndVaries", "tensor x, out out")
    def skips_and_varies(x, *, out):
        out[1:].copy_(x[1:] + next(runs))

    harness.kernel("aclnnGreedy", "tensor x, out out")(lambda x: torch.empty(2**45))
    harness.kernel("aclnnGreedyNumpy", "tensor x, out out")(lambda x: numpy.empty(2**44))
    harness.kernel("aclnnGreedyPython", "tensor x, out out")(lambda x: bytearray(2**47))


    @harness.kernel("aclnnInplaceDouble", "inout x")
    def double(x):
        x.mul_(2)


    @harness.kernel("aclnnInplaceOverrun", "inout x")
    def overrun(x):
        x.as_strided((100,), (1,)).mul_(2)


    harness.kernel("aclnnDouble", "tensor x, out out")(lambda x: 2 * x)


    @harness.kernel("aclnnFirstFew", "tensor x, dynamic out")
    def first_few(x):
        return x[: 1 + next(runs) % 2]


    @harness.device("chain")
    def chain(call, x):
        middle = call.output("out")
        call.run(call.tensor(x, "x"), middle, op="aclnnDouble")
        call.run(middle, op="aclnnInplaceDouble")
        return middle


    @harness.device("host_result")
    def host_result(call, x):
        call.run(call.tensor(x, "x"), call.output("out"))
        return x
"""


@pytest.fixture
def run_cases(run_yaml):
    def run_cases(cases, **options):
        listed = [{"name": name, "op": f"aclnn{name}", "golden": "same", **keys} for name, keys in cases.items()]
        suite = {"defaults": {"inputs": {"x": {"shape": [5]}}}, "cases": listed}
        return run_yaml(json.dumps(suite), PLUGIN, **options)

    return run_cases


def test_each_fault_is_placed(run_cases):
    strided = {"outputs": {"out": {"strides": [2]}}}
    expected = {
        "Before": "out was written up to 4 bytes before its start",
        "PastSlack": "out was written up to 48 bytes past its end",
        "Gap": "out was written in the gaps between its elements (4 bytes)",
        "BesideInput": "x was written up to 384 bytes past its end",
        "CopiesGuard": "out was written up to 384 bytes past its end",
        "Modifies": "the input x was modified in 1 of 5 elements, the first at [2]",
        "Unstable": "out differs between run 1 and run 2 in 1 of 5 elements, the first at [1]",
        "Skips": "out was never written in 1 of 5 elements, the first at [0]",
        "InplaceOverrun": "x was written up to 380 bytes past its end",
        "FirstFew": "out differs between run 1 and run 2 in its shape, [1] and then [2]",
    }
    keys = {"Gap": strided, "InplaceOverrun": {"golden": "doubled"}}
    results = run_cases({name: keys.get(name, {}) for name in expected}, repeat=2)
    assert {result.status for result in results.values()} == {"failed"}
    assert {name: result.findings[0].message for name, result in results.items()} == expected


def test_a_write_into_the_slack_is_a_warning(run_cases):
    (result,) = run_cases({"LastOfSlack": {}}).values()
    assert result.status == "passed"
    assert [(finding.kind, finding.warning) for finding in result.findings] == [("out_of_bounds_write", True)]


@pytest.mark.parametrize("options", [{}, {"strided": True, "repeat": 3}])
def test_right_kernels_raise_no_alarm(run_cases, options):
    cases = {dtype: {"op": "aclnnCopy", "dtype": dtype} for dtype in ("bool", "fp8_e5m2", "uint16", "complex128")}
    cases["both_fills"] = {
        "op": "aclnnCopy",
        "dtype": "uint8",
        "inputs": {"x": {"values": [0xFE, 0x5B, 0xA5, 0xFF, 0]}},
    }
    cases["InplaceDouble"] = {"golden": "doubled"}
    cases["two_operators"] = {"op": "aclnnDouble", "device": "chain", "golden": "quadrupled"}
    results = run_cases(cases, **options)
    assert {name: (r.status, r.findings) for name, r in results.items()} == dict.fromkeys(cases, ("passed", ()))


def test_an_output_that_nobody_cleared_is_called_so(run_cases):
    summing = {"op": "aclnnAccumulates", "golden": "total", "range": [1, 3]}
    cases = {dtype: summing | {"dtype": dtype} for dtype in ("fp16", "bf16", "fp32", "fp64", "int8", "int64")}
    results = run_cases({**cases, "Random": {"golden": "total"}})
    assert {result.status for result in results.values()} == {"failed"}
    found = {name: [finding.kind for finding in result.findings] for name, result in results.items()}
    assert {name: [kind for kind in kinds if kind != "nonfinite_mismatch"] for name, kinds in found.items()} == {
        **{name: ["uncleared_output"] for name in cases},
        "Random": [],
    }
    assert all(results[name].reason.startswith("nobody cleared out before the call") for name in cases)


def test_adding_to_junk_is_called_so_where_some_elements_add_nothing(run_cases):
    sparse = {"dtype": "int32", "inputs": {"x": {"values": [3, 0, 4]}}}
    results = run_cases({"AddsEach": sparse, "SkipsAndVaries": sparse})
    assert [result.findings[0].kind for result in results.values()] == ["uncleared_output", "unwritten_output"]
    assert "in 2 of 3 elements" in results["AddsEach"].reason


def test_repeat_shows_a_kernel_that_reads_its_output_and_survives_the_first_fill(run_cases):
    kernels = {"KeepsLarger": ("fp32", "bf16", "int32"), "TimesZero": ("fp32", "bf16")}
    cases = {f"{op}_{dtype}": {"op": f"aclnn{op}", "dtype": dtype} for op in kernels for dtype in kernels[op]}
    results = run_cases(cases, repeat=2)
    assert [[finding.kind for finding in result.findings] for result in results.values()] == [["uncleared_output"]] * 5


def test_a_kernel_that_asks_for_128_tib_on_8_elements_fails(run_cases):
    eight = {"inputs": {"x": {"shape": [8]}}}
    cases = {"Greedy": eight, "GreedyNumpy": eight, "GreedyPython": eight}
    results = run_cases(cases | {"expected": {"op": "aclnnGreedy", "expect": {"message": "."}, **eight}})
    assert [result.status for result in results.values()] == ["failed"] * 4
    assert results["Greedy"].reason == "the device side asked for 128.0 TiB of memory, for 64 bytes of tensors"


def test_an_executor_cannot_pass_off_a_host_tensor_as_a_result(run_cases):
    (result,) = run_cases({"Copy": {"device": "host_result"}}).values()
    assert result.status == "error"
    assert "must return tensors from call.output()" in result.reason

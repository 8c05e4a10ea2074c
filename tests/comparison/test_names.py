import subprocess
import sys

import pytest

from harness.comparison.names import known, resolve
from harness.comparison.options import parse_number
from harness.core.case import StandardSpec


def resolved(name, aliases=None, **options):
    return resolve(StandardSpec(name, tuple(options.items())), aliases or {})


@pytest.mark.parametrize(
    ("name", "options", "shown"),
    [
        ("Strict", {}, "strict"),
        ("strict", {"intermediate": "bfloat16"}, "strict(intermediate=bf16)"),
        ("ttk_default", {}, "mixed(assumed for TTK)"),
        ("default", {}, "mixed_tolerance_bm"),
        ("single_bm", {}, "single_bm(high_precision)"),
        ("SINGLE_BM", {"Type": "Vector_Fused", "FP32_eb": "1e-3"}, "single_bm(vector_fused, fp32_eb=0.001)"),
        ("MERE/MARE", {}, "mere_mare"),
        ("close", {"rtol": [0.1, None]}, "allclose(rtol=0.1/default)"),
        ("cv_fused_double_benchmark", {"max_re_ration": 5}, "cv_fused_double_benchmark(L0, max_re_ratio=5)"),
        ("double_benchmark", {}, "cv_fused_double_benchmark(L0, assumed for double_benchmark)"),
        ("ttk_default", {"ptol": (16, None)}, "mixed(assumed for TTK, tolerance columns unused)"),
        ("binary_standard_v2", {}, "equal(assumed for binary_standard_v2)"),
    ],
)
def test_reports_name_the_rule_that_is_applied(name, options, shown):
    assert resolved(name, **options).name == shown


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("singel_bm", {}, "did you mean 'single_bm'"),
        ("single_bm", {"fp16_eror": 1}, "did you mean 'fp16_error'"),
        ("single_bm", {"type": "high_perf"}, "did you mean 'high_performance'"),
        ("equal", {"atol": 1}, "takes no options"),
        ("strict", {"ulps": -1}, "must be a number"),
        ("strict", {"ulps": True}, "must be a number"),
        ("strict", {"ulps": 1, "ULPS": 2}, "twice"),
        ("allclose", {"atol": "inf"}, "must be a number"),
        ("allclose", {"atol": "nan"}, "must be a number"),
        ("allclose", {"atol": []}, "must be a number"),
        ("allclose", {"atol": "9**9**9"}, "must be a number"),
        ("allclose", {"atol": "10**400"}, "must be a number"),
        ("allclose", {"atol": "print(1)"}, "must be a number"),
        ("allclose", {"ptol": 2}, "from 0 to 1"),
        ("default", {"hf32_rtol": 1}, "no effect"),
        ("default", {"output_dtype_overrides": "fp16"}, "positions of outputs"),
        ("random_bm", {"significance": 0}, "'significance' must be above 0"),
        ("random_bm", {"significance": 1.5}, "from 0 to 1,"),
        ("default", {"required_matched_ratio": 1.5}, "from 0 to 1,"),
        ("quant", {"ptol": 1.5}, "from 0 to 1,"),
        ("cosine", {"rtol": 1.5}, "from 0 to 1,"),
        ("strict", {"noise": 1.5}, "from 0 to 1,"),
        ("strict", {"intermediate": "bf17"}, "did you mean 'bf16'"),
    ],
)
def test_mistakes_are_named(name, options, message):
    with pytest.raises(ValueError, match=message):
        resolved(name, **options)


@pytest.mark.parametrize("text", [0.25, "0.25", "25e-2", "2**-2", " 2 ** -2 ", "2^-2", "2**(-2)"])
def test_numbers_as_people_write_them(text):
    assert parse_number(text) == 0.25


def test_a_profile_maps_a_name_and_excuses_the_old_options():
    aliases = {"single_bm": "mere_mare", "Default": "single_bm"}
    assert resolved("single_bm", aliases, type="high_performance", fp16_error="2**-8").name == "mere_mare"
    assert resolved("single_bm", aliases, mare_ratio=5).name == "mere_mare(mare_ratio=5)"
    assert resolved("default", aliases).name == "single_bm(high_precision)"
    assert resolved("ttk_default", {"ttk_default": "close"}, rtol=(0.1,)).name == "allclose(rtol=0.1)"
    with pytest.raises(ValueError, match="unknown option"):
        resolved("single_bm", aliases, nonsense=1)
    with pytest.raises(ValueError, match="did you mean 'strict'"):
        resolved("default", {"default": "strikt"})


def test_what_each_standard_asks_of_the_golden():
    assert [resolved(name).precision for name in ("strict", "single_bm", "md5")] == ["fp64", "fp32", "declared"]
    with_benchmark = {name for name in known() if resolved(name).needs_benchmark}
    assert with_benchmark == {"double_benchmark", "cv_fused_double_benchmark", "cross_check"}


def test_resolving_imports_no_numerics():
    code = (
        "import sys; from harness.comparison import api, names; from harness.core.case import StandardSpec\n"
        "for name in names.known(): names.resolve(StandardSpec(name))\n"
        "assert not {'torch', 'numpy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)

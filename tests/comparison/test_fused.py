"""The compiled loop and the NumPy path give the same verdicts, and the same metrics up to rounding."""

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.comparison import chunks, fused, scan
from harness.comparison.judge import judge
from harness.comparison.names import resolve
from harness.comparison.standard import Pair
from harness.core.case import StandardSpec
from harness.tensors import native

SIZE = 1003
STANDARDS = ["strict", "mixed_tolerance_bm", "single_bm", "binary_equal"]
METRICS = ["max_abs_error", "mean_abs_error", "max_rel_error", "mean_rel_error", "rmse", "max_ulp", "limit_used"]


def judged(standard, pair, *, compiled):
    """The comparison, and how many chunks the loop settled."""
    settled, add = [], scan._Scan._add_figures
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chunks, "CHUNK_SIZE", 25)
        patch.setattr(native, "WORTHWHILE", 0 if compiled else SIZE + 1)
        patch.setattr(scan._Scan, "_add_figures", lambda *given: settled.append(add(*given)) or settled[-1])
        return judge(resolve(StandardSpec(standard)), pair), sum(settled)


@settings(max_examples=300)
@given(
    standard=st.sampled_from(STANDARDS),
    dtypes=st.tuples(st.sampled_from(fused.DTYPES), st.sampled_from(fused.DTYPES)),
    scale=st.sampled_from([1, 1, 1e-6, 1e-20, 3e4, 1e20]),
    noise=st.sampled_from([0, 1e-7, 3e-4, 0.1]),
    spoilt=st.lists(
        st.tuples(st.integers(0, SIZE - 1), st.sampled_from([0, -1, 1.001, 1.02, torch.nan, torch.inf])), max_size=2
    ),
    exact=st.booleans(),
    seed=st.integers(0, 99),
)
def test_both_paths_agree(standard, dtypes, scale, noise, spoilt, exact, seed):
    values, errors = torch.randn(2, SIZE, dtype=torch.float64, generator=torch.Generator().manual_seed(seed))
    expected = (values * scale).to(dtypes[1])
    actual = expected.double() * (1 + noise * errors)
    for position, factor in spoilt:
        actual[position] *= factor
    pair = Pair("y", actual.to(dtypes[0]), expected, exact=exact)
    (ours, _), (plain, _) = (judged(standard, pair, compiled=compiled) for compiled in (True, False))
    assert (ours.passed, ours.mismatches, ours.findings) == (plain.passed, plain.mismatches, plain.findings)
    for name in METRICS:
        assert getattr(ours, name) == pytest.approx(getattr(plain, name), rel=1e-4, abs=0, nan_ok=True), name
    assert ours.cosine == pytest.approx(plain.cosine, abs=1e-5)
    assert ours.error_balance == pytest.approx(plain.error_balance, abs=1e-4 * plain.mean_abs_error)


@pytest.mark.parametrize("standard", STANDARDS[:3])
def test_the_loop_settles_most_chunks_of_a_right_output(standard):
    expected = torch.randn(SIZE, generator=torch.Generator().manual_seed(0))
    comparison, settled = judged(standard, Pair("y", expected.half(), expected), compiled=True)
    assert (comparison.passed, settled >= 5) == (True, True)


def test_with_no_compiler_numpy_does_it_all(monkeypatch):
    monkeypatch.setenv("CXX", "no-such-compiler")
    monkeypatch.setattr(native, "loop", native.loop.__wrapped__)
    expected = torch.linspace(1, 2, SIZE)
    comparison, settled = judged("strict", Pair("y", expected.half(), expected), compiled=True)
    assert (comparison.passed, settled) == (True, 0)

"""The host side of the high-level APIs, through an operator that copies out what they gave."""

from pathlib import Path

ROWS, PADDED_ROWS, MATRIX = [6, 32], [2, 3, 32, 29], [16, 48]
# In the order of the calls in tiled/op_host/tiled.cpp.
WORDS = [7, 3, 32, 29, *ROWS * 3, *ROWS, 192, 6, 8, *ROWS, *PADDED_ROWS * 5, *MATRIX, 2, 6, 15, 3, 2, 16, 2, 96]
WORDS += [*MATRIX, 45, *MATRIX, *PADDED_ROWS, *[1, 1, *MATRIX] * 2, 192, 1, 0, 768, 256, 256, 0, 0, 0, 512]


def test_tiling_structs_reach_the_kernel(write, run):
    write(
        "function_tiled.py",
        f"""
        import harness, torch

        @harness.golden("tiled", op="aclnnTiled")
        def tiled(x):
            return x.softmax(-1), torch.tensor({WORDS + [0] * (100 - len(WORDS))}, dtype=torch.int32)
        """,
    )
    cases = write("cases.yaml", "{op: aclnnTiled, cases: [{name: c, inputs: {x: {dtype: fp32, shape: [2, 3, 32]}}}]}")
    result = run(cases, backend="ascendc", sources=[Path(__file__).with_name("tiled")])["c"]
    assert result.status == "passed", result

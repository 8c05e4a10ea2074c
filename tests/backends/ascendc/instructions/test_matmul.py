"""Matmul's types, strides and configurations. Its ways of iterating, and its faults, are in test_cube.py."""

import numpy as np

from .elements import BF16, FLOAT, HALF, I8, I32, assert_same
from .rig import A2, P310, Call, Global, scenes


def product(name, source, result, config="CFG_NORM"):
    return f"""using In = MatmulType<TPosition::GM, CubeFormat::ND, {source}, true>;
        using Out = MatmulType<TPosition::GM, CubeFormat::ND, {result}>;
        static constexpr auto config = {config}; {name}<In, In, Out, Out, config, MatmulCallBackFunc<>> mm;"""


@scenes(
    {"name": "Matmul", "chip": A2, "source": HALF, "result": FLOAT},
    {"name": "Matmul", "chip": A2, "source": BF16, "result": FLOAT},
    {"name": "Matmul", "chip": A2, "source": FLOAT, "result": FLOAT},
    {"name": "Matmul", "chip": A2, "source": I8, "result": I32},
    {"name": "MatmulImpl", "chip": P310, "source": HALF, "result": FLOAT},  # whose cores each have a cube unit
    turns_a=(0, 1),
    turns_b=(0, 1),
)
def test_a_part_of_larger_matrices_with_bias(rng, name, chip, source, result, turns_a, turns_b):
    """The original shape gives the strides, and the tail what is multiplied."""
    a, b, c, bias = (rng.integers(-9, 9, shape) for shape in ((64, 96), (96, 32), (64, 32), 32))
    m, n, k = rng.integers(1, (64, 32, 96))
    code = product(name, source, result)
    code += """TCubeTiling tiling; tiling.baseM = tiling.baseN = 16; tiling.baseK = 32; tiling.isBias = 1;
        mm.Init(&tiling); mm.SetOrgShape(64, 32, 96); mm.SetTail(p[0], p[1], p[2]);
        mm.SetTensorA(a, p[3]); mm.SetTensorB(b, p[4]); mm.SetBias(bias); mm.IterateAll(c); mm.End()"""
    tensors = {"a": Global(source, a.T if turns_a else a), "b": Global(source, b.T if turns_b else b)}
    tensors |= {"c": Global(result, c), "bias": Global(result, bias)}
    after = yield Call(code, chip=chip, p=[m, n, k, turns_a, turns_b], **tensors)
    c[:m, :n] = a[:m, :k] @ b[:k, :n] + bias[:n]
    assert_same(after.c, c)


@scenes(
    config=(
        "GetNormalConfig()",
        "GetMDLConfig(true)",
        "GetSpecialMDLConfig()",
        "GetIBShareNormConfig()",
        "GetBasicConfig(16, 16, 32)",
        "GetMMConfig<MatmulConfigMode::CONFIG_MDL>(MatmulQuantParams(), MatmulBatchParams(), MatmulFuncParams())",
    )
)
def test_a_configuration_changes_no_result(rng, config):
    a, b = rng.integers(-9, 9, (2, 32, 32))
    code = product("Matmul", HALF, FLOAT, f"MatmulConfig({config})")
    code += """TCubeTiling tiling; tiling.baseM = tiling.baseN = 16; tiling.baseK = 32; mm.Init(&tiling);
        mm.SetOrgShape(32, 32, 32); mm.SetTail(32, 32, 32); mm.SetTensorA(a); mm.SetTensorB(b); mm.IterateAll(c)"""
    after = yield Call(code, a=Global(HALF, a), b=Global(HALF, b), c=Global(FLOAT, a * 0))
    assert_same(after.c, a @ b)


@scenes()
def test_a_tiling_that_is_fixed_in_the_kernel(rng):
    a, b = rng.integers(-9, 9, (16, 64)), rng.integers(-9, 9, (64, 32))
    config = "GetMMConfig<MatmulConfigMode::CONFIG_NORM>(MatmulShapeParams{16, 32, 64, 16, 16, 32})"
    code = product("Matmul", HALF, FLOAT, f"MatmulApiStaticTiling(GetMatmulApiTiling<In, In, Out, Out>({config}))")
    code += "mm.Init(nullptr); mm.SetOrgShape(16, 32, 64); mm.SetTensorA(a); mm.SetTensorB(b); mm.IterateAll(c)"
    after = yield Call(code, a=Global(HALF, a), b=Global(HALF, b), c=Global(FLOAT, np.zeros((16, 32))))
    assert_same(after.c, a @ b)

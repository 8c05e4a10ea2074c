"""Normalisation, against torch where it has the same function."""

import numpy as np
import torch
from torch.nn import functional

from .elements import BF16, FLOAT, FLOATS, HALF, I32, U8, assert_close, assert_same, drawn, unwritten, with_junk
from .rig import A2, CHIPS, Call, Local, scenes

EPSILON = 0.25
SCRATCH = ("", "scratch, ")


def draws(rng, kind, **shapes):
    """Tensors by name, with a temporary buffer, and their values."""
    values = {name: drawn(rng, kind, shape) for name, shape in shapes.items()}
    tensors = {name: Local(kind, one) for name, one in values.items()} | {"scratch": Local(U8, unwritten(256))}
    return tensors, *(one.astype(float) for one in values.values())


def outputs(kind, **shapes):
    return {name: Local(kind, unwritten(shape)) for name, shape in shapes.items()}


def layer_norm(x, gamma, beta):
    return functional.layer_norm(
        torch.tensor(x), x.shape[-1:], torch.tensor(gamma), torch.tensor(beta), EPSILON
    ).numpy()


def assert_moments(after, x, axis, kind):
    count = x.mean(axis).size
    assert_close(after.mean.ravel()[:count], x.mean(axis), kind)
    assert_close(after.variance.ravel()[:count], x.var(axis), kind)


@scenes(kind=(*FLOATS, BF16), scratch=SCRATCH)
def test_rms_norm(rng, kind, scratch):
    tensors, x, gamma = draws(rng, kind, x=(6, 32), gamma=32)
    tensors["x"].values = with_junk(x, np.s_[:, 29:], (4, 0))
    code = f"RmsNorm(dst, x, gamma, {scratch}0.25, RmsNormTiling{{2, 3, 32, 29}})"
    after = yield Call(code, takes=kind in FLOATS, **tensors, **outputs(kind, dst=(6, 32)))
    x = x[:, :29]
    assert_close(
        after.dst[:, :29], with_junk(x / np.sqrt((x**2).mean(1, keepdims=True) + EPSILON) * gamma[:29], 4), kind
    )


@scenes(kind=(*FLOATS, BF16), scratch=SCRATCH)
def test_layer_norm_in_place(rng, kind, scratch):
    tensors, x, gamma, beta = draws(rng, kind, x=(6, 32), gamma=32, beta=32)
    code = f"LayerNorm(x, mean, variance, x, gamma, beta, {scratch}0.25, LayerNormTiling{{2, 3, 32, 32}})"
    after = yield Call(code, takes=kind in FLOATS, **tensors, **outputs(kind, mean=16, variance=16))
    assert_close(after.x, layer_norm(x, gamma, beta), kind)
    assert_moments(after, x, 1, kind)


@scenes(
    {"kind": HALF, "weights": HALF},
    {"kind": HALF, "weights": FLOAT},
    {"kind": FLOAT, "weights": FLOAT},
    {"kind": FLOAT, "weights": HALF},
    without=("", "beta", "gamma"),
    name=("LayerNorm", "Normalize"),
)
def test_norms_that_give_rstd(rng, kind, weights, without, name):
    tensors, x = draws(rng, kind, x=(8, 32))
    weight_tensors, gamma, beta = draws(rng, weights, gamma=32, beta=32)
    x, gamma, beta = x[:, :29], gamma[:29], beta[:29]
    flags = f"{int(without == 'beta')}, {int(without == 'gamma')}"
    if name == "LayerNorm":
        code = f"static constexpr LayerNormConfig config{{{flags}}}; LayerNorm<{weights}, {kind}, false, config>"
        code += "(dst, mean, rstd, x, gamma, beta, 0.25, scratch, LayerNormPara{8, 29, 32}, LayerNormSeparateTiling())"
        moments = outputs(FLOAT, mean=8)
    else:
        code = f"static constexpr NormalizeConfig config{{ReducePattern::AR, -1, {flags}}};"
        code += f"Normalize<{weights}, {kind}, false, config>"
        code += "(dst, rstd, mean, variance, x, gamma, beta, 0.25, NormalizePara{8, 29, 32})"
        moments = {"mean": Local(FLOAT, x.mean(1)), "variance": Local(FLOAT, x.var(1))}
    operands = tensors | weight_tensors | moments | outputs(kind, dst=(8, 32)) | outputs(FLOAT, rstd=8)
    after = yield Call(code, takes=(kind, weights) != (FLOAT, HALF), **operands)
    expected = layer_norm(x, gamma**0 if without == "gamma" else gamma, beta * (without != "beta"))
    assert_close(after.dst[:, :29], expected, kind, floor=8)
    assert_close(after.mean, x.mean(1), FLOAT)
    assert_close(after.rstd, (x.var(1) + EPSILON) ** -0.5, FLOAT)


@scenes(kind=FLOATS, scratch=SCRATCH)
def test_deep_norm(rng, kind, scratch):
    """Its worked example has the variance in the operand that is called rstd."""
    tensors, x, sublayer, gamma, beta = draws(rng, kind, x=(6, 32), sublayer=(6, 32), gamma=32, beta=32)
    code = (
        f"DeepNorm(dst, mean, variance, x, sublayer, beta, gamma, {scratch}-5.5, 0.25, DeepNormTiling{{2, 3, 32, 32}})"
    )
    after = yield Call(code, **tensors, **outputs(kind, dst=(6, 32), mean=16, variance=16))
    assert_close(after.dst, layer_norm(-5.5 * x + sublayer, gamma, beta), kind)
    assert_moments(after, -5.5 * x + sublayer, 1, kind)


@scenes(kind=FLOATS, area=(16, 13), chip=CHIPS)
def test_group_norm(rng, kind, area, chip):
    tensors, x, gamma, beta = draws(rng, kind, x=(2, 6, 16), gamma=16, beta=16)
    code = "GroupNorm(dst, mean, variance, x, gamma, beta, 0.25, GroupNormTiling{2, 6, area, 3, 2, 16})"
    results = outputs(kind, dst=x.shape, mean=16, variance=16)
    after = yield Call(code, chip=chip, takes=chip == A2, area=area, **tensors, **results)
    x = x[..., :area]
    expected = functional.group_norm(torch.tensor(x), 3, torch.tensor(gamma[:6]), torch.tensor(beta[:6]), EPSILON)
    assert_close(after.dst[..., :area], expected.numpy(), kind)
    assert_moments(after, x.reshape(6, -1), 1, kind)


@scenes(kind=FLOATS, scratch=SCRATCH)
def test_batch_norm_has_a_gamma_for_each_batch(rng, kind, scratch):
    tensors, x, gamma, beta = draws(rng, kind, x=(5, 32), gamma=(16, 1), beta=(16, 1))
    code = f"BatchNorm(dst, mean, variance, x, gamma, beta, {scratch}0.25, BatchNormTiling{{5, 32}})"
    after = yield Call(code, **tensors, **outputs(kind, dst=x.shape, mean=32, variance=32))
    assert_close(after.dst, (x - x.mean(0)) / np.sqrt(x.var(0) + EPSILON) * gamma[:5] + beta[:5], kind)
    assert_moments(after, x, 0, kind)


@scenes(kind=FLOATS)
def test_layer_norm_grad(rng, kind):
    tensors, dy, x, gamma, mean, variance = draws(
        rng, kind, dy=(16, 32), x=(16, 32), gamma=32, mean=(16, 1), variance=(16, 1)
    )
    tensors["variance"].values = variance = abs(variance)
    code = "LayerNormGrad(dx, normalised, dy, x, variance, mean, gamma, 0.25,"
    code += "LayerNormGradTiling{2, 8, 32, 32}, LayerNormGradShapeInfo())"
    after = yield Call(code, **tensors, **outputs(kind, dx=x.shape, normalised=x.shape))
    scaled, centred, spread = dy * gamma, x - mean, variance + EPSILON
    by_variance = (-0.5 * scaled * centred * spread**-1.5).sum(1, keepdims=True)
    by_mean = (-scaled * spread**-0.5 - by_variance * 2 / 32 * centred).sum(1, keepdims=True)
    assert_close(after.dx, scaled * spread**-0.5 + by_variance * 2 / 32 * centred + by_mean / 32, kind)
    assert_close(after.normalised, centred * spread**-0.5, kind)


@scenes(kind=FLOATS)
def test_layer_norm_grad_beta(rng, kind):
    tensors, normalised, dy = draws(rng, kind, normalised=(6, 32), dy=(6, 32))
    code = "LayerNormGradBeta(dgamma, dbeta, normalised, dy, scratch, LayerNormGradBetaTiling{2, 3, 32, 32})"
    after = yield Call(code, **tensors, **outputs(kind, dgamma=32, dbeta=32))
    assert_close(after.dgamma, (dy * normalised).sum(0), kind)
    assert_close(after.dbeta, dy.sum(0), kind)


@scenes(kind=FLOATS, length=(64, 53), by_counts=(False, True))
def test_welford_gives_the_moments_of_a_row_in_pieces(rng, kind, length, by_counts):
    tensors, x = draws(rng, kind, x=64)
    head = length - 48
    code = f"""for (uint32_t i = 0; i < 4; ++i)
        WelfordUpdate<{kind}, float>(means, squares, means, squares, x[16 * i],
            WelfordUpdateParam{{1, 16, i < 3 ? 16 : head, 1.0F / (i + 1)}});
        WelfordFinalizePara para{{4, 16, 4, head, 3, 16 - head, 1.0F / 16, 1.0F / (48 + head)}};
        WelfordFinalize<false>(mean, variance, means, squares, {"counts, " * by_counts}scratch, para)"""
    tensors |= {name: Local(FLOAT, np.zeros(16)) for name in ("means", "squares")} | outputs(FLOAT, mean=8, variance=8)
    after = yield Call(code, head=head, counts=Local(I32, 3 + (np.arange(16) < head)), **tensors)
    assert_close([after.mean[0], after.variance[0]], [x[:length].mean(), x[:length].var()], FLOAT, ulps=4, floor=1)


@scenes()
def test_welford_configs(rng):
    tensors, x, means, squares = draws(rng, FLOAT, x=16, means=16, squares=16)
    code = """static constexpr WelfordUpdateConfig copies{true}; static constexpr WelfordFinalizeConfig corrects{true};
        WelfordUpdate<float, float, false, copies>(new_means, new_squares, means, squares, x, {1, 16, 9, 1});
        WelfordFinalize<false, corrects>(mean, variance, means, squares, {2, 16, 2, 16, 0, 0, 0.0625, 0.03125, 0.5})"""
    after = yield Call(code, **tensors, **outputs(FLOAT, new_means=16, new_squares=16, mean=8, variance=8))
    assert_same(after.new_means, np.append(x[:9], means[9:]))
    assert_close(after.variance[0], (squares.sum() + 2 * 16 * means.var()) * 0.5, FLOAT)

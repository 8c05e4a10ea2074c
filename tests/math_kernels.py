"""Calling one emulator kernel directly, with numpy arrays."""

import numpy as np
import torch
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from harness.registry.names import shared_registry

few = settings(max_examples=15)
shapes = arrays.array_shapes(min_dims=1, max_dims=3, max_side=4)


def floats(shape, low=-8, high=8, dtype=np.float32):
    return arrays.arrays(dtype, shape, elements=st.integers(low * 16, high * 16).map(lambda n: n / 16))


def call(name, *inputs, **outputs):
    """Each output is given as an array with its shape and dtype. The result is what the kernel leaves in them."""
    targets = {key: _as_torch(np.array(value)) for key, value in outputs.items()}
    kernel = shared_registry().get("kernel", name if name.startswith("acl") else f"aclnn{name}").value
    results = kernel.function(*map(_as_torch, inputs), **{key: targets[key] for key in kernel.wanted_outputs})
    written = []
    for target, result in zip(targets.values(), [results] if len(targets) == 1 else results, strict=True):
        assert result.shape == target.shape
        written.append(target.copy_(result).numpy())
    return written[0] if len(written) == 1 else written


def check(name, *inputs, expected):
    """The kernel's `out` is `expected`: exactly for whole numbers, and to fp32 rounding otherwise."""
    expected = np.asarray(expected)
    actual = call(name, *inputs, out=np.zeros_like(expected))
    if expected.dtype.kind in "fc":
        np.testing.assert_allclose(actual, expected, rtol=2e-5, atol=2e-5)
    else:
        np.testing.assert_array_equal(actual, expected)


def _as_torch(value):
    return torch.from_numpy(value.copy()) if isinstance(value, np.ndarray) else value

"""Goldens of the random operators: other draws from the same distribution, to be judged under `random_bm`."""

from __future__ import annotations

import numpy as np
import torch
from torch import Tensor

from harness.operators.formula import formula


def _bernoulli(x: Tensor, probability: Tensor | float, seed: int, offset: int) -> Tensor:
    generator = np.random.default_rng([seed % 2**64, offset % 2**64])
    chances = torch.as_tensor(probability).double().expand(x.shape)
    return torch.tensor(generator.binomial(1, chances.numpy())).to(x.dtype)


formula("Bernoulli", _bernoulli, in_place=True)
formula("BernoulliTensor", _bernoulli, in_place=True)

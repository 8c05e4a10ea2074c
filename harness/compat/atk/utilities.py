"""Small helpers that plugins import from ATK."""

from __future__ import annotations

import logging
import random
from typing import Any

import numpy as np
import torch

from harness import __version__
from harness.compat.atk.task import OutputData
from harness.tensors.nested import map_leaves

PACKAGE_VERSION = __version__
DEFAULT_SEED = 1234


class Logger:
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        """ATK's settings for its log file do not apply."""

    def get_logger(self) -> logging.Logger:
        return logging.getLogger("atk")


class OpsDataset:
    @staticmethod
    def seed_everything(seed: int = DEFAULT_SEED) -> None:
        random.seed(seed)
        np.random.seed(seed % 2**32)
        torch.default_generator.manual_seed(seed)


def get_output_data_infos(outputs: Any) -> list[Any]:
    """An `output_info_list` for these results."""
    described = map_leaves(lambda t: OutputData(str(t.dtype), list(t.shape), list(t.stride())), outputs)
    return list(described) if isinstance(described, list | tuple) else [described]


def safe_equal(first: torch.Tensor, second: torch.Tensor) -> bool:
    """Whether the two are equal, with NaN equal to NaN."""
    return first.shape == second.shape and bool(((first == second) | (first.isnan() & second.isnan())).all())

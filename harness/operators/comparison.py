"""Goldens of comparisons, and of tests of single values."""

from __future__ import annotations

import operator

import numpy as np
import torch

from harness.operators.formula import formula, or_numpy

for _name in ("Eq", "Ne", "Gt", "Ge", "Lt", "Le"):
    _relation = or_numpy(getattr(torch, _name.lower()), getattr(operator, _name.lower()))
    formula(f"{_name}Tensor", _relation, in_place=True)
    formula(f"{_name}Scalar", _relation, in_place=True)

formula("IsFinite", torch.isfinite)
formula("IsInf", torch.isinf)
formula("IsPosInf", torch.isposinf)
formula("IsNegInf", torch.isneginf)
formula("Signbit", or_numpy(torch.signbit, np.signbit))
formula("IsClose", torch.isclose)
formula("Equal", lambda a, b: torch.tensor([a.shape == b.shape and a.tolist() == b.tolist()]))

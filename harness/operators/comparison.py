"""Goldens of comparisons, and of tests of single values."""

from __future__ import annotations

import operator

import numpy as np
import torch

from harness.operators.formula import formula, or_numpy

for _name in ("Eq", "Ne", "Gt", "Ge", "Lt", "Le"):
    _relation = or_numpy(getattr(torch, _name.lower()), getattr(operator, _name.lower()))
    formula(f"{_name}Tensor", "self other", _relation, in_place="selfRef")
    formula(f"{_name}Scalar", "self other", _relation, in_place="selfRef")

formula("IsFinite", "self", torch.isfinite)
formula("IsInf", "x", torch.isinf)
formula("IsPosInf", "self", torch.isposinf)
formula("IsNegInf", "self", torch.isneginf)
formula("Signbit", "self", or_numpy(torch.signbit, np.signbit))
formula("IsClose", "self other rtol atol equalNan", torch.isclose)
formula("Equal", "self other", lambda a, b: torch.tensor([a.shape == b.shape and a.tolist() == b.tolist()]))

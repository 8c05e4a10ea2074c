"""Goldens for the stand-in's operators, and emulator kernels for the two that take every argument type."""

import torch

import harness
from harness.core import dtypes


def plus(x, y):
    return x + y


def row_sum(x):
    return x.sum(-1, dtype=x.dtype)


def nearest(x):
    return x.round()


# This file is imported by workers, where tests/ need not be importable, so the names are spelled out here.
_FAULTS = {
    ("aclnnPlus", plus): """Tail RowAlignment RowPitch StridesIgnored Transposed ThroughFloat Truncated Scaled Offset
        OperandIgnored Zeros Constant NarrowIndex HalfUnwritten SkipsOneStore WritesBefore WritesAfter WritesSlack
        WritesGaps OverrunsWorkspace ModifiesInput Race ReadsWorkspace StrayRead LosesNan Segfault Hang Poison
        RankZero HugeWorkspace LargeWorkspace NoBinary NoTiling ByRank OnlyNd""",
    ("aclnnInplacePlus", plus): "Aliased",
    ("aclnnRowSum", row_sum): "LowPrecision ShortRow Uncleared",
    ("aclnnNearest", nearest): "Truncates",
}
for (right, function), faults in _FAULTS.items():
    for fault in ("", *faults.split()):
        harness.golden(f"golden_{right}{fault}", op=right + fault, dtype_of="x")(function)

harness.golden("standin_turned", op="aclnnPlusTurned")(lambda x, y: x + y.t())
harness.golden("standin_turned_list", op="aclnnPlusTurnedList")(lambda x, y: x + y[0].t())
harness.golden("standin_repeating", op="aclnnPlusRepeating")(lambda x, sizes, first, second, y: x + y)


@harness.golden("standin_add", op="aclnnAdd")
def add(self, other, alpha):
    return self + alpha * other


@harness.golden("standin_inplace_add", op="aclnnInplaceAdd")
def inplace_add(selfRef, other, alpha):
    return selfRef + alpha * other


@harness.golden("standin_cast", op="aclnnCast")
def cast(self, dtype):
    return self.to(dtype)


@harness.golden("standin_cat", op="aclnnCat")
def cat(tensors, dim):
    return torch.cat(tensors, dim)


@harness.golden("standin_masked_select", op="aclnnMaskedSelect")
def masked_select(self, mask):
    return self[mask]


@harness.golden("standin_max_dim", op="aclnnMaxDim")
def max_dim(self, dim, keepdim):
    return tuple(self.max(dim, keepdim))


@harness.golden("standin_scale_each", op="aclnnScaleEach")
@harness.kernel("aclnnScaleEach", "tensors x, scalars factors, out tensors out")
def scale_each(x, factors):
    return [tensor * factor for tensor, factor in zip(x, factors, strict=True)]


@harness.golden("standin_echo", op="aclnnEcho")
@harness.kernel(
    "aclnnEcho",
    "scalar scalar, ints ints, floats floats, bools bools, int8 i8, int32 i32, int64 i64, uint64 u64, "
    "float f32, double f64, bool flag, string text, dtype dtype, out out, int32 last",
)
def echo(scalar, ints, floats, bools, i8, i32, i64, u64, f32, f64, flag, text, dtype, last):
    plain = [scalar, i8, i32, i64, u64, f32, f64, flag, dtypes.from_torch(dtype).acl, last]
    return torch.tensor([float(n) for n in (*plain, *ints, *floats, *bools, *text.encode())], dtype=torch.float64)

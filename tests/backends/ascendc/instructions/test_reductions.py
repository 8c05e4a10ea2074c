"""The reduction instructions. A sum goes as a binary tree, in the elements' own type."""

import numpy as np

from .elements import (
    BF16,
    FLOAT,
    FLOATS,
    HALF,
    I16,
    I32,
    as_type,
    assert_same,
    bits_of,
    drawn,
    per_block,
    unwritten,
    with_junk,
)
from .lanes import BITS, COUNT, LANES, PRESET, REPEATED, Walk
from .rig import A2, CHIPS, Call, Local, Scalar, scenes

TRIED = (I16, HALF, BF16, I32, FLOAT)
NEUTRAL = {"SUM": 0, "MAX": -np.inf, "MIN": np.inf}
# The first form on every type and chip, then the other forms.
EVERYWHERE = [{"kind": kind, "chip": chip, "form": LANES} for kind in TRIED for chip in CHIPS]
EVERYWHERE += [{"kind": kind, "chip": A2, "form": form} for kind in FLOATS for form in (BITS, PRESET)]


def tree(x):
    while x.shape[-1] > 1:
        x = np.concatenate([x, np.zeros_like(x[..., : x.shape[-1] % 2])], axis=-1)
        x = x[..., ::2] + x[..., 1::2]
    return x[..., 0]


def lanes_of(walk, x, how):
    return np.where(walk.on, x[walk.grids[1]], x.dtype.type(NEUTRAL[how]))


def reduced(lanes, how):
    return {"SUM": tree, "MAX": lambda x: x.max(-1), "MIN": lambda x: x.min(-1)}[how](lanes)


def index_as(kind, index):
    """An index is stored as its bits."""
    return np.asarray(index).astype(f"u{bits_of(kind) // 8}").view(as_type(kind, 0).dtype)


def ties(rng, walk, how):
    x = walk.tensor(1)
    return x if how == "SUM" else np.rint(x * 4).astype(x.dtype)


def by_group(walk, name, how, dst_stride, last=""):
    """The older names of all but whole repeats take the repeat count first."""
    extent = f"repeats, {walk.mask}" if name.startswith(("Block", "Pair")) else f"{walk.mask}, repeats"
    types = [f"ReduceType::{how}"] * name.startswith("Reduce")
    types += [walk.kinds[0]] * (1 + len(types)) + ["false"] if walk.form == PRESET else []
    call = f"{name}<{', '.join(types)}>(dst, x, {extent}, {dst_stride}, strides[1], strides[3]{last})"
    return walk.setting + call if walk.form == PRESET else call


GROUPS = [("ReduceDataBlock", how) for how in NEUTRAL] + [(f"BlockReduce{how.title()}", how) for how in NEUTRAL]
GROUPS += [("ReducePairElem", "SUM"), ("PairReduceSum", "SUM")]


@scenes(*EVERYWHERE, api=GROUPS)
def test_blocks_and_pairs(rng, kind, chip, form, api):
    """A group with no lane on is left alone on a 910B. The destination's stride counts the results of one repeat."""
    name, how = api
    walk = Walk(rng, form, kind, kind)
    dst, x = drawn(rng, kind, 640), walk.tensor(1)
    operands = {"dst": Local(kind, dst), "x": Local(kind, x)} | walk.operands
    after = yield Call(by_group(walk, name, how, 2), chip=chip, takes=kind in FLOATS, **operands)
    shape = (walk.repeats, -1, 2 if "Pair" in name else per_block(kind))
    results, is_written = reduced(lanes_of(walk, x, how).reshape(shape), how), walk.on.reshape(shape).any(-1)
    places = 2 * results.shape[1] * np.arange(walk.repeats)[:, None] + np.arange(results.shape[1])
    dst[places[is_written]] = results[is_written]
    if chip != A2 and "Block" in name:  # what a 310P does with an empty block is not documented
        dst[places[~is_written]] = after.dst.data[places[~is_written]]
    assert_same(after.dst, dst)


@scenes(*EVERYWHERE, name=("ReduceRepeat", "WholeReduceSum"))
def test_sum_of_each_repeat(rng, kind, chip, form, name):
    walk = Walk(rng, form, kind, kind)
    dst, x = drawn(rng, kind, 32), walk.tensor(1)
    operands = {"dst": Local(kind, dst), "x": Local(kind, x)} | walk.operands
    after = yield Call(by_group(walk, name, "SUM", 3), chip=chip, takes=kind in FLOATS, **operands)
    dst[: 3 * walk.repeats : 3] = tree(lanes_of(walk, x, "SUM"))
    assert_same(after.dst, dst)


@scenes(kind=FLOATS)
def test_repeat_reduce_sum(rng, kind):
    walk = Walk(rng, LANES, kind, kind)
    dst, x = drawn(rng, kind, 32), walk.tensor(1)
    code = "RepeatReduceSum(dst, x, repeats, count, 0, strides[1], 3, strides[3])"
    after = yield Call(code, dst=Local(kind, dst), x=Local(kind, x), **walk.operands)
    dst[: 3 * walk.repeats : 3] = tree(lanes_of(walk, x, "SUM"))
    assert_same(after.dst, dst)


@scenes(
    *({"name": name, "how": how} for how in ("MAX", "MIN") for name in ("ReduceRepeat", f"WholeReduce{how.title()}")),
    order=("VALUE_INDEX", "INDEX_VALUE", "ONLY_VALUE", "ONLY_INDEX"),
    kind=FLOATS,
    chip=CHIPS,
)
def test_extreme_of_each_repeat(rng, name, how, order, kind, chip):
    """Of equal values the first counts. An index alone takes 32 bits."""
    walk = Walk(rng, BITS, kind, kind)
    dst, x = drawn(rng, kind, 32), ties(rng, walk, how)
    code = by_group(walk, name, how, 2, f", ReduceOrder::ORDER_{order}")
    takes = chip == A2 or not order.startswith("ONLY")
    after = yield Call(code, chip=chip, takes=takes, dst=Local(kind, dst), x=Local(kind, x), **walk.operands)
    lanes = lanes_of(walk, x, how)
    index = lanes.argmax(1) if how == "MAX" else lanes.argmin(1)
    parts = {"VALUE": reduced(lanes, how), "INDEX": index_as(kind, index)}
    results = np.stack([parts[word] for word in order.removeprefix("ONLY_").split("_")], axis=1)
    if order == "ONLY_INDEX":
        results = index.astype(np.uint32).view(dst.dtype).reshape(walk.repeats, -1)
    dst.reshape(-1, results.shape[1])[: 2 * walk.repeats : 2] = results
    assert_same(after.dst, dst)


def over_everything(rng, kind, form, how):
    """These take no block stride. Gives the source, its lanes, and the parameters."""
    walk = Walk(rng, form, kind, kind)
    stride = 8 if form == COUNT else 9
    walk.grids[1] = np.arange(walk.repeats)[:, None] * stride * per_block(kind) + np.arange(walk.width)
    x = ties(rng, walk, how)
    operands = {name: Local(kind, unwritten(64)) for name in ("dst", "scratch")} | {"x": Local(kind, x)}
    extent = "count" if form == COUNT else f"{walk.mask}, repeats, {stride}"
    return walk, x, f"dst, x, scratch, {extent}", operands | walk.operands


@scenes(kind=TRIED, chip=CHIPS, form=(COUNT, *REPEATED))
def test_sum_of_everything(rng, kind, chip, form):
    """By count, a 910B adds the repeats' sums in order. Otherwise they go as a tree too."""
    walk, x, arguments, operands = over_everything(rng, kind, form, "SUM")
    after = yield Call(f"ReduceSum({arguments})", chip=chip, takes=kind in FLOATS, **operands)
    sums = tree(lanes_of(walk, x, "SUM"))
    assert after.dst[0] == (sum(sums[1:], sums[0]) if (form, chip) == (COUNT, A2) else tree(sums))


@scenes(how=("MAX", "MIN"), kind=(*FLOATS, I32), chip=CHIPS, form=(COUNT, *REPEATED))
def test_extreme_of_everything(rng, how, kind, chip, form):
    """The index comes from the repeat's number and the lane, whatever the stride."""
    walk, x, arguments, operands = over_everything(rng, kind, form, how)
    after = yield Call(f"Reduce{how.title()}({arguments}, true)", chip=chip, takes=kind in FLOATS, **operands)
    lanes = lanes_of(walk, x, how).ravel()
    first = lanes.argmax() if how == "MAX" else lanes.argmin()
    assert_same(after.dst[:2], [lanes[first], index_as(kind, first)])


@scenes(name=("GetReduceRepeatSumSpr", "GetAccVal"), kind=FLOATS)
def test_the_sum_stays_in_a_register(rng, name, kind):
    x = as_type(kind, rng.integers(-4, 5, 304))
    code = f"ReduceSum(x, x, x, 300); sum = {name}<{kind}>()"
    after = yield Call(code, x=Local(kind, x), sum=Scalar(kind, 99))
    assert after.sum == x[:300].sum()


@scenes(name=("GetReduceRepeatMaxMinSpr", "GetReduceMaxMinCount"), kind=FLOATS)
def test_the_extreme_of_all_repeats_stays_in_a_register(rng, name, kind):
    lanes = 2048 // bits_of(kind)
    x = drawn(rng, kind, 3 * lanes)
    x[2 * lanes + 5] = 7
    code = f"ReduceRepeat<ReduceType::MAX>(dst, x, lanes, 3, 1, 1, 8); {name}(value, index)"
    scalars = {"value": Scalar(kind, 0), "index": Scalar(kind, 0), "lanes": lanes}
    after = yield Call(code, dst=Local(kind, unwritten(16)), x=Local(kind, x), **scalars)
    assert (after.value, after.index) == (7, index_as(kind, 2 * lanes + 5))


@scenes(saturates=(True, False))
def test_a_sum_of_halves_that_overflows_as_in_the_documents(rng, saturates):
    x = np.resize([60000, 60000, -30000, 100], 16)
    code = "SetCtrlSpr<48, 48>(bit); ReduceDataBlock<ReduceType::SUM>(x, x, 4, 1, 1, 1, 8)"
    after = yield Call(code, x=Local(HALF, x), bit=int(not saturates))
    assert after.x[0] == (np.float16(65504) + np.float16(-29900) if saturates else np.inf)


@scenes()
def test_junk_spoils_its_own_group_unless_it_is_masked_off(rng):
    x = with_junk(rng.integers(9, size=(3, 64)), (0, 50), (1, 7))
    after = yield Call("WholeReduceSum(dst, x, 50, 3, 1, 1, 8)", dst=Local(FLOAT, np.zeros(8)), x=Local(FLOAT, x))
    assert_same(after.dst[:3], with_junk(x.data[:, :50].sum(1), 1))

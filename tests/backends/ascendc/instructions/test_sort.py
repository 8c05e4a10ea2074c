"""Sorting. It is descending and stable: of records of 8 bytes on a 910B, and of proposals of 8 elements on a 310P."""

import numpy as np

from .elements import BF16, FLOATS, I32, U16, U32, as_type, assert_same, bits_of, drawn, unwritten
from .rig import A2, CHIPS, P310, Array, Call, Local, scenes

SCORE = 4  # its place in a proposal


def tied_scores(rng, kind, shape):
    return as_type(kind, rng.integers(-9, 9, shape) / 2)


def descending(scores):
    return np.argsort(-scores, axis=-1, kind="stable")


def records(scores, indices):
    """The score lies lowest, and the index in the upper 4 bytes."""
    words = np.stack([scores.view(f"u{scores.itemsize}").astype(np.uint32), indices.astype(np.uint32)], axis=-1)
    return words.view(scores.dtype)


def assert_records(actual, scores, indices):
    """The 2 bytes after a half score are reserved."""
    fields = actual.reshape(-1, 8 // actual.itemsize)[: scores.size]
    assert_same(fields[:, 0], scores)
    assert_same(np.ascontiguousarray(fields.data).view(np.uint32)[:, 1], indices)


def room(kind, count):
    return Local(kind, np.zeros(count * 64 // bits_of(kind)))


@scenes(kind=(*FLOATS, BF16, I32), chip=CHIPS)
def test_sort32(rng, kind, chip):
    scores, indices = tied_scores(rng, kind, (3, 32)), drawn(rng, U32, (3, 32))
    tensors = {"dst": room(kind, 96), "scores": Local(kind, scores), "indices": Local(U32, indices)}
    after = yield Call("Sort32(dst, scores, indices, 3)", chip=chip, takes=kind in FLOATS and chip == A2, **tensors)
    assert_records(after.dst, *(np.take_along_axis(one, descending(scores), 1) for one in (scores, indices)))


def merged(lists, stops):
    """The places of the records in the order taken, and how many came from each list."""
    owners = np.repeat(range(len(lists)), [len(one) for one in lists])
    order = descending(np.concatenate(lists))
    if stops:
        order = order[: 1 + min(np.flatnonzero(owners[order] == owner)[-1] for owner in range(len(lists)))]
    return order, np.bincount(owners[order], minlength=4)


@scenes(kind=FLOATS, queues=(2, 3, 4), stops=(False, True), api=("MrgSort4Info", "lengths", "MrgSort4"))
def test_merge(rng, kind, queues, stops, api):
    lengths = rng.integers(3, 32, 4)
    scores = -np.sort(-tied_scores(rng, kind, (4, 32)))
    indices = np.arange(128).reshape(4, 32)
    source = records(scores, indices)
    if api == "MrgSort4":
        source = drawn(rng, kind, (4, 32, 8))
        source[..., SCORE] = scores
    code = f"auto step = GetSortOffset<{kind}>(32); MrgSortSrcList<{kind}> lists(x, x[step], x[2 * step], x[3 * step]);"
    if api == "lengths":
        code += f"MrgSort<{kind}, {str(stops).lower()}>(dst, lists, lengths, taken, valid, 1)"
    else:
        code += f"{api.replace('4Info', '')}(dst, lists, MrgSort4Info(lengths, stops, valid, 1)); uint16_t n[4];"
        code += "if (stops) GetMrgSortResult(n[0], n[1], n[2], n[3]); for (int i = 0; i < 4; ++i) taken[i] = n[i]"
    operands = {"dst": Local(kind, np.zeros(source.size)), "x": Local(kind, source), "lengths": Array(U16, lengths)}
    chip = P310 if api == "MrgSort4" else A2
    after = yield Call(code, chip=chip, stops=int(stops), valid=2**queues - 1, taken=[0] * 4, **operands)
    order, taken = merged([scores[i, : lengths[i]] for i in range(queues)], stops)
    places = np.concatenate([indices[i, : lengths[i]] for i in range(queues)])[order]
    if api == "MrgSort4":
        assert_same(after.dst.reshape(-1, 8)[: places.size, :6], source.reshape(-1, 8)[places, :6])
    else:
        assert_records(after.dst, scores.ravel()[places], places)
    assert not stops or list(after.taken) == list(taken)


@scenes(kind=FLOATS)
def test_repeats_of_a_merge_go_on_past_all_four_lists(rng, kind):
    scores = -np.sort(-tied_scores(rng, kind, (8, 8)))
    code = f"auto step = GetSortLen<{kind}>(8); uint16_t lengths[] = {{8, 8, 8, 8}};"
    code += "MrgSort(dst, {x, x[step], x[2 * step], x[3 * step]}, {lengths, false, 15, 2})"
    after = yield Call(code, dst=room(kind, 64), x=Local(kind, records(scores, np.arange(64).reshape(8, 8))))
    places = descending(scores.reshape(2, 32)) + np.array([[0], [32]])
    assert_records(after.dst, scores.ravel()[places], places)


@scenes(kind=FLOATS, chip=CHIPS, whole=(False, True))
def test_concat_sort_and_extract(rng, kind, chip, whole):
    group = 32 if chip == A2 else 16
    scores, indices = tied_scores(rng, kind, 160), rng.permutation(2000)[:160]
    code = f"""LocalTensor<{kind}> joined; Concat(joined, scores, room0, 10);
        Sort<{kind}, {str(whole).lower()}>(room1, joined, indices, room2, repeats);
        Extract(values, places, room1, repeats)"""
    tensors = {f"room{i}": Local(kind, unwritten(160 * 8)) for i in range(3)}
    tensors |= {"values": Local(kind, unwritten(160)), "places": Local(U32, unwritten(160))}
    tensors |= {"scores": Local(kind, scores), "indices": Local(U32, indices)}
    after = yield Call(code, chip=chip, repeats=160 // group, **tensors)
    shape = (-1, 160 if whole else group)
    order = descending(scores.reshape(shape))
    assert_same(after.values, np.take_along_axis(scores.reshape(shape), order, 1))
    assert_same(after.places, np.take_along_axis(indices.reshape(shape), order, 1))


@scenes(kind=FLOATS, chip=CHIPS)
def test_sort_proposals(rng, kind, chip):
    x = tied_scores(rng, kind, (2, 16, 8))
    after = yield Call("RpSort16(dst, x, 2)", chip=chip, takes=chip == P310, dst=Local(kind, x * 0), x=Local(kind, x))
    assert_same(after.dst[..., :6], np.take_along_axis(x, descending(x[..., SCORE])[..., None], 1)[..., :6])


@scenes(kind=FLOATS, chip=CHIPS, field=(0, 4, 5))
def test_fields_of_proposals(rng, kind, chip, field):
    proposals, new = drawn(rng, kind, (32, 8)), drawn(rng, kind, 32)
    code = "ProposalExtract(old, proposals, 2, field); ProposalConcat(proposals, given, 2, field)"
    tensors = {"proposals": Local(kind, proposals), "given": Local(kind, new), "old": Local(kind, unwritten(32))}
    after = yield Call(code, chip=chip, takes=chip == P310, field=field, **tensors)
    assert_same(after.old, proposals[:, field])
    proposals[:, field] = new
    assert_same(after.proposals, proposals)

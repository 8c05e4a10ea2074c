"""Buffers, queues, flags, barriers and what a core knows of itself, used rightly. Faults are in test_checks.py."""

import numpy as np

from .elements import FLOAT, I32, I64, U8, U64, assert_same, drawn
from .rig import A2, CHIPS, Array, Call, Global, Local, scenes

FACTS = {
    "GetBlockIdx() + 10 * GetBlockNum()": 32,  # from the last of three cores
    "GetSubBlockIdx() + 10 * GetSubBlockNum() + 100 * GetTaskRatio() + 1000 * GetTaskRation()": 1110,
    "GetDataBlockSizeInBytes()": 32,
    "GetUserWorkspace(workspace) - GetSysWorkSpacePtr()": 512,  # which the rig gives the system
    "(SetSysWorkspace(workspace), SetSysWorkSpace(workspace), SetSysWorkspaceForce(workspace), "
    "GetSysWorkSpacePtr() - workspace)": 0,
    "GetTPipePtr() == &stage.pipe": 1,
    "GetShapeSize(ShapeInfo(3, sizes))": 30,
    "LocalTensor<half>(TPosition::VECCALC, 1024, 96)[16].ReinterpretCast<float>().GetSize()": 40,
    "uint32_t(LocalTensor<half>(TPosition::VECCALC, 1024, 96).GetPhyAddr(16))": 1056,
    "IsSameType<Conditional<false, int, half>::type, half>::value + 2 * SupportType<half, float, half>()": 3,
}


@scenes(expression=FACTS)
def test_facts(rng, expression):
    operands = {"fact": Array(I64, [-1]), "workspace": Array(U8, np.zeros(1024)), "sizes": [2, 3, 5]}
    after = yield Call(f"if (GetBlockIdx() == 2) fact[0] = {expression}", cores=3, **operands)
    assert after.fact == FACTS[expression]


@scenes(chip=CHIPS)
def test_the_chip(rng, chip):
    after = yield Call("GetArchVersion(version); bytes = GetRuntimeUBSize()", chip=chip, version=0, bytes=0)
    assert (after.version, after.bytes) == ((220, 192 * 1024) if chip == A2 else (200, 256 * 1024))


@scenes(owner=("stage.pipe", "pool"))
def test_queues_pass_tiles_in_order(rng, owner):
    x = drawn(rng, FLOAT, (4, 16))
    code = f"""static constexpr TQueConfig config; TQue<TPosition::VECIN, 2, &config> in;
        TQueBind<TPosition::VECOUT, TPosition::GM, 1> out;
        TBufPool<TPosition::VECCALC> pool; stage.pipe.InitBufPool(pool, 256);
        {owner}.InitBuffer(in, 2, 64); {owner}.InitBuffer(out, 1, 64);
        for (int tile = 0; tile < 4; tile += 2) {{
            for (int i = 0; i < 2; ++i) {{
                auto a = in.AllocTensor<float>(); DataCopy(a, x[16 * (tile + i)], 16); in.EnQue(a);
            }}
            states[0] = in.GetTensorCountInQue(); states[1] = in.VacantInQue() || in.HasIdleBuffer();
            for (int i = 0; in.HasTensorInQue(); ++i) {{
                auto a = in.DeQue<float>(), b = out.AllocTensor<float>(); Abs(b, a, 16); in.FreeTensor(a); out.EnQue(b);
                DataCopy(y[16 * (tile + i)], out.DeQue<float>(), 16); out.FreeTensor(b);
            }}
        }}"""
    after = yield Call(code, x=Global(FLOAT, x), y=Global(FLOAT, x * 0), states=[9, 9])
    assert_same(after.y, abs(x))
    assert list(after.states) == [2, 0]


@scenes()
def test_buffers_lie_end_to_end_in_whole_blocks(rng):
    code = """TPipe& pipe = stage.pipe; TBuf<> a, b; pipe.InitBuffer(a, 33); pipe.InitBuffer(b, 96);
        LocalTensor<half> rest;
        PopStackBuffer<half, TPosition::LCM>(rest); LocalMemAllocator<> allocator; allocator.Alloc<float>(16);
        at[0] = b.Get<float>().GetPhyAddr(); at[1] = b.GetWithOffset<float>(8, 32).GetPhyAddr();
        at[2] = rest.GetPhyAddr();
        at[3] = allocator.Alloc<half, 16>().GetPhyAddr(); at[4] = allocator.GetCurAddr()"""
    after = yield Call(code, at=[0] * 5)
    assert list(after.at) == [64, 96, 160, 64, 96]


ORDERINGS = {
    "SetFlag<HardEvent::MTE2_MTE3>(EVENT_ID0); WaitFlag<HardEvent::MTE2_MTE3>(EVENT_ID0)": True,
    "TQueSync<PIPE_MTE2, PIPE_MTE3> sync; sync.SetFlag(1); sync.WaitFlag(1)": True,
    "PipeBarrier<PIPE_ALL>()": True,
    "DataSyncBarrier<MemDsbT::ALL>()": True,
    "PipeBarrier<PIPE_MTE2>()": False,
    "SetNextTaskStart(); WaitPreTaskEnd()": False,
}


@scenes(between=ORDERINGS)
def test_what_orders_two_pipes(rng, between):
    x = drawn(rng, FLOAT, 8)
    operands = {"x": Global(FLOAT, x), "y": Global(FLOAT, x * 0), "ub": Local(FLOAT, x * 0)}
    finds = [] if ORDERINGS[between] else ["missing_sync"]
    after = yield Call(f"DataCopy(ub, x, 8); {between}; DataCopy(y, ub, 8)", finds=finds, **operands)
    assert_same(after.y, x)


BARRIERS = (
    "SyncAll()",
    "static constexpr SyncAllConfig config{PIPE_ALL, PIPE_ALL}; SyncAll<true, config>()",
    "SyncAll(flags, scratch)",
    "CrossCoreSetFlag<0, PIPE_MTE3>(3); CrossCoreWaitFlag(3)",
    "CrossCoreSetFlag<0, PIPE_MTE3>(3); WaitEvent(3)",
    "IBSet(flags, scratch, me, 0); IBWait(flags, scratch, next, 0)",
)


def shared(**more):
    tensors = {"flags": Global(I32, np.zeros(512)), "scratch": Local(I32, np.zeros(512)), "ub": Local(I32, np.zeros(8))}
    return tensors | {name: Global(I32, values) for name, values in more.items()}


@scenes(barrier=BARRIERS)
def test_a_barrier_waits_for_a_later_core(rng, barrier):
    code = f"""const int me = GetBlockIdx(), next = (me + 1) % 4;
        Duplicate(ub, me + 1, 8); PipeBarrier<PIPE_ALL>(); DataCopy(x[8 * me], ub, 8); PipeBarrier<PIPE_ALL>();
        {barrier}; DataCopy(ub, x[8 * next], 8); PipeBarrier<PIPE_ALL>(); DataCopy(y[8 * me], ub, 8)"""
    after = yield Call(code, cores=4, **shared(x=np.zeros(32), y=np.zeros(32)))
    assert_same(after.y, np.repeat([2, 3, 4, 1], 8))


@scenes()
def test_cores_take_turns_in_order(rng):
    code = """InitDetermineComputeWorkspace(flags, scratch); WaitPreBlock(flags, scratch);
        DataCopy(ub, x, 8); PipeBarrier<PIPE_ALL>(); Muls(ub, ub, 10, 8); Adds(ub, ub, GetBlockIdx() + 1, 8);
        PipeBarrier<PIPE_ALL>(); DataCopy(x, ub, 8); PipeBarrier<PIPE_ALL>(); NotifyNextBlock(flags, scratch)"""
    after = yield Call(code, cores=4, **shared(x=np.zeros(8)))
    assert_same(after.x, [1234] * 8)


@scenes()
def test_a_tensor_list(rng):
    """It has the offset of the addresses, each tensor's rank and shape, and the addresses."""
    words = [48, 2 << 32 | 2, 3, 4, 1 << 32 | 1, 7, 4096, 8192]
    code = """ListTensorDesc list(words); TensorDesc<float> second; uint64_t shape[4];
        second.SetShapeAddr(shape); list.GetDesc(second, 1);
        GlobalTensor<float> tensor = second.GetDataObj();
        seen[0] = list.GetSize(); seen[1] = uint64_t(list.GetDataPtr<float>(0)); seen[2] = second.GetDim();
        seen[3] = second.GetShape(0); seen[4] = uint64_t(second.GetDataPtr()); seen[5] = tensor.GetSize()"""
    after = yield Call(code, words=Array(U64, words), seen=[0] * 6)
    assert list(after.seen) == [2, 4096, 1, 7, 8192, 7]


@scenes()
def test_a_barrier_hangs_on_a_flag_that_is_set_twice(rng):
    code = "for (int i = 0; i < 2; ++i) SetFlag<HardEvent::MTE2_V>(0); PipeBarrier<PIPE_ALL>()"
    after = yield Call(code, finds=("missing_sync", "deadlock"), ends=True)
    assert "MTE2_V with id 0 is set twice" in after.outcome.findings[-1].message


@scenes()
def test_cores_can_take_turns_on_a_variable_after_a_barrier(rng):
    code = "static volatile int64_t turn = 0; SyncAll(); while (turn != block_idx) {} turn = (turn + 1) % block_num"
    after = yield Call(code, cores=3)
    assert after.outcome.finished

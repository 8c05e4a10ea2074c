// Each scene holds one fault where `wrong` is set, and is otherwise right. The comment on the faulty line names the
// finding that must point at it. The test reads the scenes and those comments from this file.
#include "kernel_operator.h"
#include "planted_tiling.h"

using namespace AscendC;

namespace {

constexpr int kShare = 64;  // of the 128 elements
constexpr int kBytes = kShare * sizeof(float);
constexpr int kUb = 192 * 1024;

template <HardEvent event>
__aicore__ void Sync() {
    SetFlag<event>(EVENT_ID7);
    WaitFlag<event>(EVENT_ID7);
}

struct Scenes {
    __aicore__ Scenes(GM_ADDR xAddress, GM_ADDR yAddress, GM_ADDR workspace, bool isWrong) : wrong(isWrong) {
        x.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(xAddress) + core * kShare);
        y.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(yAddress) + core * kShare);
        shared.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(workspace));
        counts.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(workspace));
        pipe.InitBuffer(in, 1, kBytes);
        pipe.InitBuffer(out, 1, kBytes);
        pipe.InitBuffer(first, kBytes);
        pipe.InitBuffer(second, kBytes);
        a = first.Get<float>();
        b = second.Get<float>();
    }

    // `a` becomes this core's share of the result.
    __aicore__ void Compute() {
        DataCopy(a, x, kShare);
        Sync<HardEvent::MTE2_V>();
        Add(a, a, a, kShare);
    }

    __aicore__ void Store() {
        PipeBarrier<PIPE_ALL>();
        DataCopy(y, a, kShare);
    }

    __aicore__ void Plain() {
        PipeBarrier<PIPE_ALL>();
        Compute();
        Store();
    }

    __aicore__ void OneBlockTooMany() {
        TBuf<> rest;
        pipe.InitBuffer(rest, kUb - 4 * kBytes + (wrong ? 1 : 0));  // local_memory_exceeded
        Plain();
    }

    __aicore__ void DoubleBufferUncounted() {
        TQue<TPosition::VECIN, 2> big;
        pipe.InitBuffer(big, wrong ? 2 : 1, kUb / 2);  // local_memory_exceeded
        Plain();
    }

    __aicore__ void PoolOutgrown() {
        TBufPool<TPosition::VECCALC> pool;
        TBuf<> part;
        pipe.InitBufPool(pool, 1024);
        pool.InitBuffer(part, wrong ? 1056 : 1024);  // local_memory_exceeded
        Plain();
    }

    __aicore__ void CountPastBuffer() {
        Duplicate(a, 0.0F, wrong ? kShare + 1 : kShare);  // local_out_of_bounds
        Plain();
    }

    __aicore__ void StridePastBuffer() {
        Compute();
        Adds(b, a, 1.0F, 8, 2, {1, 1, 1, wrong ? 8 : 7});  // local_out_of_bounds
        Store();
    }

    __aicore__ void CastNeedsTwiceTheRoom() {
        const LocalTensor<half> halves = second.Get<half>();
        Duplicate(halves, 1, 2 * kShare);
        Cast(a, halves, RoundMode::CAST_NONE, wrong ? 2 * kShare : kShare);  // local_out_of_bounds
        Plain();
    }

    __aicore__ void UseAfterFree() {
        LocalTensor<float> tile = out.AllocTensor<float>();
        if (wrong) out.FreeTensor(tile);
        Duplicate(tile, 0.0F, kShare);  // local_out_of_bounds
        if (!wrong) out.FreeTensor(tile);
        Plain();
    }

    __aicore__ void GatherPastBuffer() {
        Compute();
        const LocalTensor<int32_t> offsets = second.Get<int32_t>();
        ArithProgression(offsets, wrong ? 4 * kShare : 0, 4, 8);
        Gather(b[8], a, offsets.ReinterpretCast<uint32_t>(), 0, 8);  // local_out_of_bounds
        Store();
    }

    __aicore__ void ScalarPastBuffer() {
        a.SetValue(wrong ? kShare : kShare - 1, 0.0F);  // local_out_of_bounds
        Plain();
    }

    __aicore__ void AddressOffBlock() {
        Duplicate(b[wrong ? 4 : 8], 0.0F, 8);  // misaligned
        Plain();
    }

    __aicore__ void TooManyRepeats() {
        Duplicate(b, 0.0F, kShare, wrong ? 256 : 255, 1, 0);  // misaligned
        Plain();
    }

    __aicore__ void LengthPast16Bits() {
        DataCopyParams params;
        params.blockLen = wrong ? 65536 + kBytes : kBytes;
        DataCopyPad(b, x, params, {});  // misaligned
        Plain();
    }

    __aicore__ void ReadFarPastInput() {
        DataCopy(b, x[wrong ? 1 << 24 : 0], kShare);  // out_of_bounds_read
        Plain();
    }

    __aicore__ void ReadBeforeInput() {
        b.SetValue(0, x.GetValue(wrong ? -1 : 0));  // out_of_bounds_read
        Plain();
    }

    __aicore__ void PointerPastInput() {
        b.SetValue(0, x.GetPhyAddr()[wrong ? 4 * kShare : 0]);  // out_of_bounds_read
        Plain();
    }

    __aicore__ void WholeTileForTail() {
        Plain();
        PipeBarrier<PIPE_ALL>();
        if (core == 1) DataCopy(y[kShare - 8], a[wrong ? 0 : kShare - 8], wrong ? kShare : 8);  // out_of_bounds_write
    }

    __aicore__ void WorkspaceTooSmall() {
        Plain();
        DataCopy(shared[(wrong ? 4 : 2) * kShare + core * kShare], a, kShare);  // out_of_bounds_write
    }

    __aicore__ void TileNeverLoaded() {
        Compute();
        if (!wrong) Duplicate(b, 0.0F, kShare);
        Add(a, a, b, kShare);  // uninitialised_read
        Store();
    }

    // The junk is multiplied by zero, which leaves a NaN a NaN.
    __aicore__ void ClearedByMultiplying() {
        Compute();
        if (!wrong) Duplicate(b, 1.0F, kShare);
        Muls(b, b, 0.0F, kShare);  // uninitialised_read
        Add(a, a, b, kShare);
        Store();
    }

    __aicore__ void PaddingInSum() {
        Compute();
        Duplicate(b, 0.0F, 5);
        Adds(b, b, 0.0F, 8);  // uninitialised_read
        ReduceSum(b[8], b, b[16], wrong ? 8 : 5);
        Adds(a, a, b.GetValue(8), kShare);
        Store();
    }

    // Compare ignores its mask, so all but the first 8 lanes lie past `b`.
    __aicore__ void MaskedCompareAtEnd() {
        Compute();
        Duplicate(b, 0.0F, kShare);
        const LocalTensor<uint8_t> bits = second.Get<uint8_t>();
        Compare(bits, b[56], a, CMPMODE::NE, 8, 1, {});  // uninitialised_read
        Select(a, bits, a, a, SELMODE::VSEL_TENSOR_TENSOR_MODE, wrong ? 9 : 8);
        Store();
    }

    __aicore__ void UnmaskedCompareAtEnd() {
        Compute();
        Compare(second.Get<uint8_t>(), a[56], a, CMPMODE::NE, wrong ? 9 : 8, 1, {});  // local_out_of_bounds
        Store();
    }

    // Only the second byte of the word is unwritten, and a carry takes its junk upwards alone.
    __aicore__ void JunkCarriesUpwards() {
        const LocalTensor<uint8_t> bytes = second.Get<uint8_t>();
        for (const int index : {0, 2, 3}) bytes.SetValue(index, 1);
        const LocalTensor<int32_t> words = second.Get<int32_t>();
        Add(words[8], words, words, 1);  // uninitialised_read
        Compute();
        Adds(a, a, bytes.GetValue(wrong ? 35 : 32) - 2.0F, kShare);
        Store();
    }

    __aicore__ void JunkDecidesBranch() {
        if (!wrong) b.SetValue(0, 1.0F);
        if (b.GetValue(0) > 0) Duplicate(b, 0.0F, 8);  // uninitialised_read
        Plain();
    }

    __aicore__ void JunkDecidesBranchIfNegative() {
        if (!wrong) b.SetValue(0, 1.0F);
        if (b.GetValue(0) < 0) Duplicate(b, 0.0F, 8);  // uninitialised_read
        Plain();
    }

    __aicore__ void WorkspaceNeverWritten() {
        if (!wrong) InitGlobalMemory(shared[core * kShare], kShare, 0.0F);
        DataCopy(b, shared[core * kShare], kShare);  // uninitialised_read
        Compute();
        Add(a, a, b, kShare);
        Store();
    }

    __aicore__ void AddToUnclearedOutput() {
        if (!wrong) InitGlobalMemory(y, kShare, 0.0F);
        Compute();
        PipeBarrier<PIPE_ALL>();
        SetAtomicAdd<float>();
        DataCopy(y, a, kShare);  // uninitialised_read
        SetAtomicNone();
    }

    __aicore__ void TakeFromEmptyQueue() {
        LocalTensor<float> tile = in.AllocTensor<float>();
        if (!wrong) in.EnQue(tile);
        tile = in.DeQue<float>();  // queue_misuse
        in.FreeTensor(tile);
        Plain();
    }

    __aicore__ void AllocWithNoneFree() {
        for (int i = 0; i < 2; ++i) {
            LocalTensor<float> tile = in.AllocTensor<float>();  // queue_misuse
            if (!wrong) in.FreeTensor(tile);
        }
        Plain();
    }

    __aicore__ void FreeTwice() {
        LocalTensor<float> tile = in.AllocTensor<float>();
        in.FreeTensor(tile);
        if (wrong) in.FreeTensor(tile);  // queue_misuse
        Plain();
    }

    __aicore__ void ComputeBeforeLoadEnds() {
        LocalTensor<float> tile = in.AllocTensor<float>();
        DataCopy(tile, x, kShare);
        if (!wrong) {
            in.EnQue(tile);
            tile = in.DeQue<float>();
        }
        Add(a, tile, tile, kShare);  // missing_sync
        in.FreeTensor(tile);
        Store();
    }

    __aicore__ void StoreBeforeComputeEnds() {
        Compute();
        wrong ? PipeBarrier<PIPE_V>() : Sync<HardEvent::V_MTE3>();
        DataCopy(y, a, kShare);  // missing_sync
    }

    __aicore__ void StoreAfterReduction() {
        Compute();
        wrong ? ReduceSum(b, a, b[8], kShare, 1, 8) : ReduceSum(b, a, b[8], kShare);
        DataCopyPad(shared[core * 16], b, {1, sizeof(float), 0, 0, 0});  // missing_sync
        Store();
    }

    __aicore__ void LoadOverTileInFlight() {
        Plain();
        wrong ? Sync<HardEvent::V_MTE2>() : Sync<HardEvent::MTE3_MTE2>();
        DataCopy(a, x, kShare);  // missing_sync
    }

    // An input queue orders a load before the vector unit, and not before a store.
    __aicore__ void StoreFromInputQueue() {
        Plain();
        LocalTensor<float> tile = in.AllocTensor<float>();
        DataCopy(tile, x, kShare);
        in.EnQue(tile);
        tile = in.DeQue<float>();
        if (!wrong) Sync<HardEvent::MTE2_MTE3>();
        DataCopy(shared[core * kShare], tile, kShare);  // missing_sync
        in.FreeTensor(tile);
    }

    __aicore__ void ReadBackBeforeStoreEnds() {
        Plain();
        if (!wrong) Sync<HardEvent::MTE3_MTE2>();
        DataCopy(b, y, kShare);  // missing_sync
    }

    __aicore__ void TwoLoadsOverlap() {
        DataCopy(b, x[8], 8);
        if (!wrong) PipeBarrier<PIPE_MTE2>();
        DataCopy(b, x, 8);  // missing_sync
        Plain();
    }

    __aicore__ void FlagNeverWaitedFor() {
        SetFlag<HardEvent::V_MTE2>(EVENT_ID3);  // missing_sync
        if (!wrong) WaitFlag<HardEvent::V_MTE2>(EVENT_ID3);
        Plain();
    }

    __aicore__ void FlagSetTwice() {
        SetFlag<HardEvent::V_MTE2>(EVENT_ID3);
        SetFlag<HardEvent::V_MTE2>(wrong ? EVENT_ID3 : EVENT_ID4);  // missing_sync as a warning
        WaitFlag<HardEvent::V_MTE2>(EVENT_ID3);
        WaitFlag<HardEvent::V_MTE2>(wrong ? EVENT_ID3 : EVENT_ID4);
        Plain();
    }

    __aicore__ void WriteIntoNeighbour() {
        Plain();
        if (core == 1) DataCopy(shared[wrong ? 56 : 64], a, 8);  // core_race
        if (core == 0) DataCopy(shared, a, kShare);
    }

    __aicore__ void SameSlotOtherValues() {
        Duplicate(b, wrong ? static_cast<float>(core) : 1.0F, 8);
        Plain();
        DataCopy(shared, b, 8);  // core_race
    }

    __aicore__ void ReadWithNoBarrier() {
        Plain();
        DataCopy(shared[core * kShare], a, kShare);
        wrong ? PipeBarrier<PIPE_ALL>() : SyncAll();
        if (core == 1) DataCopy(b, shared, kShare);  // core_race
    }

    __aicore__ void AddWithNoAtomic() {
        if (core == 0) InitGlobalMemory(shared, kShare, 0.0F);
        Plain();
        SyncAll();
        if (!wrong) SetAtomicAdd<float>();
        DataCopy(shared, a, kShare);  // core_race
        SetAtomicNone();
    }

    __aicore__ void ClearWhileOthersAdd() {
        if (core == 0) InitGlobalMemory(shared, kShare, 0.0F);
        Plain();
        if (!wrong) SyncAll();
        SetAtomicAdd<float>();
        DataCopy(shared, a, kShare);  // core_race
        SetAtomicNone();
    }

    __aicore__ void ScalarsShareCacheLine() {
        counts.SetValue(core * (wrong ? 8 : 16), 1);  // core_race
        Plain();
    }

    __aicore__ void EachCoreStoresTheTable() {
        for (int i = 0; i < (wrong && core == 0 ? 3 : 4); ++i) counts.SetValue(i, i);  // core_race
        Plain();
    }

    __aicore__ void IdleCoreSkipsBarrier() {
        if (core == 0 || !wrong) SyncAll();  // deadlock
        Plain();
    }

    __aicore__ void WaitForOtherId() {
        SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
        WaitFlag<HardEvent::MTE2_V>(wrong ? EVENT_ID1 : EVENT_ID0);  // deadlock
        Plain();
    }

    __aicore__ void PollForValueNeverStored() {
        if (core == 0) counts.SetValue(0, 0);
        SyncAll();
        if (core == 1) counts.SetValue(0, wrong ? 2 : 1);
        while (core == 0 && counts.GetValue(0) != 1) continue;  // deadlock
        Plain();
    }

    // These are right under automatic synchronisation, and in a build without it only with their waits.
    __aicore__ void VectorAfterVector() {
        Duplicate(b, 1.0F, kShare);
        if (!wrong) PipeBarrier<PIPE_V>();
        Adds(b, b, 1.0F, kShare);  // missing_sync without auto_sync
        Plain();
    }

    __aicore__ void ScalarAfterVector() {
        Duplicate(b, 1.0F, kShare);
        if (!wrong) Sync<HardEvent::V_S>();
        counts.SetValue(core * 16, static_cast<int32_t>(b.GetValue(0)));  // missing_sync without auto_sync
        Plain();
    }

    __aicore__ void WriteIntoPadding() {
        Plain();
        PipeBarrier<PIPE_ALL>();
        if (core == 1 && wrong) DataCopy(y[kShare], a, 8);  // out_of_bounds_write as a warning
    }

    __aicore__ void NeverFreed() {
        LocalTensor<float> tile = in.AllocTensor<float>();  // queue_misuse as a warning
        if (!wrong) in.FreeTensor(tile);
        Plain();
    }

    __aicore__ void FreedToAnotherQueue() {
        LocalTensor<float> tile = in.AllocTensor<float>();
        if (wrong) out.FreeTensor(tile);  // queue_misuse as a warning
        if (!wrong) in.FreeTensor(tile);
        Plain();
    }

    __aicore__ void MakesNan() {
        Compute();
        Duplicate(b, wrong ? -1.0F : 0.0F, kShare);
        Sqrt(b, b, kShare);  // is traced
        Add(a, a, b, kShare);
        Store();
    }

    const bool wrong;
    const int64_t core = GetBlockIdx();
    TPipe pipe;
    TQue<TPosition::VECIN, 1> in;
    TQue<TPosition::VECOUT, 1> out;
    TBuf<> first, second;
    LocalTensor<float> a, b;
    GlobalTensor<float> x, y, shared;
    GlobalTensor<int32_t> counts;
};

__aicore__ bool Equal(const char* a, const char* b) { return *a == *b && (*a == 0 || Equal(a + 1, b + 1)); }

}  // namespace

#define SCENE(name) \
    if (Equal(data.scene, #name)) return scenes.name();

extern "C" __global__ __aicore__ void planted(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    ENABLE_PRINTF();
    REGISTER_TILING_DEFAULT(PlantedTiling);
    GET_TILING_DATA(data, tiling);
    Scenes scenes(x, y, workspace, data.wrong);
    SCENE(OneBlockTooMany)
    SCENE(DoubleBufferUncounted)
    SCENE(PoolOutgrown)
    SCENE(CountPastBuffer)
    SCENE(StridePastBuffer)
    SCENE(CastNeedsTwiceTheRoom)
    SCENE(UseAfterFree)
    SCENE(GatherPastBuffer)
    SCENE(ScalarPastBuffer)
    SCENE(AddressOffBlock)
    SCENE(TooManyRepeats)
    SCENE(LengthPast16Bits)
    SCENE(ReadFarPastInput)
    SCENE(ReadBeforeInput)
    SCENE(PointerPastInput)
    SCENE(WholeTileForTail)
    SCENE(WorkspaceTooSmall)
    SCENE(TileNeverLoaded)
    SCENE(ClearedByMultiplying)
    SCENE(PaddingInSum)
    SCENE(MaskedCompareAtEnd)
    SCENE(UnmaskedCompareAtEnd)
    SCENE(JunkCarriesUpwards)
    SCENE(JunkDecidesBranch)
    SCENE(JunkDecidesBranchIfNegative)
    SCENE(WorkspaceNeverWritten)
    SCENE(AddToUnclearedOutput)
    SCENE(TakeFromEmptyQueue)
    SCENE(AllocWithNoneFree)
    SCENE(FreeTwice)
    SCENE(ComputeBeforeLoadEnds)
    SCENE(StoreBeforeComputeEnds)
    SCENE(StoreAfterReduction)
    SCENE(LoadOverTileInFlight)
    SCENE(StoreFromInputQueue)
    SCENE(ReadBackBeforeStoreEnds)
    SCENE(TwoLoadsOverlap)
    SCENE(FlagNeverWaitedFor)
    SCENE(FlagSetTwice)
    SCENE(WriteIntoNeighbour)
    SCENE(SameSlotOtherValues)
    SCENE(ReadWithNoBarrier)
    SCENE(AddWithNoAtomic)
    SCENE(ClearWhileOthersAdd)
    SCENE(ScalarsShareCacheLine)
    SCENE(EachCoreStoresTheTable)
    SCENE(IdleCoreSkipsBarrier)
    SCENE(WaitForOtherId)
    SCENE(PollForValueNeverStored)
    SCENE(VectorAfterVector)
    SCENE(ScalarAfterVector)
    SCENE(WriteIntoPadding)
    SCENE(NeverFreed)
    SCENE(FreedToAnotherQueue)
    SCENE(MakesNan)
}

// Flags and barriers, within a core and between cores
#pragma once

#include "api/tensors.h"

// clang-format off
#define NPU_EVENTS(X) \
    X(MTE2, MTE1) X(MTE1, MTE2) X(MTE1, M) X(M, MTE1) X(MTE2, V) X(V, MTE2) X(MTE3, V) X(V, MTE3) X(M, V) X(V, M) \
    X(V, V) X(MTE3, MTE1) X(MTE1, MTE3) X(MTE1, V) X(MTE2, M) X(M, MTE2) X(V, MTE1) X(M, FIX) X(FIX, M) \
    X(MTE3, MTE2) X(MTE2, MTE3) X(S, V) X(V, S) X(S, MTE2) X(MTE2, S) X(S, MTE3) X(MTE3, S) X(MTE2, FIX) \
    X(FIX, MTE2) X(FIX, S) X(M, S) X(FIX, MTE3) X(MTE1, FIX) X(FIX, MTE1) X(FIX, FIX)
// clang-format on
#define NPU_EVENT_VALUE(from, to) from##_##to = PIPE_##from * 16 + PIPE_##to,

namespace AscendC {

enum class HardEvent : uint8_t { NPU_EVENTS(NPU_EVENT_VALUE) MAX = 255 };
using TEventID = int8_t;

}  // namespace AscendC

namespace npu_model {

constexpr pipe_t setter(AscendC::HardEvent event) { return static_cast<pipe_t>(static_cast<int>(event) / 16); }
constexpr pipe_t waiter(AscendC::HardEvent event) { return static_cast<pipe_t>(static_cast<int>(event) % 16); }

int8_t event_id(pipe_t from, pipe_t to, bool take);
void give_back_event_id(pipe_t from, pipe_t to, int id);
void set_flag(pipe_t from, pipe_t to, int64_t id);
void wait_flag(pipe_t from, pipe_t to, int64_t id);
void pipe_barrier(pipe_t pipe);

void sync_all(bool vector_cores_only, pipe_t after);
void soft_sync_all(const Global& workspace, const Local& scratch, int64_t cores);
void cross_core_set(int mode, pipe_t after, int64_t id);
void cross_core_wait(int64_t id);
void signal_block(const Global& workspace, int64_t block, int64_t id);
void wait_for_block(const Global& workspace, int64_t block, int64_t id);
void begin_turns(const Global& workspace);
void wait_for_turn(const Global& workspace);
void end_turn(const Global& workspace);

}  // namespace npu_model

namespace AscendC {

template <HardEvent event>
void SetFlag(int32_t id) {
    npu_model::set_flag(npu_model::setter(event), npu_model::waiter(event), id);
}

template <HardEvent event>
void WaitFlag(int32_t id) {
    npu_model::wait_flag(npu_model::setter(event), npu_model::waiter(event), id);
}

template <pipe_t pipe>
void PipeBarrier() {
    npu_model::pipe_barrier(pipe);
}

template <pipe_t from, pipe_t to>
class TQueSync {
public:
    void SetFlag(TEventID id) { npu_model::set_flag(from, to, id); }
    void WaitFlag(TEventID id) { npu_model::wait_flag(from, to, id); }
};

enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };

template <MemDsbT>
void DataSyncBarrier() {
    npu_model::pipe_barrier(PIPE_ALL);
}

struct SyncAllConfig {
    pipe_t triggerPipe;
    pipe_t waitPipe;
};
constexpr SyncAllConfig DEFAULT_SYNC_ALL_CONFIG = {PIPE_ALL, PIPE_ALL};

template <bool isAIVOnly = true, const SyncAllConfig& config = DEFAULT_SYNC_ALL_CONFIG>
void SyncAll() {
    npu_model::sync_all(isAIVOnly, config.triggerPipe);
}

template <bool isAIVOnly = true>
void SyncAll(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>& scratch, int32_t usedCores = 0) {
    npu_model::soft_sync_all(workspace.handle, scratch.handle, usedCores);
}

template <uint8_t mode, pipe_t pipe>
void CrossCoreSetFlag(uint16_t id) {
    npu_model::cross_core_set(mode, pipe, id);
}

// On these chips it holds up every pipe, whatever its template arguments.
template <uint8_t mode = 0, pipe_t pipe = PIPE_S>
void CrossCoreWaitFlag(uint16_t id) {
    npu_model::cross_core_wait(id);
}

inline void WaitEvent(uint16_t id) { npu_model::cross_core_wait(id); }

template <bool isAIVOnly = true>
void IBSet(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>& /*scratch*/, int32_t block, int32_t id) {
    npu_model::signal_block(workspace.handle, block, id);
}

template <bool isAIVOnly = true>
void IBWait(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>& /*scratch*/, int32_t block,
            int32_t id) {
    npu_model::wait_for_block(workspace.handle, block, id);
}

inline void InitDetermineComputeWorkspace(const GlobalTensor<int32_t>& workspace,
                                          const LocalTensor<int32_t>& /*scratch*/) {
    npu_model::begin_turns(workspace.handle);
}
inline void WaitPreBlock(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>& /*scratch*/) {
    npu_model::wait_for_turn(workspace.handle);
}
inline void NotifyNextBlock(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>& /*scratch*/) {
    npu_model::end_turn(workspace.handle);
}

// These order one kernel against the next. The model runs one at a time.
inline void SetNextTaskStart() {}
inline void WaitPreTaskEnd() {}

}  // namespace AscendC

using npu_model::pipe_barrier;
using npu_model::set_flag;
using npu_model::wait_flag;

// Synchronisation between cores. Each kind is a meeting: some cores arrive, and those who wait learn what they had
// done.
#include <algorithm>
#include <cinttypes>

#include "api/sync.h"
#include "core/instruction.h"
#include "core/scheduler.h"

namespace npu_model {
namespace {

enum Kind : uint8_t { kHardware, kSoftware, kCrossCore, kBlock2Block, kTurn };
constexpr int kCrossCoreIds = 16;

Meeting& meeting(Kind kind, const void* address = nullptr, int64_t number = 0) {
    return run().meetings[{kind, reinterpret_cast<uint64_t>(address), number}];
}

const Meeting::Round& arrive(Meeting& meeting, pipe_t after) {
    const size_t round = meeting.arrivals[core().index]++;
    meeting.rounds.resize(std::max(meeting.rounds.size(), round + 1));
    meeting.rounds[round].arrived.insert(core().index);
    join(meeting.rounds[round].signal, core().order.publish(after));
    return meeting.rounds[round];
}

std::string absentees(const std::set<uint32_t>& arrived, uint32_t cores) {
    constexpr int kMostNamed = 6;
    std::string names;
    int count = 0;
    for (uint32_t index = 0; index < cores; ++index) {
        if (arrived.count(index) == 0 && ++count <= kMostNamed)
            names += (count == 1 ? "" : ", ") + std::to_string(index);
    }
    return (count == 1 ? "core " : "cores ") + names +
           (count > kMostNamed ? text(" and %d more", count - kMostNamed) : "");
}

// `missing` words what is missing where one core is awaited.
void await(const Instruction& call, Meeting& meeting, uint32_t cores, const std::string& missing = {}) {
    const size_t index = meeting.waits[core().index]++;
    meeting.rounds.resize(std::max(meeting.rounds.size(), index + 1));
    const Meeting::Round& round = meeting.rounds[index];
    const auto is_complete = [&] { return round.arrived.size() >= cores; };
    // The last to arrive waits too, so cores go on in order. Kernels take turns on `__gm__` variables, unseen here.
    wait_until(call.site(), is_complete, [&] {
        if (!missing.empty()) return text("%s waits for %s, which never comes", call.name(), missing.c_str());
        return text("%s waits for %u cores, and %s will never arrive", call.name(), cores,
                    absentees(round.arrived, cores).c_str());
    });
    core().order.receive(round.signal);
}

// The barriers that are made of global memory count on finding it cleared.
void require_cleared(const Instruction& call, const Global& workspace, int64_t offset, int64_t size) {
    if (workspace.region < 0 || !run().launch.checks) return;
    const Region& region = run().regions[workspace.region];
    const int64_t first = workspace.address - region.address + offset;
    const int64_t last = std::min(first + size, static_cast<int64_t>(region.size));
    if (first + size > static_cast<int64_t>(region.size + region.padding)) {
        report({"out_of_bounds_write",
                text("%s needs %" PRId64 " bytes for its flags, past the end of %s", call.name(), offset + size,
                     region.name),
                call.site()});
    }
    region.history.look(std::max<int64_t>(first, 0), last, [&](int64_t, int64_t, const Past& past) {
        if (past.junk != 0)
            report(
                {"uninitialised_read",
                 text("%s needs its flags in %s set to zero, and nothing has written them", call.name(), region.name),
                 call.site()});
    });
}

}  // namespace

void sync_all(bool vector_cores_only, pipe_t after) {
    Instruction call("SyncAll", PIPE_ALL);
    call.needs_910b();
    if (vector_cores_only && core().is_cube) return;
    if (!vector_cores_only && cube_cores() == 0)
        stop({"deadlock", "SyncAll<false> waits for cube cores, and this kernel starts none", call.site()});
    Meeting& all = meeting(kHardware, nullptr, vector_cores_only ? 0 : 1);
    arrive(all, after);
    await(call, all, vector_cores() + (vector_cores_only ? 0 : cube_cores()));
}

void soft_sync_all(const Global& workspace, const Local& scratch, int64_t cores) {
    Instruction call("SyncAll", PIPE_ALL);
    if (core().is_cube) return;
    const uint32_t blocks = vector_cores();
    if (!call.in_range("usedCores", cores, 0, blocks) || cores == 0) cores = blocks;
    call.reaches(scratch, 0, cores * kBlock, "writes");
    Meeting& all = meeting(kSoftware, workspace.address, cores);
    arrive(all, PIPE_ALL);
    await(call, all, cores);
    require_cleared(call, workspace, 0, cores * kBlock);
}

// Mode 0 joins all cores of one kind, mode 1 a block's vector cores, and mode 2 those and the block's cube core.
void cross_core_set(int mode, pipe_t after, int64_t id) {
    Instruction call("CrossCoreSetFlag", after);
    call.needs_910b();
    if (mode > 2) call.unsupported(text("mode %d", mode));
    call.in_range("the flag id", id, 0, kCrossCoreIds - 1);
    id %= kCrossCoreIds;
    struct Cores {
        uint32_t first, count;
    };
    const bool is_cube = core().is_cube;
    const uint32_t per_block = run().launch.vectors_per_block;
    const uint32_t block = is_cube ? core().index - vector_cores() : core().index / per_block;
    const Cores vectors = mode == 0 ? Cores{0, vector_cores()} : Cores{block * per_block, per_block};
    const Cores cubes = mode == 0 ? Cores{vector_cores(), cube_cores()} : Cores{vector_cores() + block, 1};
    const Cores senders = is_cube ? cubes : vectors;
    const Cores receivers = is_cube == (mode != 2) ? cubes : vectors;
    const Meeting::Round& round =
        arrive(meeting(kCrossCore, nullptr, (senders.first * 3 + mode) * kCrossCoreIds + id), after);
    if (round.arrived.size() < senders.count) return;
    for (uint32_t i = 0; i < receivers.count; ++i)
        run().cross_core_flags[{receivers.first + i, id}].push_back(round.signal);
}

void cross_core_wait(int64_t id) {
    Instruction call("CrossCoreWaitFlag", PIPE_S);
    call.needs_910b();
    std::deque<Signal>& raised = run().cross_core_flags[{core().index, id % kCrossCoreIds}];
    if (raised.empty()) {
        wait_until(
            call.site(), [&] { return !raised.empty(); },
            [&] {
                return text("CrossCoreWaitFlag waits for flag %d, which a core that must set it never will",
                            static_cast<int>(id));
            });
    }
    core().order.receive(raised.front());
    raised.pop_front();
}

void signal_block(const Global& workspace, int64_t block, int64_t id) {
    const Instruction call("IBSet", PIPE_ALL);
    if (core().is_cube) return;
    const int64_t slot = id * vector_cores() + block;
    arrive(meeting(kBlock2Block, workspace.address, slot), PIPE_ALL);
    require_cleared(call, workspace, slot * kBlock, sizeof(int32_t));
}

void wait_for_block(const Global& workspace, int64_t block, int64_t id) {
    const Instruction call("IBWait", PIPE_ALL);
    if (core().is_cube) return;
    await(call, meeting(kBlock2Block, workspace.address, id * vector_cores() + block), 1,
          text("IBSet with block %d and event %d", static_cast<int>(block), static_cast<int>(id)));
}

void begin_turns(const Global& /*workspace*/) { pipe_barrier(PIPE_ALL); }

// The turn goes round: after the last core's it is the first one's again.
void wait_for_turn(const Global& workspace) {
    const Instruction call("WaitPreBlock", PIPE_ALL);
    if (core().is_cube) return;
    const uint32_t blocks = vector_cores();
    const uint32_t before = (core().index + blocks - 1) % blocks;
    const bool is_first = core().index == 0 && meeting(kTurn, workspace.address, -1).waits[0]++ == 0;
    if (!is_first)
        await(call, meeting(kTurn, workspace.address, before), 1, text("NotifyNextBlock on core %u", before));
}

void end_turn(const Global& workspace) {
    const Instruction call("NotifyNextBlock", PIPE_ALL);
    if (core().is_cube) return;
    arrive(meeting(kTurn, workspace.address, core().index), PIPE_ALL);
}

}  // namespace npu_model

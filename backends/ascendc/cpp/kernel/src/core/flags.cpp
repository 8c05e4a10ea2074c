#include "core/flags.h"

#include "api/sync.h"
#include "core/instruction.h"
#include "core/machine.h"

namespace npu_model {
namespace {

struct Flag {
    pipe_t from;
    pipe_t to;
    int id;

    static Flag of(int key) {
        return {static_cast<pipe_t>(key / kEventIds / 16), static_cast<pipe_t>(key / kEventIds % 16), key % kEventIds};
    }
    int key() const { return event_pool(from, to) * kEventIds + id; }
    std::string name() const { return text("the flag %s_%s with id %d", name_of(from), name_of(to), id); }
};

Flag checked(Instruction& instruction, pipe_t from, pipe_t to, int64_t id) {
    instruction.in_range("the event id", id, 0, kEventIds - 1);
    return {from, to, static_cast<int>(id & (kEventIds - 1))};
}

}  // namespace

int free_event_id(int pool) {
    const int id = __builtin_ctz(~static_cast<unsigned>(core().event_ids[pool]));
    return id < kEventIds ? id : -1;
}

int take_event_id(int pool) {
    const int id = free_event_id(pool);
    if (id >= 0) core().event_ids[pool] |= 1U << id;
    return id;
}

void release_event_id(int pool, int id) {
    if (id >= 0 && id < kEventIds) core().event_ids[pool] &= ~(1U << id);
}

int8_t event_id(pipe_t from, pipe_t to, bool take) {
    const int pool = event_pool(from, to);
    const int id = take ? take_event_id(pool) : free_event_id(pool);
    if (id < 0)
        stop({"missing_sync", text("all %d event ids of %s_%s are in use", kEventIds, name_of(from), name_of(to)),
              here("")});
    return static_cast<int8_t>(id);
}

void give_back_event_id(pipe_t from, pipe_t to, int id) { release_event_id(event_pool(from, to), id); }

void set_flag(pipe_t from, pipe_t to, int64_t id) {
    Instruction instruction("SetFlag", from);
    const Flag flag = checked(instruction, from, to, id);
    const Clock clock = core().order.release(from);
    if (core().early_waits.erase(flag.key()) != 0) return core().order.acquire(to, clock);
    auto& raised = core().flags[flag.key()];
    // CANN's own kernels do this and then wait twice. It fails where a barrier or the kernel's end comes first.
    if (!raised.empty()) {
        report({"missing_sync",
                flag.name() + " is set again before anything has waited for it, which the documents leave undefined",
                instruction.site(),
                0,
                {{"it was set here", raised.back().site}},
                true,
                "flag"});
    }
    raised.push_back({clock, instruction.site()});
}

void wait_flag(pipe_t from, pipe_t to, int64_t id) {
    Instruction instruction("WaitFlag", to);
    const Flag flag = checked(instruction, from, to, id);
    auto& raised = core().flags[flag.key()];
    if (raised.empty()) {
        // The scalar unit goes on, and may still issue the SetFlag.
        core().early_waits[flag.key()] = instruction.site();
        if (to == PIPE_S) check_no_early_wait(to);
        return;
    }
    core().order.acquire(to, raised.front().clock);
    raised.pop_front();
}

void pipe_barrier(pipe_t pipe) {
    const Instruction instruction("PipeBarrier", pipe);
    for (const auto& [key, raised] : core().flags) {
        if (pipe != PIPE_ALL || raised.size() < 2) continue;
        stop({"deadlock",
              "PipeBarrier<PIPE_ALL> hangs, since " + Flag::of(key).name() + " is set twice",
              instruction.site(),
              0,
              {{"it is set again here", raised.back().site}}});
    }
    core().order.barrier(pipe);
}

void check_no_early_wait(pipe_t pipe) {
    for (const auto& [key, site] : core().early_waits) {
        const Flag flag = Flag::of(key);
        if (pipe != PIPE_ALL && pipe != flag.to) continue;
        Fault fault{"deadlock", "WaitFlag waits for " + flag.name() + ", which no SetFlag has set", site};
        for (const auto& [other, raised] : core().flags) {
            if (!raised.empty())
                fault.related.push_back({Flag::of(other).name() + " is set here", raised.front().site});
        }
        stop(fault);
    }
}

void check_flags_are_down() {
    for (const auto& [key, raised] : core().flags) {
        if (raised.empty()) continue;
        report({"missing_sync",
                Flag::of(key).name() + " is set and never waited for, so the next kernel finds it set",
                raised.back().site,
                0,
                {},
                false,
                "flag"});
    }
}

}  // namespace npu_model

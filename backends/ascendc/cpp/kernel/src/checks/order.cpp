#include "checks/order.h"

#include <algorithm>

namespace npu_model {
namespace {

void join(Clock& into, const Clock& other) {
    for (size_t pipe = 0; pipe < into.size(); ++pipe) into[pipe] = std::max(into[pipe], other[pipe]);
}

}  // namespace

const char* name_of(pipe_t pipe) {
    constexpr const char* kNames[] = {"S", "V", "M", "MTE1", "MTE2", "MTE3", "FIX", "ALL"};
    return kNames[pipe];
}

void join(Signal& into, const Signal& other) {
    into.resize(std::max(into.size(), other.size()));
    for (size_t core = 0; core < other.size(); ++core) join(into[core], other[core]);
}

uint32_t Order::issue(pipe_t pipe) {
    // A run of scalar accesses shares one tick, so that their ranges merge in a history.
    if (pipe != PIPE_S || !after_scalar_) ++tick_;
    after_scalar_ = pipe == PIPE_S;
    if (after_scalar_) done_[PIPE_S][PIPE_S] = tick_;
    return tick_;
}

Clock Order::release(pipe_t pipe) {
    after_scalar_ = false;
    Clock clock;
    if (pipe >= PIPE_ALL) {
        clock.fill(tick_);
    } else {
        clock = done_[pipe];
        clock[pipe] = tick_;
    }
    return clock;
}

void Order::acquire(pipe_t pipe, const Clock& clock) {
    after_scalar_ = false;
    // The scalar unit issues every instruction, so all pipes wait with it.
    if (pipe == PIPE_S || pipe >= PIPE_ALL) {
        for (Clock& done : done_) join(done, clock);
    } else {
        join(done_[pipe], clock);
    }
}

Signal Order::publish(pipe_t pipe) {
    Signal signal = others_;
    signal.resize(std::max<size_t>(signal.size(), core_ + 1));
    signal[core_] = release(pipe);
    signal[core_][PIPE_S] = tick_;
    return signal;
}

void Order::receive(const Signal& signal) {
    join(others_, signal);
    if (core_ < signal.size()) acquire(PIPE_ALL, signal[core_]);
}

void Order::follow(const Access& access) {
    if (!access || access.core == core_) return;
    Signal signal(access.core + 1);
    signal.back().fill(access.tick);
    join(others_, signal);
}

}  // namespace npu_model

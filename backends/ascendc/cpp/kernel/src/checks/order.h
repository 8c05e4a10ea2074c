// What is known to have finished before an instruction starts. Instructions run here in program order, so a missing
// wait would give right numbers; these clocks are what shows it.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "checks/history.h"
#include "model/qualifiers.h"

namespace npu_model {

// For each pipe of a core, the tick up to which its instructions have finished.
using Clock = std::array<uint32_t, PIPE_ALL>;
// What one core tells another: a clock for each core.
using Signal = std::vector<Clock>;

const char* name_of(pipe_t pipe);
void join(Signal& into, const Signal& other);

class Order {
public:
    explicit Order(uint32_t core = 0) : core_(core) {}

    uint32_t issue(pipe_t pipe);
    // What is finished once this pipe has drained. Here and below, the pipe may be PIPE_ALL.
    Clock release(pipe_t pipe);
    void acquire(pipe_t pipe, const Clock& clock);
    void barrier(pipe_t pipe) { acquire(pipe, release(pipe)); }

    Signal publish(pipe_t pipe);
    void receive(const Signal& signal);
    // Everything that another core issued up to this access.
    void follow(const Access& access);

    bool has_finished(const Access& earlier, pipe_t before) const {
        if (earlier.core == core_) return done_[before][earlier.pipe] >= earlier.tick;
        return earlier.core < others_.size() && others_[earlier.core][earlier.pipe] >= earlier.tick;
    }

private:
    uint32_t core_;
    uint32_t tick_ = 0;
    bool after_scalar_ = false;
    std::array<Clock, PIPE_ALL> done_{};  // as the next instruction of each pipe sees it
    Signal others_;
};

}  // namespace npu_model

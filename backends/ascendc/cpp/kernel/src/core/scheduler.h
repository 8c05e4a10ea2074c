// Runs the cores in turn, each on a stack of its own. A core runs until it ends or waits, so the order is always the
// same.
#pragma once

#include <csignal>
#include <functional>
#include <string>

#include "core/machine.h"

namespace npu_model {

// Runs every block of the current run, and says whether all came to their end.
bool run_blocks();
// Lets other cores run until `ready`. `waits_for` words the deadlock, should nothing make it so.
void wait_until(uint32_t site, std::function<bool()> ready, std::function<std::string()> waits_for);
[[noreturn]] void end_launch();

extern volatile std::sig_atomic_t out_of_time;
[[noreturn]] void stop_for_time(uint32_t site);

}  // namespace npu_model

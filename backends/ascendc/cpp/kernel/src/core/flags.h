// The flags by which one pipe of a core waits for another.
#pragma once

#include "model/qualifiers.h"

namespace npu_model {

// Each ordered pair of pipes has event ids of its own.
inline int event_pool(pipe_t from, pipe_t to) { return from * 16 + to; }
// The lowest id that is not in use, or -1.
int free_event_id(int pool);
int take_event_id(int pool);
void release_event_id(int pool, int id);

// A pipe that waits for a flag which nothing has set can do no more. This ends the launch if `pipe` is such a one.
void check_no_early_wait(pipe_t pipe);
void check_flags_are_down();

}  // namespace npu_model

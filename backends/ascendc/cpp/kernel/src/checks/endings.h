// Checks that can only be made once something is over.
#pragma once

namespace npu_model {

// After a run of InitBuffer calls, so that the finding lists every buffer.
void check_ub_fits();
// When a TPipe ends or is reset: tensors that were left in its queues.
void check_queues_are_empty();
// Flags that were never paired, besides the two above.
void check_end_of_core();
// Junk that is still in an output, and cache lines that cores share. What a later store replaced is no fault.
void check_outputs();

}  // namespace npu_model

#include "api/system.h"

#include "core/instruction.h"

namespace npu_model {

int64_t block_index() { return core().index - (core().is_cube ? vector_cores() : 0); }
int64_t cores_in_block() { return core().is_cube ? 1 : run().launch.vectors_per_block; }
int64_t block_count() { return run().launch.block_dim; }
uint32_t ub_bytes() { return run().launch.chip.ub_bytes; }
uint32_t core_version() { return on_310p() ? 200 : 220; }
uint8_t* system_workspace() { return run().launch.workspace; }

uint8_t* user_workspace() {
    return reinterpret_cast<uint8_t*>(reinterpret_cast<uintptr_t>(system_workspace()) +
                                      run().launch.chip.system_workspace_bytes);
}

}  // namespace npu_model

// The C interface through which launch.py runs a kernel on the model. The two must agree field by field.
#pragma once

#include <cstdint>

extern "C" {

struct AscendcChip {
    uint32_t architecture;  // the value of __NPU_ARCH__
    uint32_t cores;         // vector cores, which is the most that a barrier can join
    uint32_t ub_bytes;
    uint32_t system_workspace_bytes;
};

enum AscendcRole : uint32_t {
    ASCENDC_INPUT,      // defined, and not to be written
    ASCENDC_OUTPUT,     // undefined until it is written
    ASCENDC_IN_OUT,     // defined, and may be written
    ASCENDC_WORKSPACE,  // as an output, but may end up holding junk
};

// A piece of global memory. The kernel may touch no other.
struct AscendcRegion {
    const char* name;
    uint8_t* address;
    uint64_t size;
    uint64_t padding;  // bytes past the end that the allocator leaves unused
    AscendcRole role;
};

enum AscendcWatch : uint32_t {
    ASCENDC_WATCH_NOTHING,
    ASCENDC_WATCH_STORE,  // trace the last store to `watched`
    ASCENDC_WATCH_NAN,    // and also the instruction that made the NaN which it stored
};

struct AscendcLaunch {
    AscendcChip chip;
    void (*entry)(uint8_t** arguments);       // runs once on each vector core
    void (*cube_entry)(uint8_t** arguments);  // in a library of its own; null where a block has no cube core
    uint32_t vectors_per_block;
    uint8_t** arguments;
    uint32_t argument_count;
    uint32_t block_dim;
    uint64_t tiling_key;
    const AscendcRegion* regions;
    uint32_t region_count;
    uint8_t* workspace;  // its start, where the system's part lies; null if there is none
    bool checks;         // unwritten memory and synchronisation; bounds are always checked
    bool auto_sync;
    double time_limit;  // seconds, or 0 for none
    AscendcWatch watch;
    const uint8_t* watched;
};

// Somewhere in the user's source, as offsets into the kernel's library, innermost call first. An offset into the cube
// cores' library has its top bit set.
struct AscendcPlace {
    const char* note;
    const uint64_t* frames;
    uint32_t frame_count;
};

// A finding's kind, or "unmodelled", "unsupported", "assertion" or "trace". It happened at the first place.
struct AscendcFault {
    const char* kind;
    const char* message;
    bool warning;
    uint32_t core;
    const AscendcPlace* places;
    uint32_t place_count;
};

// Valid until the next launch.
struct AscendcResult {
    bool finished;  // every core ran to its end
    const AscendcFault* faults;
    uint32_t fault_count;
    const char* printed;
    uint32_t ub_bytes_used;  // the most on any core
};

__attribute__((visibility("default"))) const AscendcResult* ascendc_launch(const AscendcLaunch* launch);
}

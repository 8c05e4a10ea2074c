// A core's memories. They lie in one range of addresses, so that the same checks serve them all.
#pragma once

#include <cstdint>

namespace npu_model {

enum class Memory : uint8_t { ub, l1, l0a, l0b, l0c, bias_table, fixpipe };

struct MemoryPlace {
    const char* name;
    int64_t start;
    int64_t size;  // of a 910B's; UB's comes with the launch
};

constexpr MemoryPlace kMemories[] = {{"UB", 0, 0},
                                     {"L1", 0x80000, 0x80000},
                                     {"L0A", 0x120000, 0x10000},
                                     {"L0B", 0x140000, 0x10000},
                                     {"L0C", 0x160000, 0x20000},
                                     {"the bias table", 0x1A0000, 0x400},
                                     {"the Fixpipe buffer", 0x1B0000, 0x800}};
constexpr int64_t kEndOfMemories = 0x1C0000;

constexpr const MemoryPlace& place_of(Memory memory) { return kMemories[static_cast<int>(memory)]; }
constexpr int64_t start_of(Memory memory) { return place_of(memory).start; }

constexpr Memory memory_at(int64_t address) {
    auto index = static_cast<int>(Memory::fixpipe);
    while (index > 0 && address < kMemories[index].start) --index;
    return static_cast<Memory>(index);
}

}  // namespace npu_model

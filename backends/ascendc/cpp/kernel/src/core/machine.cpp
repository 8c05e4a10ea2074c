#include "core/machine.h"

#include <cinttypes>

#include "core/scheduler.h"
#include "model/handles.h"

namespace npu_model {

Run* current_run = nullptr;
Core* current_core = nullptr;

uint32_t here(const char* instruction) {
    // A frame record holds the caller's frame and then the return address, on x86-64 and on aarch64 alike.
    struct Frame {
        const Frame* caller;
        uintptr_t return_address;
    };
    constexpr int kMostFrames = 32;
    uintptr_t calls[kMostFrames];
    int count = 0;
    Sites& sites = run().sites;
    const auto* top = reinterpret_cast<const Frame*>(core().storage.stack + Storage::kStack);
    const auto* frame = static_cast<const Frame*>(__builtin_frame_address(0));
    for (; count < kMostFrames; frame = frame->caller) {
        if (sites.in_kernel(frame->return_address)) {
            if (count == 0) core().kernel_frames = reinterpret_cast<const uint8_t*>(frame + 1);
            calls[count++] = frame->return_address - 1;
        }
        if (frame->caller <= frame || frame->caller + 1 > top) break;
    }
    return sites.intern(instruction, calls, count);
}

void report(Fault fault) {
    fault.core = core().index;
    run().faults.add(std::move(fault));
}

void stop(Fault fault) {
    report(std::move(fault));
    end_launch();
}

void unmodelled(const char* what) { stop({"unmodelled", text("%s is not modelled", what), here("")}); }

void report_narrowed(const char* what, int64_t given, int bits) {
    report({"misaligned",
            text("%s is %" PRId64 ", which does not fit its %d bits", what, given, bits),
            here(""),
            0,
            {},
            false,
            what});
}

uint64_t tiling_key() { return run().launch.tiling_key; }

int64_t size_of(Memory memory) { return memory == Memory::ub ? run().launch.chip.ub_bytes : place_of(memory).size; }

std::string described(const Buffer& buffer) {
    const MemoryPlace& place = place_of(memory_at(buffer.address));
    return text("the %" PRId64 "-byte buffer at %s offset %" PRId64, buffer.size, place.name,
                buffer.address - place.start);
}

Place allocation_of(const Buffer& buffer) { return {"the buffer is allocated here", buffer.site}; }

}  // namespace npu_model

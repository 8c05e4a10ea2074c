#include "checks/raw_access.h"

#include <algorithm>

#include "api/tensors.h"
#include "core/instruction.h"
#include "core/scheduler.h"

namespace npu_model {
namespace {

constexpr const char* kName = "a pointer access";

struct Store {
    uint8_t* address = nullptr;
    uint32_t site = 0;
    std::vector<uint8_t> before;
} pending;

// Anything this near to UB was meant for it.
bool is_near_ub(const uint8_t* address, int64_t& offset) {
    offset = address - core().storage.ub;
    return offset > -(int64_t{1} << 31) && offset < int64_t{1} << 31;
}

void on_access(uint8_t* address, int64_t size, bool writes) {
    finish_raw_store();
    int64_t offset = 0;
    if (is_near_ub(address, offset)) {
        Instruction instruction(kName, PIPE_S);
        const Local place{offset, kAnyBuffer, DType::u8};
        if (writes) return instruction.write(place, 0, size).mark(false);
        return instruction.give_to_scalar(instruction.read(place, 0, size), address);
    }
    const Global place{address, region_at(address), DType::u8};
    const Region* region = place.region >= 0 ? &run().regions[place.region] : nullptr;
    const bool is_safe = region != nullptr && address + size <= region->address + region->size + region->padding;
    if (writes && is_safe) {
        pending = {address, here(kName), {address, address + size}};
        return;
    }
    Instruction instruction(kName, PIPE_S);
    std::vector<uint8_t> scratch(2 * size);
    Bytes bytes{scratch.data(), scratch.data() + size, size, false};
    if (writes) {
        instruction.write(place, 0, bytes);
    } else {
        bytes.has_junk = instruction.read(place, 0, bytes);
    }
    if (!is_safe) end_launch();  // the access itself cannot be held back
    if (bytes.has_junk && address + size <= region->address + region->size) instruction.give_to_scalar(bytes, address);
}

inline void check(void* pointer, int64_t size, bool writes) {
    if (current_core == nullptr) return;  // the library's own start and end
    auto* address = static_cast<uint8_t*>(pointer);
    if (static_cast<size_t>(address - core().storage.stack) < Storage::kStack) return;
    if (run().sites.in_kernel(reinterpret_cast<uintptr_t>(address)) || size == 0) return;
    on_access(address, size, writes);
}

}  // namespace

void finish_raw_store() {
    if (pending.address == nullptr) return;
    Store store = std::move(pending);
    forget_raw_store();
    const auto size = static_cast<int64_t>(store.before.size());
    std::swap_ranges(store.before.begin(), store.before.end(), store.address);
    std::vector<uint8_t> junk(size);
    Instruction(kName, PIPE_S, store.site)
        .write({store.address, region_at(store.address), DType::u8}, 0,
               {store.before.data(), junk.data(), size, false});
}

void forget_raw_store() { pending = {}; }

}  // namespace npu_model

// The names are the compilers', for -fsanitize=kernel-address.
#define NPU_ACCESS_HOOKS(size)                                                                  \
    void __asan_load##size##_noabort(void* address) { npu_model::check(address, size, false); } \
    void __asan_store##size##_noabort(void* address) { npu_model::check(address, size, true); }

extern "C" {
NPU_ACCESS_HOOKS(1)
NPU_ACCESS_HOOKS(2)
NPU_ACCESS_HOOKS(4)
NPU_ACCESS_HOOKS(8)
NPU_ACCESS_HOOKS(16)
void __asan_loadN_noabort(void* address, int64_t size) { npu_model::check(address, size, false); }
void __asan_storeN_noabort(void* address, int64_t size) { npu_model::check(address, size, true); }
void __asan_handle_no_return() {}
void __asan_before_dynamic_init(const char* /*module*/) {}
void __asan_after_dynamic_init() {}
}

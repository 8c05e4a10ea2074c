#include "checks/faults.h"

#include <link.h>

#include <algorithm>
#include <cstdarg>
#include <cstdio>

namespace npu_model {

std::string text(const char* format, ...) {
    char buffer[1024];
    va_list arguments;
    va_start(arguments, format);
    const int length = std::vsnprintf(buffer, sizeof buffer, format, arguments);
    va_end(arguments);
    return {buffer, std::min<size_t>(std::max(length, 0), sizeof buffer - 1)};
}

Sites::Library::Library(const void* code) : begin(reinterpret_cast<uintptr_t>(code)) {
    const auto find = [](dl_phdr_info* library, size_t /*size*/, void* self) {
        auto& found = *static_cast<Library*>(self);
        uintptr_t size = 0;
        for (int i = 0; i < library->dlpi_phnum; ++i) {
            const auto& segment = library->dlpi_phdr[i];
            if (segment.p_type == PT_LOAD) size = std::max<uintptr_t>(size, segment.p_vaddr + segment.p_memsz);
        }
        if (library->dlpi_addr == 0 || found.begin - library->dlpi_addr >= size) return 0;
        found.begin = library->dlpi_addr;
        found.size = size;
        return 1;
    };
    dl_iterate_phdr(find, this);
}

uint32_t Sites::intern(const char* instruction, const uintptr_t* addresses, int count) {
    auto hash = reinterpret_cast<uint64_t>(instruction);
    for (int i = 0; i < count; ++i) hash = in_kernel(addresses[i]) ? mixed(hash, addresses[i]) : hash;
    const auto [found, is_new] = by_hash_.try_emplace(hash, sites_.size());
    if (is_new) {
        Site& site = sites_.emplace_back(Site{instruction, {}});
        for (int i = 0; i < count; ++i) {
            if (vector_.holds(addresses[i])) site.frames.push_back(addresses[i] - vector_.begin);
            if (cube_.holds(addresses[i])) site.frames.push_back((addresses[i] - cube_.begin) | uint64_t{1} << 63);
        }
    }
    return found->second;
}

bool Faults::any(const std::string& kind) const {
    return std::any_of(faults_.begin(), faults_.end(),
                       [&](const Fault& fault) { return fault.kind == kind && !fault.warning; });
}

void Faults::add(Fault fault) {
    if (seen_.emplace(fault.site, fault.warning, fault.kind, fault.rule).second) faults_.push_back(std::move(fault));
}

}  // namespace npu_model

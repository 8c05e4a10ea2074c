// An instruction's accesses to global memory.
#include <algorithm>
#include <cinttypes>

#include "api/tensors.h"
#include "core/instruction.h"
#include "core/scheduler.h"

namespace npu_model {
namespace {

constexpr int64_t kCacheLine = 64;
constexpr uint32_t kRegionKeys = 1U << 30;  // origins are keyed on a buffer's number, or on this and a region's

// A kernel counts from the start of its own part of the workspace.
int64_t hidden_bytes(const Region& region) {
    const int64_t system = run().launch.chip.system_workspace_bytes;
    return region.address == run().launch.workspace && static_cast<int64_t>(region.size) >= system ? system : 0;
}

std::string global_range(const Region& region, int64_t begin, int64_t end) {
    const int64_t start = hidden_bytes(region);
    return text("bytes %" PRId64 " to %" PRId64 " of %s", begin - start, end - 1 - start, region.name);
}

uint64_t distance(const Region& region, const uint8_t* address) {
    const int64_t offset = address - region.address;
    return offset < 0 ? -offset : std::max<int64_t>(0, offset - static_cast<int64_t>(region.size) + 1);
}

Region* nearest_region(const uint8_t* address) {
    auto& regions = run().regions;
    const auto found = std::min_element(regions.begin(), regions.end(), [&](const Region& a, const Region& b) {
        return distance(a, address) < distance(b, address);
    });
    return found == regions.end() ? nullptr : &*found;
}

uint64_t hashed(uint64_t hash, const uint8_t* begin, const uint8_t* end) {
    for (uint64_t word = 0; begin + sizeof word <= end; begin += sizeof word) {
        std::memcpy(&word, begin, sizeof word);
        hash = mixed(hash, word);
    }
    return hash;
}

}  // namespace

Instruction::Merge merging(Atomic mode, DType type) {
    if (mode == Atomic::none) return nullptr;
    return [mode, type](uint8_t* target, const uint8_t* source, int64_t size) {
        const int64_t step = bytes_of(type);
        for (int64_t at = 0; at + step <= size; at += step) {
            const double old = load_number(type, target + at);
            const double given = load_number(type, source + at);
            store_wrapped(type,
                          mode == Atomic::add   ? old + given
                          : mode == Atomic::max ? larger(old, given)
                                                : smaller(old, given),
                          target + at);
        }
    };
}

int32_t region_at(const void* address) {
    const auto* byte = static_cast<const uint8_t*>(address);
    const Region* region = nearest_region(byte);
    if (region == nullptr || byte < region->address || byte > region->address + region->size + region->padding)
        return -1;
    return static_cast<int32_t>(region - run().regions.data());
}

// Turns `begin` and `end` into offsets in the region that the access is meant for, and reports what lies outside it.
Region* Instruction::clipped(const Global& tensor, int64_t offset, int64_t& begin, int64_t& end, bool writes) {
    const int64_t size = end - begin;
    const char* kind = writes ? "out_of_bounds_write" : "out_of_bounds_read";
    const char* verb = writes ? "writes" : "reads";
    const uint8_t* address = tensor.address + offset;
    Region* region = tensor.region >= 0 ? &run().regions[tensor.region] : nearest_region(address);
    constexpr uint64_t kFar = uint64_t{1} << 28;
    if (region == nullptr || (tensor.region < 0 && distance(*region, address) > kFar)) {
        const bool is_null = reinterpret_cast<uintptr_t>(address) < kFar / 4;
        report({kind,
                text("%s %s %" PRId64 " bytes %s", name_, verb, size,
                     is_null ? "through a null address: an absent tensor or workspace, or a GlobalTensor with no buffer"
                             : "outside every tensor and the workspace"),
                site()});
        return nullptr;
    }
    const auto limit = static_cast<int64_t>(region->size);
    begin = address - region->address;
    end = begin + size;
    if (begin >= 0 && end <= limit) return region;
    const bool in_padding = begin >= 0 && end <= limit + static_cast<int64_t>(region->padding);
    if (!run().faults.has(kind, site(), in_padding)) {
        const std::string beyond =
            begin < 0 ? text("%" PRId64 " before its start", -begin) : text("%" PRId64 " past its end", end - limit);
        report(
            {kind,
             text("%s %s %s, which has %" PRId64 " bytes: %s%s", name_, verb, global_range(*region, begin, end).c_str(),
                  limit - hidden_bytes(*region), beyond.c_str(), in_padding ? ", within the allocator's padding" : ""),
             site(),
             0,
             {},
             in_padding});
    }
    return region;
}

// A core whose stack and UB come round to the same state, reading the same bytes, can only be freed by another core.
void Instruction::notice_repetition(const uint8_t* address) {
    constexpr uint32_t kLongestLoop = 128;
    constexpr uint64_t kPatience = 1024;
    Repetition& seen = core_.repetition;
    if (address != seen.address || site() != seen.site) {
        if (seen.address == nullptr || ++seen.others > kLongestLoop) seen = {address, site()};
        return;
    }
    seen.others = 0;
    const uint64_t phase = ++seen.count % kPatience;
    if (seen.count < kPatience || phase > seen.states.size()) return;
    if (phase == seen.states.size()) {  // it is getting somewhere, and the others get a turn too
        seen.states = {};
        return wait_until(
            site(), [] { return true; }, nullptr);
    }
    const Storage& storage = core_.storage;
    const uint64_t state = hashed(hashed(run().changes, core_.kernel_frames, storage.stack + Storage::kStack),
                                  storage.ub, storage.ub + storage.touched);
    if (std::find(seen.states.begin(), seen.states.end(), state) == seen.states.end()) {
        seen.states[phase] = state;
        return;
    }
    run().polls.insert(site());
    wait_until(
        site(), [before = run().changes] { return run().changes != before; },
        [name = name_] { return text("%s polls global memory in a loop, and no core is left to change it", name); });
}

bool Instruction::read(const Global& tensor, int64_t offset, const Bytes& into) {
    if (into.size == 0) return false;
    notice_repetition(tensor.address + offset);
    const auto address = reinterpret_cast<uintptr_t>(tensor.address + offset);
    if (run().sites.in_kernel(address) && run().sites.in_kernel(address + into.size - 1)) {  // a `__gm__` table
        std::memcpy(into.data, tensor.address + offset, into.size);
        into.mark(false);
        return false;
    }
    int64_t start = 0;
    int64_t stop = into.size;
    Region* region = clipped(tensor, offset, start, stop, false);
    const int64_t first = region != nullptr ? std::max<int64_t>(start, 0) : 0;
    const int64_t last = region != nullptr ? std::min(stop, static_cast<int64_t>(region->size)) : 0;
    bool has_junk = last - first < into.size;
    into.mark(has_junk);
    if (has_junk) {
        std::memset(into.data, kJunkByte, into.size);
        makes_junk(region != nullptr ? text("reads past the bounds of %s", region->name)
                                     : "reads outside every tensor");
    }
    if (first >= last) return has_junk;
    std::memcpy(into.data + (first - start), region->address + first, last - first);
    if (has_junk) std::memset(into.junk + (first - start), 0, last - first);
    if (!run().launch.checks || (region->role == ASCENDC_INPUT && region->before.empty())) return has_junk;

    const bool is_poll = run().experiment.polls.count(site()) != 0;
    region->history.change(first, last, [&](int64_t begin, int64_t end, Past& past) {
        if (is_poll) {
            core_.order.follow(past.write);
            for (const Access& other : past.shared) core_.order.follow(other.atomic ? other : Access{});
        } else {
            const auto where = [&](Fault&) { return global_range(*region, begin, end); };
            check_past(past, false, std::cref(where));
            remember_shared(past);
        }
        if (past.junk == 0) return;
        has_junk = true;
        std::memset(into.junk + (begin - start), 0xFF, end - begin);
        const auto unwritten = [&] {
            return Origin{
                text("%s reads %s, which nothing has written", name_, global_range(*region, begin, end).c_str()),
                site(),
                core_.index,
                {}};
        };
        const auto key = kRegionKeys + static_cast<uint32_t>(region - run().regions.data());
        saw_junk(past.junk == kNeverWritten ? origin(key, unwritten) : past.junk, offset + begin - start);
    });
    return has_junk;
}

void Instruction::write(const Global& tensor, int64_t offset, const Bytes& source, const Merge& merge) {
    if (source.size == 0) return;
    int64_t start = 0;
    int64_t stop = source.size;
    Region* region = clipped(tensor, offset, start, stop, true);
    if (region == nullptr) return;
    const int64_t first = std::max<int64_t>(start, 0);
    const int64_t last = std::min(stop, static_cast<int64_t>(region->size));
    if (first >= last) return;
    if (region->before.empty() && (region->role == ASCENDC_INPUT || region->role == ASCENDC_IN_OUT)) {
        region->before.assign(region->address, region->address + region->size);
    }
    access_.atomic = merge != nullptr;
    const uint8_t* junk = source.junk - start;
    const int64_t unit = merge != nullptr ? bytes_of(tensor.type) : 1;
    const auto is_junk = [&](int64_t at) { return source.has_junk && any_set(junk + at, std::min(unit, last - at)); };
    for (int64_t begin = first, end = 0; begin < last; begin = end) {
        end = source.has_junk ? begin : last;
        while (end < last && is_junk(end) == is_junk(begin)) end = std::min(end + unit, last);
        write_run(*region, begin, end, source.data + (begin - start), is_junk(begin) ? junk_origin_ : 0, merge);
    }
    if (run().launch.checks && access_.pipe == PIPE_S && !access_.atomic && !bypasses_cache_)
        note_cache_lines(*region, first, last);
    if (run().launch.watch != ASCENDC_WATCH_NOTHING) trace_store(*region, first, last);
}

// Writes bytes that are all junk, of this origin, or all defined.
void Instruction::write_run(Region& region, int64_t first, int64_t last, const uint8_t* data, uint32_t junk,
                            const Merge& merge) {
    static std::vector<uint8_t> merged;
    if (merge != nullptr) {
        merged.assign(region.address + first, region.address + last);
        merge(merged.data(), data, last - first);
        data = merged.data();
    }
    region.history.change(first, last, [&](int64_t begin, int64_t end, Past& past) {
        const bool is_equal = std::memcmp(region.address + begin, data + (begin - first), end - begin) == 0;
        if (!is_equal) {
            ++run().changes;
            core_.repetition = {};
        }
        if (!run().launch.checks) return;
        const auto where = [&](Fault&) { return global_range(region, begin, end); };
        if (merge != nullptr) {
            if (past.junk == kNeverWritten) {
                past.junk = origin(kRegionKeys - 1, [&] {
                    return Origin{text("%s works atomically on %s, which nothing has cleared", name_,
                                       global_range(region, begin, end).c_str()),
                                  site(),
                                  core_.index,
                                  {}};
                });
            }
            if (is_equal && past.junk == 0 && junk == 0) return;
            past.junk = past.junk != 0 ? past.junk : junk;
            check_past(past, true, std::cref(where));
            remember_shared(past);
        } else if (junk != 0 ? past.junk > kNeverWritten : is_equal && past.junk == 0) {
            // It changes nothing, so its order matters to no one. Later accesses may rely on either store.
            if (conflicts(past.write)) past.write = access_;
        } else {
            check_past(past, true, std::cref(where));
            past = {access_, {}, junk};
        }
    });
    std::memcpy(region.address + first, data, last - first);
}

// A scalar store goes to the core's own cache, which later writes the whole line back.
void Instruction::note_cache_lines(Region& region, int64_t begin, int64_t end) {
    for (int64_t byte = begin; byte < end; ++byte) {
        StoredLine& line = region.cache_lines[byte / kCacheLine];
        if (line.last && line.last.core != access_.core) {
            if (!conflicts(line.last)) {
                if (!line.loses_a_store()) line = {};
            } else if (!line.later) {
                line.earlier = line.last;
                line.later = access_;
            }
        }
        line.last = access_;
        line.stored[access_.core] |= uint64_t{1} << byte % kCacheLine;
    }
}

void check_cache_lines(const Region& region) {
    for (const auto& [number, line] : region.cache_lines) {
        if (!line.loses_a_store() || run().faults.has("core_race", line.later.site)) continue;
        run().faults.add({"core_race",
                          text("%s on core %u and a scalar store on core %u share a 64-byte cache line, %s, and each "
                               "core writes the whole line back",
                               run().sites[line.later.site].instruction, line.later.core, line.earlier.core,
                               global_range(region, number * kCacheLine, (number + 1) * kCacheLine).c_str()),
                          line.later.site,
                          line.later.core,
                          {{text("core %u stores here", line.earlier.core), line.earlier.site}}});
    }
}

void Instruction::trace_store(const Region& region, int64_t begin, int64_t end) {
    auto& [count, tick] = run().stores[{access_.core, site()}];
    count += tick != access_.tick || access_.pipe == PIPE_S ? 1 : 0;
    tick = access_.tick;
    const int64_t watched = run().launch.watched - region.address;
    if (watched < begin || watched >= end) return;
    run().trace = {
        {"trace",
         text("%s stores it in tile %u, as one of %s", name_, count - 1, global_range(region, begin, end).c_str()),
         site(), access_.core}};
    region.history.look(watched, watched + 1, [&](int64_t, int64_t, const Past& past) {
        if (past.junk <= kNeverWritten) return;
        const Origin& origin = run().origins[past.junk];
        run().trace.push_back({"trace", origin.message, origin.site, origin.core, origin.related, false, "origin"});
    });
}

}  // namespace npu_model

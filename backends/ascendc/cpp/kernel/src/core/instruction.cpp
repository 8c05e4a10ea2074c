// An instruction's rules, and its accesses to UB.
#include "core/instruction.h"

#include <algorithm>
#include <cinttypes>
#include <cmath>

#include "checks/endings.h"
#include "checks/raw_access.h"
#include "core/flags.h"
#include "core/scheduler.h"

namespace npu_model {
namespace {

std::string byte_range(int64_t begin, int64_t end) { return text("bytes %" PRId64 " to %" PRId64, begin, end - 1); }

// Words a range of UB by the buffer that the tensor came from, and adds that buffer's line to the places.
std::string local_range(const Local& tensor, int64_t begin, int64_t end, std::vector<Place>& places) {
    if (tensor.buffer >= core().buffers.size()) return byte_range(begin, end) + " of UB";
    const Buffer& buffer = core().buffers[tensor.buffer];
    places.push_back(allocation_of(buffer));
    return byte_range(begin - buffer.address, end - buffer.address) + " of " + described(buffer);
}

}  // namespace

bool any_set(const uint8_t* bytes, int64_t size) {
    return size > 0 && (bytes[0] != 0 || std::memcmp(bytes, bytes + 1, size - 1) != 0);
}

bool on_310p() { return run().launch.chip.architecture == kArchitecture310P; }

int64_t spare_ub_bytes() { return std::max<int64_t>(0, run().launch.chip.ub_bytes - core().ub_taken); }

Instruction::Instruction(const char* name, pipe_t pipe) : Instruction(name, pipe, here(name)) {}

Instruction::Instruction(const char* name, pipe_t pipe, uint32_t site) : name_(name), core_(core()) {
    finish_raw_store();
    if (out_of_time != 0) stop_for_time(site);
    if (core_.outgrown_at != 0) check_ub_fits();
    if (!core_.early_waits.empty()) check_no_early_wait(pipe);
    run().path = mixed(run().path, site);
    pipe = pipe >= PIPE_ALL ? PIPE_S : pipe;
    access_ = {core_.order.issue(pipe), site, static_cast<uint16_t>(core_.index), static_cast<uint8_t>(pipe)};
}

Instruction::~Instruction() {
    for (const Written& range : written_) {
        for (int64_t block = range.address / kBlock; junk_origin_ != 0 && block * kBlock < range.address + range.size;
             ++block) {
            core_.storage.origins[block] = junk_origin_;
        }
        if (run().launch.watch == ASCENDC_WATCH_NAN && is_float(range.type)) trace_nans(range);
    }
}

// To find the instruction that first made a NaN, NaNs take the place of junk and are followed in the same way.
void Instruction::trace_nans(const Written& range) {
    const int64_t size = bytes_of(range.type);
    for (int64_t at = range.address; at + size <= range.address + range.size; at += size) {
        const bool is_nan = std::isnan(load_number(range.type, core_.storage.ub + at));
        if (is_nan && !any_set(core_.storage.junk + at, size)) {
            const char* how =
                access_.pipe == PIPE_MTE2 ? "%s loads the NaN from global memory" : "%s first makes the NaN";
            core_.storage.origins[at / kBlock] = origin(UINT32_MAX, [&] {
                return Origin{text(how, name_), site(), core_.index, {}};
            });
        }
        std::memset(core_.storage.junk + at, is_nan ? 0xFF : 0, size);
    }
}

int64_t Instruction::located(const Local& tensor, int64_t offset, int64_t size, const char* verb) {
    const int64_t begin = tensor.address + offset;
    const int64_t end = begin + size;
    if (tensor.buffer == 0) {
        stop({"local_out_of_bounds", text("%s %s a tensor that was never given a buffer", name_, verb), site()});
    }
    const Buffer* buffer = tensor.buffer < core_.buffers.size() ? &core_.buffers[tensor.buffer] : nullptr;
    const Memory memory = memory_at(buffer != nullptr ? buffer->address : core_.is_cube ? tensor.address : 0);
    if (memory != Memory::ub && !core_.is_cube) unmodelled("a vector core's use of L1 or L0");
    const bool is_outside = begin < start_of(memory) || size < 0 || end > start_of(memory) + size_of(memory);
    const bool leaves = buffer != nullptr && (begin < buffer->address || end > buffer->address + buffer->size);
    const bool is_freed = buffer != nullptr && buffer->state == Buffer::kFree;
    const bool is_known = is_outside && !leaves && run().faults.any("local_memory_exceeded");
    if ((leaves || is_freed || is_outside) && !is_known && !run().faults.has("local_out_of_bounds", site())) {
        Fault fault{"local_out_of_bounds", text("%s %s ", name_, verb), site()};
        fault.message += local_range(tensor, begin, end, fault.related);
        if (is_freed && !leaves) {
            fault.message += ", which was freed";
            fault.related.push_back({"it was freed here", buffer->last_call});
        }
        report(fault);
    }
    if (is_outside) end_launch();
    core_.storage.touched = std::max(core_.storage.touched, end);
    return begin;
}

void Instruction::reaches(const Local& tensor, int64_t offset, int64_t size, const char* verb) {
    if (size != 0) located(tensor, offset, size, verb);
}

Bytes Instruction::read(const Local& tensor, int64_t offset, int64_t size) {
    const int64_t address = size == 0 ? 0 : located(tensor, offset, size, "reads");
    record(tensor, address, size, false, nullptr);
    const bool has_junk = any_set(core_.storage.junk + address, size);
    if (has_junk) find_origin(tensor, address, size, offset);
    return {core_.storage.ub + address, core_.storage.junk + address, size, has_junk};
}

Bytes Instruction::write(const Local& tensor, int64_t offset, int64_t size) {
    const int64_t address = size == 0 ? 0 : located(tensor, offset, size, "writes");
    record(tensor, address, size, true, nullptr);
    return {core_.storage.ub + address, core_.storage.junk + address, size, false};
}

void Instruction::overwrite(const Local& tensor, int64_t offset, const Bytes& source) {
    const int64_t address = source.size == 0 ? 0 : located(tensor, offset, source.size, "writes");
    record(tensor, address, source.size, true, source.data);
    Bytes{core_.storage.ub + address, core_.storage.junk + address, source.size, false}.copy_from(source);
}

void Instruction::record(const Local& tensor, int64_t address, int64_t size, bool writes, const uint8_t* values) {
    if (!run().launch.checks) return;
    if (writes && (junk_origin_ != 0 || run().launch.watch == ASCENDC_WATCH_NAN))
        written_.push_back({address, size, tensor.type});
    if (access_.pipe == PIPE_S && run().launch.auto_sync) {  // never a fault, but the waits that it causes order others
        core_.history.look(address, address + size,
                           [&](int64_t, int64_t, const Past& past) { check_past(past, writes, nullptr); });
        return;
    }
    core_.history.change(address, address + size, [&](int64_t begin, int64_t end, Past& past) {
        const auto where = [&](Fault& fault) { return local_range(tensor, begin, end, fault.related); };
        if (values != nullptr && past.write && conflicts(past.write) &&
            std::memcmp(values + (begin - address), core_.storage.ub + begin, end - begin) == 0) {
            past.write = {};
        }
        check_past(past, writes, std::cref(where));
        if (writes) {
            past = {access_, {}, 0};
        } else {
            remember_shared(past);
        }
    });
}

void Instruction::find_origin(const Local& tensor, int64_t address, int64_t size, int64_t offset) {
    const uint8_t* junk = core_.storage.junk;
    const int64_t begin =
        std::find_if(junk + address, junk + address + size, [](uint8_t bits) { return bits != 0; }) - junk;
    offset += begin - address;
    if (offset >= junk_offset_) return;
    uint32_t found = core_.storage.origins[begin / kBlock];
    if (found == 0) {
        found = origin(tensor.buffer, [&] {
            Origin made{text("%s reads ", name_), site(), core_.index, {}};
            const int64_t end = std::find(junk + begin, junk + address + size, 0) - junk;
            made.message += local_range(tensor, begin, end, made.related) + ", which nothing has written";
            return made;
        });
    }
    saw_junk(found, offset);
}

uint32_t Instruction::origin(uint32_t key, const std::function<Origin()>& make) {
    const auto [found, is_new] = run().origin_at.try_emplace({site(), key}, run().origins.size());
    if (is_new) run().origins.push_back(make());
    return found->second;
}

// Of several sources of junk the one at the lowest offset is blamed, since harmless padding comes last.
void Instruction::saw_junk(uint32_t origin, int64_t offset) {
    if (offset >= junk_offset_) return;
    junk_origin_ = origin;
    junk_offset_ = offset;
}

void Instruction::makes_junk(const std::string& message) {
    saw_junk(origin(0, [&] { return Origin{name_ + (" " + message), site(), core_.index, {}}; }), INT64_MAX - 1);
}

void Instruction::give_to_scalar(const Bytes& source, void* value) {
    auto* bytes = static_cast<uint8_t*>(value);
    std::memmove(bytes, source.data, source.size);
    if (!source.has_junk || !run().launch.checks || run().launch.watch == ASCENDC_WATCH_NAN) return;
    run().scalar_junk.try_emplace(site(), junk_origin_);
    const Experiment& experiment = run().experiment;
    const uint8_t filler = experiment.altered_site == site() ? experiment.altered_junk : kJunkByte;
    for (int64_t i = 0; i < source.size; ++i) bytes[i] = (bytes[i] & ~source.junk[i]) | (filler & source.junk[i]);
}

uint64_t Instruction::give_register(uint64_t value, uint64_t junk_bits) {
    if (run().launch.auto_sync) core_.order.acquire(PIPE_S, core_.order.release(PIPE_V));
    uint64_t given = 0;
    give_to_scalar(
        {reinterpret_cast<uint8_t*>(&value), reinterpret_cast<uint8_t*>(&junk_bits), sizeof value, junk_bits != 0},
        &given);
    return given;
}

void Instruction::aligned(const Local& tensor, const char* operand, int64_t multiple) {
    if (tensor.address % multiple == 0 || tensor.buffer == 0) return;
    Fault fault{"misaligned", "", site(), 0, {}, false, operand};
    fault.message = text("%s needs %s at a multiple of %" PRId64 " bytes, and it is at offset %" PRId64, name_, operand,
                         multiple, tensor.address - start_of(memory_at(tensor.address)));
    if (tensor.buffer < core_.buffers.size()) {
        const Buffer& buffer = core_.buffers[tensor.buffer];
        fault.message += text(", byte %" PRId64 " of %s", tensor.address - buffer.address, described(buffer).c_str());
        fault.related.push_back(allocation_of(buffer));
    }
    report(fault);
}

bool Instruction::in_range(const char* parameter, int64_t value, int64_t lowest, int64_t highest) {
    if (value >= lowest && value <= highest) return true;
    report({"misaligned",
            text("%s takes %s from %" PRId64 " to %" PRId64 ", and is given %" PRId64, name_, parameter, lowest,
                 highest, value),
            site(),
            0,
            {},
            false,
            parameter});
    return false;
}

void Instruction::broken_rule(const std::string& message, bool warning) {
    report({"misaligned", name_ + (" " + message), site(), 0, {}, warning});
}

void Instruction::takes(DType type, Types on_910b, Types on_310p) {
    if (!(npu_model::on_310p() ? on_310p : on_910b).has(type)) unsupported(name_of(type));
}

void Instruction::unsupported(const std::string& what) {
    stop({"unsupported", text("%s does not take %s on %s", name_, what.c_str(), on_310p() ? "a 310P" : "a 910B"),
          site()});
}

void Instruction::needs_910b() {
    if (on_310p()) stop({"unsupported", text("a 310P has no %s", name_), site()});
}

}  // namespace npu_model

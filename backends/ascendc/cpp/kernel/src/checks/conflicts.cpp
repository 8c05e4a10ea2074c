// Two accesses to the same bytes that nothing orders: `missing_sync` within a core, `core_race` between two.
#include <algorithm>

#include "core/instruction.h"

namespace npu_model {

bool Instruction::conflicts(const Access& earlier) {
    const auto pipe = static_cast<pipe_t>(access_.pipe);
    if (!earlier || core_.order.has_finished(earlier, pipe)) return false;
    if (earlier.core != access_.core) return true;
    if (earlier.tick == access_.tick) return false;
    if (!run().launch.auto_sync) return true;
    const auto is_scalar = [](const Access& access) { return access.pipe == PIPE_S && !access.atomic; };
    if (is_scalar(access_)) {
        // The wait that the compiler puts here holds up all that comes after.
        core_.order.acquire(PIPE_S, core_.order.release(static_cast<pipe_t>(earlier.pipe)));
        return false;
    }
    return !is_scalar(earlier) && !(earlier.pipe == PIPE_V && pipe == PIPE_V);
}

void Instruction::check_past(const Past& past, bool writes, const Where& where) {
    const bool is_exclusive = writes && !access_.atomic;
    if (conflicts(past.write)) report_conflict(past.write, true, writes, where);
    for (const Access& other : past.shared) {
        if ((is_exclusive || other.atomic != access_.atomic) && conflicts(other))
            report_conflict(other, other.atomic, writes, where);
    }
}

void Instruction::report_conflict(const Access& earlier, bool earlier_writes, bool writes, const Where& where) {
    const bool is_race = earlier.core != access_.core;
    const char* kind = is_race ? "core_race" : "missing_sync";
    if (run().faults.has(kind, site())) return;
    const char* other = run().sites[earlier.site].instruction;
    const char* verb = writes ? "writes" : "reads";
    const char* other_verb = earlier_writes ? "writes" : "reads";
    const char* from = name_of(static_cast<pipe_t>(earlier.pipe));
    const char* to = name_of(static_cast<pipe_t>(access_.pipe));
    Fault fault{kind, "", site()};
    fault.related.push_back({is_race ? text("core %u %s them here", earlier.core, other_verb)
                                     : text("%s on %s %s them here", other, from, other_verb),
                             earlier.site});
    const std::string bytes = where(fault);
    if (is_race) {
        fault.message =
            text("%s on core %u %s %s, which core %u %s%s, with no barrier between them", name_, access_.core, verb,
                 bytes.c_str(), earlier.core, other_verb, writes && earlier_writes ? " with other values" : "");
        run().has_racing_read |= writes != earlier_writes;
    } else {
        const std::string cure = earlier.pipe == access_.pipe ? text("PipeBarrier<PIPE_%s>", to)
                                                              : text("queue call or %s_%s flag", from, to);
        fault.message = text("%s on %s %s %s, which %s on %s %s, with no %s between them", name_, to, verb,
                             bytes.c_str(), other, from, other_verb, cure.c_str());
    }
    report(fault);
}

void Instruction::remember_shared(Past& past) {
    const auto first = [&](auto is_spare) { return std::find_if(past.shared.begin(), past.shared.end(), is_spare); };
    auto* slot = first([&](const Access& old) {
        return !old || (old.core == access_.core && old.pipe == access_.pipe && old.atomic == access_.atomic);
    });
    if (slot == past.shared.end()) {
        slot =
            first([&](const Access& old) { return core_.order.has_finished(old, static_cast<pipe_t>(access_.pipe)); });
    }
    *(slot == past.shared.end() ? slot - 1 : slot) = access_;
}

}  // namespace npu_model

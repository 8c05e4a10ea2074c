#include "checks/endings.h"

#include <algorithm>
#include <cinttypes>

#include "core/flags.h"
#include "core/machine.h"

namespace npu_model {

void check_ub_fits() {
    Core& self = core();
    if (self.outgrown_at == 0) return;
    struct Total {
        int64_t count, bytes;
        uint32_t site;
    };
    std::vector<Total> totals;
    for (uint32_t id = self.first_of_pipe; id < self.buffers.size(); ++id) {
        const Buffer& buffer = self.buffers[id];
        if (memory_at(buffer.address) != Memory::ub) continue;
        if (totals.empty() || totals.back().site != buffer.site) totals.push_back({0, 0, buffer.site});
        totals.back().count += 1;
        totals.back().bytes += buffer.size;
    }
    std::stable_sort(totals.begin(), totals.end(), [](const Total& a, const Total& b) { return a.bytes > b.bytes; });
    Fault fault{"local_memory_exceeded",
                text("the buffers need %" PRId64 " bytes, and UB has %u:", self.ub_taken, run().launch.chip.ub_bytes),
                self.outgrown_at};
    for (const Total& total : totals) {
        const std::string size = total.count == 1
                                     ? text("%" PRId64, total.bytes)
                                     : text("%" PRId64 " x %" PRId64, total.count, total.bytes / total.count);
        fault.message += (fault.related.empty() ? " " : " + ") + size;
        fault.related.push_back({size + " bytes are allocated here", total.site});
    }
    self.outgrown_at = 0;
    report(fault);
}

void check_queues_are_empty() {
    Core& self = core();
    for (uint32_t id = self.first_of_pipe; id < self.buffers.size(); ++id) {
        const Buffer& buffer = self.buffers[id];
        if (buffer.state == Buffer::kQueued) {
            report({"queue_misuse",
                    described(buffer) + " is enqueued and never taken out, which leaves its flag set",
                    buffer.last_call,
                    0,
                    {allocation_of(buffer)}});
        } else if (buffer.state == Buffer::kHeld) {  // harmless until the loop round it runs once more
            report({"queue_misuse",
                    described(buffer) + " is never freed",
                    buffer.last_call,
                    0,
                    {allocation_of(buffer)},
                    true});
        }
    }
}

void check_end_of_core() {
    check_ub_fits();
    check_queues_are_empty();
    check_no_early_wait(PIPE_ALL);
    check_flags_are_down();
}

void check_outputs() {
    for (const Region& region : run().regions) {
        check_cache_lines(region);
        if (region.role == ASCENDC_WORKSPACE) continue;
        region.history.look(0, static_cast<int64_t>(region.size), [&](int64_t begin, int64_t end, const Past& past) {
            if (past.junk <= kNeverWritten) return;
            const Origin& origin = run().origins[past.junk];
            Fault fault{"uninitialised_read", origin.message, origin.site, origin.core, origin.related};
            fault.message += text("; that reaches bytes %" PRId64 " to %" PRId64 " of %s", begin, end - 1, region.name);
            const Access& store = past.write ? past.write : past.shared[0];
            if (store && store.site != origin.site) fault.related.push_back({"it is stored here", store.site});
            run().faults.add(fault);
        });
    }
}

}  // namespace npu_model

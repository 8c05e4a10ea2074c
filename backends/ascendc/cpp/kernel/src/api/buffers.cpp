// Cutting UB into buffers.
#include <algorithm>
#include <cinttypes>

#include "api/pipes.h"
#include "checks/endings.h"
#include "core/instruction.h"

namespace npu_model {
namespace {

using AscendC::TPosition;

constexpr size_t kMostBuffers = 64;

uint32_t add_buffer(int64_t address, int64_t size, uint32_t site) {
    core().buffers.push_back({address, size, site});
    return core().buffers.size() - 1;
}

void require_ub(TPosition position) {
    const bool is_ub = position == TPosition::VECIN || position == TPosition::VECOUT || position == TPosition::VECCALC;
    if (!is_ub) unmodelled("a buffer in L1 or L0");
}

void note_use(int64_t end, uint32_t site) {
    Core& self = core();
    self.ub_taken = std::max(self.ub_taken, end);
    run().ub_used = std::max(run().ub_used, end);
    if (end > run().launch.chip.ub_bytes && self.outgrown_at == 0) self.outgrown_at = site;
}

int64_t cut(Pool& pool, int64_t size, uint32_t site) {
    const int64_t address = pool.begin + pool.taken;
    pool.taken += size;
    if (pool.size == Pool::kWholeUb) {
        note_use(address + size, site);
    } else if (pool.taken > pool.size) {
        report({"local_memory_exceeded",
                text("the buffers need %" PRId64 " bytes, and their TBufPool has %" PRId64, pool.taken, pool.size),
                site});
    }
    return address;
}

}  // namespace

void open_pipe(void* pipe, Pool& pool) {
    close_pipe();
    core().pipe = pipe;
    pool = {0, Pool::kWholeUb};
}

// UB keeps its contents, and kernels count on that.
void close_pipe() {
    check_ub_fits();
    check_queues_are_empty();
    Core& self = core();
    self.first_of_pipe = self.buffers.size();
    self.pipe_buffers = 0;
    self.ub_taken = 0;
    self.event_ids.clear();
}

void reset_pool(Pool& pool) {
    const Instruction instruction("Reset", PIPE_ALL);
    core().order.barrier(PIPE_ALL);
    if (pool.size == Pool::kWholeUb) close_pipe();
    pool.taken = 0;
}

void* current_pipe() { return core().pipe; }

void cut_pool(Pool& from, Pool& part, int64_t size, const Pool* shared) {
    const uint32_t site = here("InitBufPool");
    size = round_up(size, kBlock);
    if (shared != nullptr && size > shared->size) {
        report({"local_memory_exceeded",
                text("the pool needs %" PRId64 " bytes, and the one that it shares has %" PRId64, size, shared->size),
                site});
    }
    part = {shared != nullptr ? shared->begin : cut(from, size, site), size};
    if (shared == nullptr) add_buffer(part.begin, size, site);
}

Piece make_buffer(Pool& pool, TPosition position, int64_t size) {
    require_ub(position);
    const uint32_t site = here("InitBuffer");
    size = round_up(size, kBlock);
    const int64_t address = cut(pool, size, site);
    if (pool.size == Pool::kWholeUb && core().pipe != nullptr && ++core().pipe_buffers > kMostBuffers) {
        report(
            {"local_memory_exceeded", text("a kernel may have %zu buffers, and this is one more", kMostBuffers), site});
    }
    return {{address, add_buffer(address, size, site)}, size};
}

Piece spare_buffer() {
    const int64_t address = core().ub_taken;
    return {{address, place_buffer(static_cast<uint8_t>(TPosition::VECCALC), address, spare_ub_bytes())},
            spare_ub_bytes()};
}

uint32_t place_buffer(uint8_t position, int64_t address, int64_t size) {
    require_ub(static_cast<TPosition>(position));
    const uint32_t site = here("LocalTensor");
    size = round_up(size, kBlock);
    run().ub_used = std::max(run().ub_used, address + size);
    if (address + size > run().launch.chip.ub_bytes) {
        report({"local_memory_exceeded",
                text("the tensor ends at UB offset %" PRId64 ", and UB has %u bytes", address + size,
                     run().launch.chip.ub_bytes),
                site});
    }
    const auto [found, is_new] = core().placed.try_emplace({site, address, size}, 0);
    if (is_new) found->second = add_buffer(address, size, site);
    return found->second;
}

int32_t user_tag(const Local& tensor) {
    return tensor.buffer < core().buffers.size() ? core().buffers[tensor.buffer].tag : 0;
}

void set_user_tag(const Local& tensor, int32_t tag) {
    if (tensor.buffer < core().buffers.size()) core().buffers[tensor.buffer].tag = tag;
}

}  // namespace npu_model

// Cutting UB into buffers.
#include <algorithm>
#include <cinttypes>
#include <utility>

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

Memory memory_of(TPosition position) {
    switch (position) {
        case TPosition::VECIN:
        case TPosition::VECOUT:
        case TPosition::VECCALC:
            return Memory::ub;
        case TPosition::A1:
        case TPosition::B1:
        case TPosition::C1:
        case TPosition::TSCM:
            return Memory::l1;
        case TPosition::A2:
            return Memory::l0a;
        case TPosition::B2:
            return Memory::l0b;
        case TPosition::CO1:
            return Memory::l0c;
        case TPosition::C2:
            return Memory::bias_table;
        case TPosition::C2PIPE2GM:
            return Memory::fixpipe;
        default:
            unmodelled("a buffer at that TPosition");
    }
}

// One of the cube core's memories, which a vector core lays out too and never uses.
uint32_t add_cube_buffer(TPosition position, int64_t offset, int64_t size, uint32_t site) {
    const Memory memory = memory_of(position);
    if (on_310p()) unmodelled("the cube unit of a 310P");
    if (offset + size > size_of(memory)) {
        report({"local_memory_exceeded",
                text("the buffers need %" PRId64 " bytes, and %s has %" PRId64, offset + size, place_of(memory).name,
                     size_of(memory)),
                site});
    }
    const uint32_t id = add_buffer(start_of(memory) + offset, size, site);
    core().buffers[id].is_shared = position == TPosition::TSCM;
    return id;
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
    self.cube_taken.clear();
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
    const uint32_t site = here("InitBuffer");
    size = round_up(size, kBlock);
    if (const Memory memory = memory_of(position); memory != Memory::ub) {
        if (pool.size != Pool::kWholeUb) unmodelled("a TBufPool outside UB");
        const int64_t offset = std::exchange(core().cube_taken[memory], core().cube_taken[memory] + size);
        return {{start_of(memory) + offset, add_cube_buffer(position, offset, size, site)}, size};
    }
    const int64_t address = cut(pool, size, site);
    if (pool.size == Pool::kWholeUb && core().pipe != nullptr && ++core().pipe_buffers > kMostBuffers) {
        report(
            {"local_memory_exceeded", text("a kernel may have %zu buffers, and this is one more", kMostBuffers), site});
    }
    return {{address, add_buffer(address, size, site)}, size};
}

Piece spare_buffer() {
    return {place_buffer(static_cast<uint8_t>(TPosition::VECCALC), core().ub_taken, spare_ub_bytes()),
            spare_ub_bytes()};
}

Local place_buffer(uint8_t position, int64_t address, int64_t size) {
    const uint32_t site = here("LocalTensor");
    size = round_up(size, kBlock);
    const Memory memory = memory_of(static_cast<TPosition>(position));
    const auto [found, is_new] = core().placed.try_emplace({site, start_of(memory) + address, size}, 0);
    if (memory != Memory::ub) {
        if (is_new) found->second = add_cube_buffer(static_cast<TPosition>(position), address, size, site);
        return {start_of(memory) + address, found->second};
    }
    run().ub_used = std::max(run().ub_used, address + size);
    if (address + size > run().launch.chip.ub_bytes) {
        report({"local_memory_exceeded",
                text("the tensor ends at UB offset %" PRId64 ", and UB has %u bytes", address + size,
                     run().launch.chip.ub_bytes),
                site});
    }
    if (is_new) found->second = add_buffer(address, size, site);
    return {address, found->second};
}

int32_t user_tag(const Local& tensor) {
    return tensor.buffer < core().buffers.size() ? core().buffers[tensor.buffer].tag : 0;
}

void set_user_tag(const Local& tensor, int32_t tag) {
    if (tensor.buffer < core().buffers.size()) core().buffers[tensor.buffer].tag = tag;
}

}  // namespace npu_model

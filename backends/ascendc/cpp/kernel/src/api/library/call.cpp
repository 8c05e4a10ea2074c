#include "api/library/call.h"

#include <algorithm>
#include <cinttypes>
#include <numeric>

#include "api/masks.h"

namespace npu_model {

Value rounded(DType type, Value value) {
    uint64_t element = 0;
    store_number(type, value.number, &element);
    if (core().registers.saturates) saturate(type, reinterpret_cast<uint8_t*>(&element), 1);
    return {load_number(type, &element), value.junk};
}

Value sum_of(const Values& values) { return std::accumulate(values.begin(), values.end(), Value{}); }

Local as_bits(const Local& tensor) {
    const int bits = bits_of(tensor.type);
    return {tensor.address, tensor.buffer, bits == 8 ? DType::u8 : (bits == 16 ? DType::u16 : DType::u32)};
}

Value bits_of_number(DType type, double number) {
    uint64_t element = 0;
    store_number(type, number, &element);
    return known(static_cast<double>(element));
}

LibraryCall::LibraryCall(const char* name) : Instruction(name, PIPE_V) {
    AscendC::SetMaskNorm();
    AscendC::ResetMask();
}

void LibraryCall::note_operand(const Local& tensor, int64_t count, int64_t first) {
    const int64_t begin = tensor.address + bytes_of(tensor.type, first);
    operands_.push_back({begin, begin + bytes_of(tensor.type, count)});
}

Values LibraryCall::load(const Local& tensor, int64_t count, int64_t first) {
    aligned(tensor, "its source");
    note_operand(tensor, count, first);
    const int64_t size = bytes_of(tensor.type);
    const Bytes bytes = read(tensor, first * size, count * size);
    Values values(count);
    for (int64_t i = 0; i < count; ++i) {
        values[i] = {load_number(tensor.type, bytes.data + i * size),
                     bytes.has_junk && any_set(bytes.junk + i * size, size)};
    }
    return values;
}

void LibraryCall::store(const Local& tensor, const Values& values, int64_t first) {
    const auto count = static_cast<int64_t>(values.size());
    aligned(tensor, "its destination");
    note_operand(tensor, count, first);
    const int64_t size = bytes_of(tensor.type);
    const Bytes bytes = write(tensor, first * size, count * size);
    bytes.mark(false);
    for (int64_t i = 0; i < count; ++i) {
        store_number(tensor.type, values[i].number, bytes.data + i * size);
        if (values[i].junk) std::memset(bytes.junk + i * size, 0xFF, size);
    }
    if (core().registers.saturates) saturate(tensor.type, bytes.data, count);
}

void LibraryCall::spoil(const Local& tensor, int64_t count, int64_t first, const char* message) {
    if (count <= 0) return;
    makes_junk(message);
    const Bytes bytes = write(tensor, bytes_of(tensor.type, first), bytes_of(tensor.type, count));
    std::memset(bytes.data, kJunkByte, bytes.size);
    bytes.mark(true);
}

void LibraryCall::works_in(const Local& source, int64_t count) {
    if (source.type == DType::f32) spoil(source, count, 0, "works in its source, as isReuseSource allows");
}

bool LibraryCall::takes_rows(DType type, const Rows& rows) {
    whole_blocks("each row", type, rows.stride);
    return rows.count != 0 && in_range("a number of rows", rows.count, 1, size_of(Memory::ub)) &&
           in_range("a row's length", rows.columns, 1, rows.stride);
}

void LibraryCall::whole_blocks(const char* parameter, DType type, int64_t count) {
    if (count % per_block(type) == 0) return;
    broken_rule(text("needs %s to fill whole blocks of 32 bytes, and is given %" PRId64 " elements of %s", parameter,
                     count, name_of(type)));
}

void LibraryCall::keeps_apart(const Local& dst, int64_t dst_count, const Local& src, int64_t src_count) {
    if (dst.address < src.address + bytes_of(src.type, src_count) &&
        src.address < dst.address + bytes_of(dst.type, dst_count)) {
        broken_rule("does not support a destination that overlaps its source", true);
    }
}

void LibraryCall::uses_scratch(const Local* scratch) {
    if (scratch == nullptr) {
        if (spare_ub_bytes() >= kBlock || run().faults.any("local_memory_exceeded")) return;
        return report({"local_memory_exceeded",
                       text("%s is given no temporary buffer, and the kernel's buffers leave it no UB", name()),
                       site()});
    }
    aligned(*scratch, "its temporary buffer");
    const auto holds_it = [&](const Range& range) {
        return range.begin < scratch->address + kBlock && scratch->address < range.end;
    };
    if (std::any_of(operands_.begin(), operands_.end(), holds_it)) {
        return broken_rule("does not support a temporary buffer that overlaps an operand", true);
    }
    spoil(*scratch, per_block(scratch->type), 0, "leaves values of its own in its temporary buffer");
}

}  // namespace npu_model

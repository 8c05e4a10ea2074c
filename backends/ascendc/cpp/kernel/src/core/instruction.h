// The gateway. Every instruction declares itself here, and reaches memory only through the calls below, which is
// where bounds, synchronisation and unwritten memory are checked.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/machine.h"
#include "core/numbers.h"
#include "model/handles.h"

namespace npu_model {

// A checked range of UB. Beside each byte of data lies a byte of `junk`, whose set bits mark the bits that come
// from memory which was never written. Junk is a fault only if it reaches an output or decides a branch.
struct Bytes {
    uint8_t* data;
    uint8_t* junk;
    int64_t size;
    bool has_junk;  // of a range that is read

    Bytes part(int64_t offset, int64_t length) const { return {data + offset, junk + offset, length, has_junk}; }
    void spoil() const {
        std::memset(data, kJunkByte, size);
        mark(true);
    }
    void mark(bool is_junk) const { std::memset(junk, is_junk ? 0xFF : 0, size); }
    void copy_from(const Bytes& source) const {
        std::memmove(data, source.data, size);
        std::memmove(junk, source.junk, size);
    }
};

// Bytes of the model's own, for an instruction that reads all of its source before it writes.
class Copied : public Bytes {
public:
    explicit Copied(int64_t length) : Bytes{nullptr, nullptr, length, false}, memory_(2 * length + 1) {
        data = memory_.data();
        junk = data + length;
    }
    explicit Copied(const Bytes& source) : Copied(source.size) {
        has_junk = source.has_junk;
        copy_from(source);
    }
    Copied(const Copied&) = delete;
    Copied& operator=(const Copied&) = delete;

private:
    std::vector<uint8_t> memory_;
};

bool any_set(const uint8_t* bytes, int64_t size);

class Instruction {
public:
    Instruction(const char* name, pipe_t pipe);
    Instruction(const char* name, pipe_t pipe, uint32_t site);
    ~Instruction();
    Instruction(const Instruction&) = delete;
    Instruction& operator=(const Instruction&) = delete;

    // Offsets and sizes are in bytes from the tensor's start. Read the sources before writing the result, and set
    // both `data` and `junk` of all that is written. A range outside UB ends the launch.
    Bytes read(const Local& tensor, int64_t offset, int64_t size);
    Bytes write(const Local& tensor, int64_t offset, int64_t size);
    // A write of known bytes. Two writes that nothing orders are no fault where their values are equal.
    void overwrite(const Local& tensor, int64_t offset, const Bytes& source);
    // Checks bounds alone, so that a finding can give the whole range of an instruction that goes piece by piece.
    void reaches(const Local& tensor, int64_t offset, int64_t size, const char* verb);

    // Global memory, to and from a range of UB or of the caller's own. Bytes outside the tensor are left alone.
    // The read says whether it brought junk. With `merge`, the write is atomic.
    using Merge = std::function<void(uint8_t* target, const uint8_t* source, int64_t size)>;
    bool read(const Global& tensor, int64_t offset, const Bytes& into);
    void write(const Global& tensor, int64_t offset, const Bytes& source, const Merge& merge = nullptr);
    // Hands bytes to the scalar unit, beyond which junk cannot be followed. See launch.cpp for what is done instead.
    void give_to_scalar(const Bytes& source, void* value);
    // The same for a register that the vector unit has filled.
    uint64_t give_register(uint64_t value, uint64_t junk_bits);

    // These two report `misaligned`, and the launch goes on.
    void aligned(const Local& tensor, const char* operand, int64_t multiple = kBlock);
    bool in_range(const char* parameter, int64_t value, int64_t lowest, int64_t highest);
    // Reports any other broken rule as `misaligned`. The message follows the instruction's name.
    void broken_rule(const std::string& message, bool warning = false);

    // These end the launch, as refused by the chip.
    void takes(DType type, Types on_910b, Types on_310p);
    [[noreturn]] void unsupported(const std::string& what);
    void needs_910b();

    const char* name() const { return name_; }
    uint32_t site() const { return access_.site; }
    // Says that what it writes may hold junk of its own making, such as padding.
    void makes_junk(const std::string& message);
    // For junk that one instruction keeps for another.
    uint32_t junk_origin() const { return junk_origin_; }
    void saw_junk(uint32_t origin, int64_t offset);
    // Lets other cores run where this read may be a wait for one of them.
    void notice_repetition(const uint8_t* address);
    void bypass_cache() { bypasses_cache_ = true; }

private:
    struct Written {
        int64_t address;
        int64_t size;
        DType type;
    };
    // Words the bytes that two accesses share, once a finding needs it.
    using Where = std::function<std::string(Fault&)>;

    int64_t located(const Local& tensor, int64_t offset, int64_t size, const char* verb);
    void record(const Local& tensor, int64_t address, int64_t size, bool writes, const uint8_t* values);
    void find_origin(const Local& tensor, int64_t address, int64_t size, int64_t offset);
    uint32_t origin(uint32_t key, const std::function<Origin()>& make);
    void trace_nans(const Written& range);
    bool conflicts(const Access& earlier);
    void report_conflict(const Access& earlier, bool earlier_writes, bool writes, const Where& where);
    void check_past(const Past& past, bool writes, const Where& where);
    void remember_shared(Past& past);
    Region* clipped(const Global& tensor, int64_t offset, int64_t& begin, int64_t& end, bool writes);
    void write_run(Region& region, int64_t begin, int64_t end, const uint8_t* data, uint32_t junk, const Merge& merge);
    void note_cache_lines(Region& region, int64_t begin, int64_t end);
    void trace_store(const Region& region, int64_t begin, int64_t end);

    const char* name_;
    Core& core_;
    Access access_;
    bool bypasses_cache_ = false;
    uint32_t junk_origin_ = 0;
    int64_t junk_offset_ = INT64_MAX;
    std::vector<Written> written_;  // kept only where its junk must be traced
};

// How an atomic store joins its bytes with those in memory; null for a plain store.
Instruction::Merge merging(Atomic mode, DType type);

bool on_310p();
// UB that no buffer holds, which is where a high-level API without a temporary buffer works.
int64_t spare_ub_bytes();

}  // namespace npu_model

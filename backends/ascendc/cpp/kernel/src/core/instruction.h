// The gateway. Every instruction declares itself here, and reaches memory only through the calls below, which is
// where bounds, synchronisation and unwritten memory are checked.
#pragma once

#include <cstdint>
#include <string>

#include "core/numbers.h"
#include "model/handles.h"

namespace npu_model {

struct Core;

// A checked range of UB. Beside each byte of data lies a byte of `junk`, whose set bits mark the bits that come
// from memory which was never written. Junk is a fault only if it reaches an output or decides a branch.
struct Bytes {
    uint8_t* data;
    uint8_t* junk;
    int64_t size;
    bool has_junk;  // of a range that is read

    void mark(bool is_junk) const { std::memset(junk, is_junk ? 0xFF : 0, size); }
    void copy_from(const Bytes& source) const {
        std::memmove(data, source.data, size);
        std::memmove(junk, source.junk, size);
    }
};

bool any_set(const uint8_t* bytes, int64_t size);
__attribute__((format(printf, 1, 2))) std::string text(const char* format, ...);

class Instruction {
public:
    Instruction(const char* name, pipe_t pipe);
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
    void read(const Global& tensor, int64_t offset, const Bytes& into);
    void write(const Global& tensor, int64_t offset, const Bytes& source, bool atomic = false);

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
    pipe_t pipe() const { return pipe_; }
    Core& core() const { return core_; }
    uint32_t site();    // the user's calls that led here
    uint32_t access();  // this instruction's record among the run's accesses
    // Where the junk that it has read came from, or 0.
    uint32_t junk_origin() const { return junk_origin_; }
    void saw_junk(uint32_t origin, int64_t offset);
    // A scalar atomic is the one scalar access that automatic synchronisation does not cover.
    void make_atomic() { atomic_ = true; }
    bool atomic() const { return atomic_; }

private:
    const char* name_;
    pipe_t pipe_;
    Core& core_;
    bool atomic_ = false;
    uint32_t site_ = 0;
    uint32_t access_ = 0;
    uint32_t junk_origin_ = 0;
    int64_t junk_offset_ = INT64_MAX;
};

bool on_310p();
// UB that no buffer holds, which is where a high-level API without a temporary buffer works.
int64_t spare_ub_bytes();

}  // namespace npu_model

// What the high-level APIs share. On the chip each is a series of vector instructions; here it is one, which works
// in doubles and rounds each result once.
#pragma once

#include <vector>

#include "core/instruction.h"

namespace npu_model {

// A number that knows whether junk went into it.
struct Value {
    double number = 0;
    bool junk = false;
};
using Values = std::vector<Value>;

inline Value operator+(Value a, Value b) { return {a.number + b.number, a.junk || b.junk}; }
inline Value operator-(Value a, Value b) { return {a.number - b.number, a.junk || b.junk}; }
inline Value operator*(Value a, Value b) { return {a.number * b.number, a.junk || b.junk}; }
inline Value operator/(Value a, Value b) { return {a.number / b.number, a.junk || b.junk}; }
inline Value larger(Value a, Value b) { return {larger(a.number, b.number), a.junk || b.junk}; }
inline Value smaller(Value a, Value b) { return {smaller(a.number, b.number), a.junk || b.junk}; }
inline Value known(double number) { return {number, false}; }

constexpr int64_t per_block(DType type) { return kBlock * 8 / bits_of(type); }

class LibraryCall : public Instruction {
public:
    explicit LibraryCall(const char* name);

    // `first` counts elements from the tensor's start.
    Values load(const Local& tensor, int64_t count, int64_t first = 0);
    void store(const Local& tensor, const Values& values, int64_t first = 0);
    // Marks elements as holding nothing of use.
    void spoil(const Local& tensor, int64_t count, int64_t first, const char* message);

    // Reports a length that is no multiple of 32 bytes.
    void whole_blocks(const char* parameter, DType type, int64_t count);
    // Only a warning: the documents forbid the overlap, and do not say what comes of it.
    void keeps_apart(const Local& dst, int64_t dst_count, const Local& src, int64_t src_count);
    // For an API that cannot work without a temporary buffer, once it has read and written its operands. How much of
    // the buffer it takes is not documented, so only the first block counts as used. Null stands for spare UB.
    void uses_scratch(const Local* scratch);
    // Adds to the operands, with which the temporary buffer must not overlap.
    void note_operand(const Local& tensor, int64_t count, int64_t first = 0);

private:
    struct Range {
        int64_t begin;
        int64_t end;
    };
    std::vector<Range> operands_;
};

}  // namespace npu_model

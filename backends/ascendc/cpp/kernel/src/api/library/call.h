// What the high-level APIs share. On the chip each is a series of vector instructions; here it is one, which works
// in doubles and rounds each result once.
#pragma once

#include <cmath>
#include <vector>

#include "core/instruction.h"
#include "model/library.h"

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
inline Value exp(Value a) { return {std::exp(a.number), a.junk}; }
inline Value rsqrt(Value a) { return {1 / std::sqrt(a.number), a.junk}; }
// For a step whose precision the documents give.
Value rounded(DType type, Value value);
Value sum_of(const Values& values);

// The same tensor as unsigned integers, which a copy leaves bit for bit as they are.
Local as_bits(const Local& tensor);
// A number of that type, as `as_bits` would load it.
Value bits_of_number(DType type, double number);

constexpr int64_t per_block(DType type) { return kBlock * 8 / bits_of(type); }

class LibraryCall : public Instruction {
public:
    explicit LibraryCall(const char* name);

    // `first` counts elements from the tensor's start.
    Values load(const Local& tensor, int64_t count, int64_t first = 0);
    void store(const Local& tensor, const Values& values, int64_t first = 0);
    // Marks elements as holding nothing of use.
    void spoil(const Local& tensor, int64_t count, int64_t first, const char* message);
    // What isReuseSource does to a float source. Call it between the loads and the stores.
    void works_in(const Local& source, int64_t count);
    // Whether so many rows can be worked on. Reports them if they are empty, or not whole blocks apart.
    bool takes_rows(DType type, const Rows& rows);

    // Reports a length that is no multiple of 32 bytes.
    void whole_blocks(const char* parameter, DType type, int64_t count);
    // Only a warning: the documents forbid the overlap, and do not say what comes of it.
    void keeps_apart(const Local& dst, int64_t dst_count, const Local& src, int64_t src_count);
    // For an API that cannot work without a temporary buffer, once it has read and written its operands. How much of
    // the buffer it takes is not documented, so only the first block counts as used. Null stands for spare UB.
    void uses_scratch(const Local* scratch);

private:
    struct Range {
        int64_t begin;
        int64_t end;
    };

    void note_operand(const Local& tensor, int64_t count, int64_t first);

    std::vector<Range> operands_;
};

}  // namespace npu_model

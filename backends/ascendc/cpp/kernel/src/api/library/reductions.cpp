#include "api/library/reductions.h"

#include <algorithm>
#include <numeric>

#include "api/library/call.h"

namespace npu_model {
namespace {

struct Description {
    const char* name;
    Types types;
    Value (*combine)(Value, Value);
};

constexpr Types kFloat = {DType::f32};
constexpr Types kTruths = {DType::u8, DType::f32};

// In the order of AxisReduction. Truth values must be 0 or 1.
constexpr Description kReductions[] = {{"ReduceSum", kFloat, operator+ },
                                        {"ReduceMean", kFloat, operator+ },
                                         {
                                             "ReduceProd",
                                             kFloat,
                                             operator* },
                                             {"ReduceMax", kHalfAndFloat, larger},
                                             {"ReduceMin", kHalfAndFloat, smaller},
                                             {"ReduceAny", kTruths, larger},
                                             {"ReduceAll", kTruths, smaller},
                                        };

// Neighbours are added level by level, and each partial sum is rounded.
Value tree_sum(Values values, DType type) {
    for (size_t step = 1; step < values.size(); step *= 2) {
        for (size_t i = 0; i + step < values.size(); i += 2 * step)
            values[i] = rounded(type, values[i] + values[i + step]);
    }
    return values[0];
}

}  // namespace

void reduce_axis(AxisReduction op, const Local& dst, const Local& src, const uint32_t* shape, bool along_rows,
                 bool is_padded, bool reuses_source) {
    const Description& description = kReductions[static_cast<int>(op)];
    LibraryCall api(description.name);
    api.takes(src.type, description.types, kNoTypes);
    const Rows rows{shape[0], round_up(shape[1], per_block(src.type)), shape[1]};
    if (!is_padded && rows.stride != rows.columns) api.unsupported("rows that are not padded to 32 bytes");
    if (!api.takes_rows(src.type, rows)) return;

    Values results;
    for (int64_t i = 0; i < rows.count; ++i) {
        const Values row = api.load(src, rows.columns, i * rows.stride);
        if (along_rows) {
            results.push_back(std::accumulate(row.begin() + 1, row.end(), row[0], description.combine));
        } else if (i == 0) {
            results = row;
        } else {
            std::transform(results.begin(), results.end(), row.begin(), results.begin(), description.combine);
        }
    }
    if (op == AxisReduction::ReduceMean) {
        for (Value& sum : results) sum = sum / known(shape[along_rows ? 1 : 0]);
    }
    api.keeps_apart(dst, static_cast<int64_t>(results.size()), src, rows.count * rows.stride);
    if (reuses_source) api.works_in(src, rows.columns);
    api.store(dst, results);
}

void sum_rows(const Local& dst, const Local& src, const Rows& rows, DType accumulator, bool averages) {
    LibraryCall api(averages ? "Mean" : "Sum");
    api.takes(src.type, kHalfAndFloat, kHalfAndFloat);
    if (accumulator != src.type && accumulator != DType::f32)
        api.unsupported(text("an accType of %s", name_of(accumulator)));
    if (!api.takes_rows(src.type, rows)) return;
    Values results(rows.count);
    for (int64_t i = 0; i < rows.count; ++i) {
        const Value sum = tree_sum(api.load(src, rows.columns, i * rows.stride), accumulator);
        results[i] = averages ? sum / known(static_cast<double>(rows.columns)) : sum;
    }
    api.keeps_apart(dst, rows.count, src, rows.count * rows.stride);
    api.store(dst, results);
}

void sum_xor(const Local* scratch, const Local& dst, const Local& src0, const Local& src1, int64_t count) {
    LibraryCall api("ReduceXorSum");
    api.takes(dst.type, {DType::i16}, {DType::i16});
    const Values a = api.load(src0, count);
    const Values b = api.load(src1, count);
    Value sum;
    for (int64_t i = 0; i < count; ++i) {
        sum = sum + Value{static_cast<double>(static_cast<int>(a[i].number) ^ static_cast<int>(b[i].number)),
                          a[i].junk || b[i].junk};
    }
    api.store(dst, {sum});
    api.uses_scratch(scratch);
}

}  // namespace npu_model

#include "api/library/top_k.h"

#include <algorithm>
#include <numeric>

#include "api/library/call.h"

namespace npu_model {
namespace {

// NaNs come first in either direction, and equal values keep their order.
std::vector<int64_t> ranking(const Values& row, bool largest) {
    std::vector<int64_t> order(row.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](int64_t i, int64_t j) {
        const double a = row[i].number;
        const double b = row[j].number;
        return !std::isnan(b) && (std::isnan(a) || (largest ? a > b : a < b));
    });
    return order;
}

}  // namespace

void top_k(const TopKCall& call) {
    constexpr int64_t kGroup = 32;
    LibraryCall api("TopK");
    const Rows& rows = call.rows;
    api.takes(call.src.type, kHalfAndFloat, kHalfAndFloat);
    if (call.is_small && call.finished != nullptr) api.unsupported("isHasfinish in the small mode");
    if (rows.stride % kGroup != 0) api.broken_rule("needs inner to be a multiple of 32");
    api.in_range("inner", rows.stride, kGroup, call.is_small ? kGroup : 4096);
    if (!api.takes_rows(call.src.type, rows) || !api.in_range("k", call.k, 1, rows.columns)) return;

    // A 310P sorts the padding too, which the kernel must fill.
    const int64_t sorted = on_310p() ? rows.stride : rows.columns;
    const auto stride_of = [&](const Local& result) {
        return call.is_small ? call.k : round_up(call.k, per_block(result.type));
    };
    api.keeps_apart(call.values, rows.count * stride_of(call.values), call.src, rows.count * rows.stride);
    for (int64_t i = 0; i < rows.count; ++i) {
        const Values row = api.load(call.src, sorted, i * rows.stride);
        const Values labels = call.src_indices != nullptr
                                  ? api.load(*call.src_indices, sorted, call.is_small ? i * rows.stride : 0)
                                  : Values{};
        const Value finished = call.finished != nullptr ? api.load(*call.finished, 1, i)[0] : Value{};
        const bool has_junk = sum_of(row).junk;
        const std::vector<int64_t> order = ranking(row, call.largest);
        Values values(call.k);
        Values indices(call.k);
        for (int64_t j = 0; j < call.k; ++j) {
            values[j] = {row[order[j]].number, has_junk};
            indices[j] = labels.empty() ? known(static_cast<double>(order[j])) : labels[order[j]];
            indices[j].junk = indices[j].junk || has_junk;
            if (finished.number != 0) indices[j] = {static_cast<double>(rows.columns), finished.junk};
        }
        api.store(call.values, values, i * stride_of(call.values));
        api.store(call.indices, indices, i * stride_of(call.indices));
    }
    api.uses_scratch(call.scratch);
}

}  // namespace npu_model

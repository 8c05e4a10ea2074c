// A row's padding takes no part in its maximum or sum, and is then worked on like the rest of it.
#include "api/library/softmax.h"

#include <numeric>

#include "api/library/call.h"

namespace npu_model {
namespace {

constexpr int64_t kFractalWidth = 16;

// Moves rows and their statistics to and from UB.
class SoftmaxCall : public LibraryCall {
public:
    SoftmaxCall(const char* name, const SoftmaxSource& src) : LibraryCall(name), src_(src) {
        takes(src.tensor.type, kHalfAndFloat, kHalfAndFloat);
        if (src.is_fractal && src.tensor.type != DType::f16) unmodelled("a softmax of float in the NZ format");
    }

    bool has_work() { return takes_rows(src_.tensor.type, src_.rows); }

    std::vector<Values> load_rows(const Local& tensor) {
        const Values all = load(tensor, src_.rows.count * src_.rows.stride);
        std::vector<Values> rows(src_.rows.count, Values(src_.rows.stride));
        for_each_element([&](int64_t row, int64_t column, int64_t at) { rows[row][column] = all[at]; });
        return rows;
    }

    void store_rows(const Local& tensor, const std::vector<Values>& rows) {
        Values all(src_.rows.count * src_.rows.stride);
        for_each_element([&](int64_t row, int64_t column, int64_t at) { all[at] = rows[row][column]; });
        store(tensor, all);
    }

    Values load_statistic(const Local& tensor) {
        const int64_t step = width_of(tensor);
        const Values all = load(tensor, src_.rows.count * step);
        Values firsts(src_.rows.count);
        for (int64_t row = 0; row < src_.rows.count; ++row) firsts[row] = all[row * step];
        return firsts;
    }

    void store_statistic(const Local* tensor, const Values& values) {
        if (tensor == nullptr) return;
        if (tensor->type != src_.tensor.type && tensor->type != DType::f32) {
            unsupported(text("statistics of %s", name_of(tensor->type)));
        }
        Values all;
        for (const Value value : values) all.insert(all.end(), width_of(*tensor), value);
        store(*tensor, all);
    }

    Value max_of(const Values& row) const {
        return std::accumulate(row.begin(), row.begin() + src_.rows.columns, row[0],
                               [](Value a, Value b) { return larger(a, b); });
    }
    Value total_of(const Values& row) const {
        return std::accumulate(row.begin(), row.begin() + src_.rows.columns, Value{});
    }

private:
    int64_t width_of(const Local& statistic) const { return src_.packs_statistics ? 1 : per_block(statistic.type); }

    template <typename Visit>
    void for_each_element(Visit visit) const {
        const int64_t width = src_.is_fractal ? kFractalWidth : src_.rows.stride;
        for (int64_t row = 0; row < src_.rows.count; ++row) {
            for (int64_t column = 0; column < src_.rows.stride; ++column) {
                visit(row, column, (column / width * src_.rows.count + row) * width + column % width);
            }
        }
    }

    const SoftmaxSource& src_;
};

Rows rows_of(const uint32_t* sizes, int rank, int64_t columns) {
    return {std::accumulate(sizes, sizes + rank - 1, int64_t{1}, std::multiplies<>()), sizes[rank - 1], columns};
}

// Moves each eighth of a row by how far its mean lies from the row's, and gives the row's mean. Past the first 512
// elements, an eighth's sum takes every eighth block of 8 in place of its own elements.
Value shift_parts(Values& row, double weight) {
    constexpr size_t kParts = 8;
    const size_t length = row.size() / kParts;
    Values means(kParts);
    for (size_t i = 0; i < row.size(); ++i) {
        Value& mean = means[i < 512 ? i / 64 : i % 64 / 8];
        mean = mean + row[i] / known(static_cast<double>(length));
    }
    const Value whole = sum_of(means) / known(kParts);
    for (size_t i = 0; i < row.size(); ++i) row[i] = row[i] - (whole - means[i / length]) * known(weight);
    return whole;
}

}  // namespace

SoftmaxSource::SoftmaxSource(const Local& place, const AscendC::ShapeInfo& own, const AscendC::SoftMaxShapeInfo& shape,
                             int64_t tiled_rows, int64_t tiled_stride, bool is_nz, const AscendC::SoftmaxConfig& config)
    : tensor(place),
      rows{tiled_rows, tiled_stride, tiled_stride},
      is_fractal(is_nz),
      packs_statistics(config.mode == AscendC::SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC) {
    if (shape.srcM != 0 && shape.srcK != 0) {
        rows = {shape.srcM, shape.srcK, shape.oriSrcK};
    } else if (own.shapeDim != 0 && own.originalShapeDim != 0) {
        rows = rows_of(own.shape, own.shapeDim, own.originalShape[own.originalShapeDim - 1]);
    }
    if (config.oriSrcM != 0 && config.oriSrcK != 0) rows.columns = config.oriSrcK;
}

void softmax(Softmax form, const Local* scratch, const Local& dst, const SoftmaxSource& src,
             const RowStatistics& results, const RowStatistics& earlier) {
    constexpr const char* kNames[] = {"SoftMax", "SimpleSoftMax", "LogSoftMax", "SoftmaxFlash", "SoftmaxFlashV2"};
    SoftmaxCall api(kNames[static_cast<int>(form)], src);
    if (src.packs_statistics && (form != Softmax::SoftmaxFlashV2 || on_310p()))
        api.unsupported("SOFTMAX_OUTPUT_WITHOUT_BRC");
    if (results.own_max != nullptr && on_310p()) api.unsupported("outReduceMax");
    if (results.own_max != nullptr && !src.packs_statistics) {
        return api.broken_rule("does nothing with outReduceMax unless its mode is SOFTMAX_OUTPUT_WITHOUT_BRC");
    }
    if (!api.has_work()) return;

    const int64_t count = src.rows.count;
    const bool updates = earlier.sum != nullptr && form != Softmax::SimpleSoftMax;
    std::vector<Values> rows = api.load_rows(src.tensor);
    Values sums = earlier.sum != nullptr ? api.load_statistic(*earlier.sum) : Values(count);
    Values maxima = earlier.sum != nullptr ? api.load_statistic(*earlier.max) : Values(count);
    Values own_maxima(count);
    Values decays(count);
    for (int64_t i = 0; i < count; ++i) {
        const Value old_max = maxima[i];
        if (form != Softmax::SimpleSoftMax) {
            own_maxima[i] = api.max_of(rows[i]);
            maxima[i] = updates ? larger(old_max, own_maxima[i]) : own_maxima[i];
        }
        for (Value& x : rows[i]) x = exp(x - maxima[i]);
        if (form != Softmax::SimpleSoftMax) {
            decays[i] = exp(old_max - maxima[i]);
            const Value carried = updates ? decays[i] * sums[i] : Value{};
            sums[i] = carried + api.total_of(rows[i]);
            if (form == Softmax::SoftmaxFlash) decays[i] = carried / sums[i];
        }
        if (form == Softmax::SoftmaxFlashV2) continue;
        for (Value& x : rows[i]) {
            x = x / sums[i];
            if (form == Softmax::LogSoftMax) x.number = std::log10(x.number);  // as documented
        }
    }
    api.store_rows(dst, rows);
    api.store_statistic(results.sum, sums);
    api.store_statistic(results.max, maxima);
    if (updates) {
        api.store_statistic(results.exp_max, decays);
        api.store_statistic(results.own_max, own_maxima);
    }
    if (form != Softmax::SimpleSoftMax) api.uses_scratch(scratch);
}

void shifted_softmax(const Local* scratch, const Local& dst, const Local& src, const AscendC::SoftMaxParams& params,
                     const RowStatistics& results, const RowStatistics& earlier) {
    const SoftmaxSource source(src, {}, {params.srcM, params.srcK, params.srcM, params.srcK}, 0, 0, false, {});
    SoftmaxCall api("SoftmaxFlashV3", source);
    api.takes(src.type, {DType::f16}, kNoTypes);
    api.takes(results.sum->type, {DType::f32}, kNoTypes);
    if (params.srcK < 512 || params.srcK % 64 != 0 || params.srcM % 8 != 0) {
        return api.broken_rule("needs a multiple of 8 rows, whose length is a multiple of 64 from 512 up");
    }
    if (!api.in_range("splitMeanCnt", params.splitMeanCnt, 8, 8) || !api.has_work()) return;

    const bool updates = earlier.sum != nullptr;
    const auto earlier_or_none = [&](const Local* tensor) {
        return updates ? api.load_statistic(*tensor) : Values(params.srcM);
    };
    std::vector<Values> rows = api.load_rows(src);
    Values sums = earlier_or_none(earlier.sum);
    Values maxima = earlier_or_none(earlier.max);
    Values means = earlier_or_none(earlier.mean);
    Values decays(params.srcM);
    const Value weight = known(params.alpha / (1.0 - params.alpha));
    const Value calls = known(updates ? params.loopCnt : 1);
    for (size_t i = 0; i < rows.size(); ++i) {
        const Value own_mean = shift_parts(rows[i], weight.number);
        const Value mean = (own_mean + means[i] * (calls - known(1))) / calls;
        const Value shift = (own_mean - mean) * weight;
        const Value old_max = maxima[i] + (means[i] - mean) * weight;
        const Value own_max = api.max_of(rows[i]) + shift;
        means[i] = mean;
        maxima[i] = updates ? larger(own_max, old_max) : own_max;
        for (Value& x : rows[i]) x = exp(x + shift - maxima[i]);
        decays[i] = updates ? exp(old_max - maxima[i]) : Value{};
        sums[i] = decays[i] * sums[i] + sum_of(rows[i]);
    }
    api.store_rows(dst, rows);
    api.store_statistic(results.sum, sums);
    api.store_statistic(results.max, maxima);
    api.store_statistic(results.mean, means);
    if (updates) api.store_statistic(results.exp_max, decays);
    api.uses_scratch(scratch);
}

void softmax_grad(const char* name, const Local* scratch, const Local& dst, const Local& grad, const SoftmaxSource& src,
                  bool sums_only) {
    SoftmaxCall api(name, src);
    if (!api.has_work()) return;
    const std::vector<Values> y = api.load_rows(src.tensor);
    std::vector<Values> rows = api.load_rows(grad);
    Values sums(rows.size());
    for (size_t i = 0; i < rows.size(); ++i) {
        for (int64_t j = 0; j < src.rows.columns; ++j) sums[i] = sums[i] + rows[i][j] * y[i][j];
        for (int64_t j = 0; j < src.rows.stride; ++j) rows[i][j] = (rows[i][j] - sums[i]) * y[i][j];
    }
    sums_only ? api.store_statistic(&dst, sums) : api.store_rows(dst, rows);
    api.uses_scratch(scratch);
}

bool adjust_softmax(const SoftmaxSource& result, const Local& max, uint32_t from, double to) {
    SoftmaxCall api("AdjustSoftMaxRes", result);
    api.takes(max.type, kHalfAndFloat, kHalfAndFloat);
    if (!api.has_work()) return false;
    const Values maxima = api.load_statistic(as_bits(max));
    std::vector<Values> rows = api.load_rows(result.tensor);
    bool found = false;
    for (size_t i = 0; i < rows.size(); ++i) {
        const bool matches = maxima[i].number == from;
        for (Value& x : rows[i]) x = {matches ? to : x.number, maxima[i].junk || (x.junk && !matches)};
        found = found || matches;
    }
    api.store_rows(result.tensor, rows);
    return found;
}

}  // namespace npu_model

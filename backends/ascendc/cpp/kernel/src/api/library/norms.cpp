// Padding takes no part in the moments, and is then worked on like the rest of its row.
#include "api/library/norms.h"

#include "api/library/call.h"

namespace npu_model {
namespace {

// Which set an element is normalised with, whether it counts towards that set's moments, and which gamma it takes.
struct Membership {
    int64_t set;
    bool counts;
    int64_t weight;
};

struct Layout {
    int64_t sets;
    int64_t set_size;
    int64_t weights;
    std::function<Membership(int64_t index)> of;
};

Layout by_row(const Rows& rows) {
    return {rows.count, rows.columns, rows.columns, [rows](int64_t i) {
                const int64_t column = i % rows.stride;
                return Membership{i / rows.stride, column < rows.columns, std::min(column, rows.columns - 1)};
            }};
}

template <typename Term>
Values means_of(const Values& x, const Layout& layout, Term term) {
    Values means(layout.sets);
    for (int64_t i = 0; i < static_cast<int64_t>(x.size()); ++i) {
        const Membership member = layout.of(i);
        if (member.counts) means[member.set] = means[member.set] + term(x[i], member.set);
    }
    for (Value& mean : means) mean = mean / known(static_cast<double>(layout.set_size));
    return means;
}

Values weights_of(LibraryCall& api, DType source, const Local* tensor, int64_t count, double otherwise) {
    if (tensor == nullptr) return Values(count, known(otherwise));
    if (tensor->type != source && tensor->type != DType::f32) {
        api.unsupported(text("weights of %s for a source of %s", name_of(tensor->type), name_of(source)));
    }
    return api.load(*tensor, count);
}

// RmsNorm is the form that takes every mean as 0.
void normalise(LibraryCall& api, const Norm& norm, Values x, const Layout& layout, bool centres = true,
               const Moments& given = {}) {
    const Values gamma = weights_of(api, norm.src.type, norm.gamma, layout.weights, 1);
    const Values beta = weights_of(api, norm.src.type, norm.beta, layout.weights, 0);
    Values means(layout.sets);
    Values variances;
    if (given.mean != nullptr) {
        means = api.load(*given.mean, layout.sets);
        variances = api.load(*given.variance, layout.sets);
    } else {
        if (centres) means = means_of(x, layout, [](Value one, int64_t) { return one; });
        variances =
            means_of(x, layout, [&](Value one, int64_t set) { return (one - means[set]) * (one - means[set]); });
    }
    Values rstd = variances;
    for (Value& one : rstd) one = rsqrt(one + known(norm.epsilon));
    const auto count = static_cast<int64_t>(x.size());
    for (int64_t i = 0; i < count; ++i) {
        const Membership member = layout.of(i);
        x[i] = (x[i] - means[member.set]) * rstd[member.set] * gamma[member.weight] + beta[member.weight];
    }
    if (norm.reuses_source) api.works_in(norm.src, count);
    api.store(norm.dst, x);
    if (norm.results.mean != nullptr) api.store(*norm.results.mean, means);
    if (norm.results.variance != nullptr) api.store(*norm.results.variance, variances);
    if (norm.results.rstd != nullptr) api.store(*norm.results.rstd, rstd);
    if (given.mean == nullptr) api.uses_scratch(norm.scratch);
}

bool takes_floats(LibraryCall& api, const Local& src, const Rows& rows) {
    api.takes(src.type, kHalfAndFloat, kHalfAndFloat);
    return api.takes_rows(src.type, rows);
}

}  // namespace

void rms_norm(const Norm& norm, const Rows& rows) {
    LibraryCall api(norm.name);
    if (takes_floats(api, norm.src, rows))
        normalise(api, norm, api.load(norm.src, rows.count * rows.stride), by_row(rows), false);
}

void layer_norm(const Norm& norm, const Rows& rows, const Moments& given) {
    LibraryCall api(norm.name);
    if (takes_floats(api, norm.src, rows))
        normalise(api, norm, api.load(norm.src, rows.count * rows.stride), by_row(rows), true, given);
}

void deep_norm(const Norm& norm, const Rows& rows, double alpha, const Local& sublayer) {
    LibraryCall api(norm.name);
    if (!takes_floats(api, norm.src, rows)) return;
    api.in_range("a row's length", rows.stride, 1, 2040);
    Values x = api.load(norm.src, rows.count * rows.stride);
    const Values added = api.load(sublayer, rows.count * rows.stride);
    for (size_t i = 0; i < x.size(); ++i) x[i] = known(alpha) * x[i] + added[i];
    normalise(api, norm, x, by_row(rows));
}

// Each channel's H * W elements are padded to whole blocks.
void group_norm(const Norm& norm, const GroupNormTiling& shape) {
    LibraryCall api(norm.name);
    api.needs_910b();
    const Rows rows{int64_t{shape.n} * shape.c, shape.hwAlignSize, shape.hw};
    if (!takes_floats(api, norm.src, rows)) return;
    if (int64_t{shape.g} * shape.d != shape.c) return api.broken_rule("needs the groups to divide the channels");
    const auto member = [&](int64_t i) {
        return Membership{i / rows.stride / shape.d, i % rows.stride < rows.columns, i / rows.stride % shape.c};
    };
    normalise(api, norm, api.load(norm.src, rows.count * rows.stride),
              {int64_t{shape.n} * shape.g, shape.d * rows.columns, shape.c, member});
}

// Its gamma and beta go by batch.
void batch_norm(const Norm& norm, const BatchNormTiling& shape) {
    LibraryCall api(norm.name);
    const Rows rows{shape.originalBLength, shape.meanVarSize, shape.meanVarSize};
    if (!takes_floats(api, norm.src, rows)) return;
    const auto member = [&](int64_t i) { return Membership{i % rows.stride, true, i / rows.stride}; };
    Norm keeping_source = norm;
    keeping_source.reuses_source = false;
    normalise(api, keeping_source, api.load(norm.src, rows.count * rows.stride),
              {rows.stride, rows.count, rows.count, member});
}

void layer_norm_grad(const Norm& norm, const Rows& rows, const Local& normalised, const Local& dy,
                     const Moments& given) {
    LibraryCall api(norm.name);
    if (!takes_floats(api, norm.src, rows)) return;
    Values x = api.load(norm.src, rows.count * rows.stride);
    Values dx = api.load(dy, rows.count * rows.stride);
    const Values gamma = api.load(*norm.gamma, rows.stride);
    const Values means = api.load(*given.mean, rows.count);
    const Values variances = api.load(*given.variance, rows.count);
    const Value length = known(static_cast<double>(rows.columns));
    for (int64_t row = 0; row < rows.count; ++row) {
        const int64_t first = row * rows.stride;
        const Value rstd = rsqrt(variances[row] + known(norm.epsilon));
        for (int64_t i = first; i < first + rows.stride; ++i) {
            x[i] = (x[i] - means[row]) * rstd;
            dx[i] = dx[i] * gamma[i - first];
        }
        Value mean_x;
        Value mean_dx;
        Value slope;
        for (int64_t i = first; i < first + rows.columns; ++i) {
            mean_x = mean_x + x[i] / length;
            mean_dx = mean_dx + dx[i] / length;
            slope = slope + dx[i] * x[i] / length;
        }
        for (int64_t i = first; i < first + rows.stride; ++i)
            dx[i] = (dx[i] - mean_dx - slope * (x[i] - mean_x)) * rstd;
    }
    if (norm.reuses_source) api.works_in(norm.src, rows.count * rows.stride);
    api.store(norm.dst, dx);
    api.store(normalised, x);
    api.uses_scratch(norm.scratch);
}

void layer_norm_grad_beta(const Local& dgamma, const Local& dbeta, const Local& normalised, const Local& dy,
                          const Rows& rows) {
    LibraryCall api("LayerNormGradBeta");
    if (!takes_floats(api, dy, rows)) return;
    const Values x = api.load(normalised, rows.count * rows.stride);
    const Values gradient = api.load(dy, rows.count * rows.stride);
    Values for_gamma(rows.stride);
    Values for_beta(rows.stride);
    for (int64_t i = 0; i < rows.count * rows.stride; ++i) {
        for_gamma[i % rows.stride] = for_gamma[i % rows.stride] + gradient[i] * x[i];
        for_beta[i % rows.stride] = for_beta[i % rows.stride] + gradient[i];
    }
    api.store(dgamma, for_gamma);
    api.store(dbeta, for_beta);
}

void welford_update(const Moments& results, const Moments& earlier, const Local& x,
                    const AscendC::WelfordUpdateParam& para, bool fills_the_rest) {
    LibraryCall api("WelfordUpdate");
    if (!api.in_range("rnLength", para.rnLength, 1, 1) ||
        !takes_floats(api, x, {1, para.abLength, para.abComputeLength}))
        return;
    const int64_t count = fills_the_rest ? para.abLength : para.abComputeLength;
    const Values samples = api.load(x, para.abComputeLength);
    Values means = api.load(*earlier.mean, count);
    Values squares = api.load(*earlier.variance, count);
    for (size_t i = 0; i < samples.size(); ++i) {
        const Value step = samples[i] - means[i];
        means[i] = means[i] + step * known(para.nRec);
        squares[i] = squares[i] + step * (samples[i] - means[i]);
    }
    api.store(*results.mean, means);
    api.store(*results.variance, squares);
}

void welford_finalize(const Moments& results, const Moments& parts, const Local* counts,
                      const AscendC::WelfordFinalizePara& para, bool is_corrected) {
    LibraryCall api("WelfordFinalize");
    if (!api.takes_rows(DType::f32, {1, para.abLength, para.abLength})) return;
    const Values means = api.load(*parts.mean, para.abLength);
    const Values squares = api.load(*parts.variance, para.abLength);
    const bool is_even = counts == nullptr && para.tailCountLength == 0;
    Values sizes = counts != nullptr ? api.load(*counts, para.abLength) : Values(para.abLength, known(para.rnLength));
    if (counts == nullptr && !is_even) {
        if (int64_t{para.headCountLength} + para.tailCountLength != para.abLength || para.tailCount == 0) {
            return api.broken_rule("needs a head and a tail that fill abLength, and a tailCount above 0");
        }
        sizes.assign(para.headCountLength, known(para.headCount));
        sizes.resize(para.abLength, known(para.tailCount));
    }
    Value mean;
    for (size_t i = 0; i < means.size(); ++i)
        mean = mean + means[i] * (is_even ? known(para.abRec) : sizes[i] * known(para.rRec));
    Value spread = sum_of(squares);
    for (size_t i = 0; i < means.size(); ++i) spread = spread + sizes[i] * (means[i] - mean) * (means[i] - mean);
    api.store(*results.mean, {mean});
    api.store(*results.variance, {spread * known(is_corrected ? para.rRecWithCorrection : para.rRec)});
}

}  // namespace npu_model

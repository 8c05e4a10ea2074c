// The math library and the elementwise activations. Each gives the value of its documented formula, also outside the
// range where the chip's approximation holds.
#include "api/library/math.h"

#include <algorithm>
#include <cmath>

#include "api/library/call.h"

namespace npu_model {
namespace {

double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }

// The tanh form.
double gelu(double x) { return x * sigmoid(std::sqrt(8 / M_PI) * (x + 0.044715 * x * x * x)); }

// A clipped parabola stands in for erf.
double faster_gelu_v2(double x) {
    const double from_top = std::min(std::fabs(0.7071 * x), 1.769) - 1.769;
    return x * (std::copysign(0.5 - 0.1444 * from_top * from_top, x) + 0.5);
}

double digamma(double x) {
    if (x == 0) return -1 / x;
    if (x < 0) return x == std::floor(x) ? NAN : digamma(1 - x) - M_PI / std::tan(M_PI * (x - std::rint(x)));
    double sum = 0;
    while (x < 10) sum -= 1 / x++;
    const double r = 1 / (x * x);
    return sum + std::log(x) - 0.5 / x - r * (1. / 12 - r * (1. / 120 - r * (1. / 252 - r * (1. / 240 - r / 132))));
}

// The series is for the fraction alone.
double taylor_exp(double x, double terms) {
    if (terms == 0 || !std::isfinite(x)) return std::exp(x);
    const double whole = std::floor(x);
    double series = 1;
    for (auto n = static_cast<int>(terms); n > 0; --n) series = 1 + series * (x - whole) / n;
    return std::exp(whole) * series;
}

// It wraps round as Mul does.
double integer_power(double base, double exponent, double /*unused*/) {
    if (exponent < 0) return std::fabs(base) == 1 ? std::pow(base, exponent) : 0;
    uint32_t result = 1;
    auto factor = static_cast<uint32_t>(static_cast<int32_t>(base));
    for (auto rest = static_cast<uint32_t>(exponent); rest != 0; rest /= 2, factor *= factor) {
        if (rest % 2 == 1) result *= factor;
    }
    return static_cast<int32_t>(result);
}

enum Trait : uint8_t {
    kInPlace = 1,  // documented, or relied on by operators that ship in CANN, or a single instruction
    kScratch = 2,  // cannot do without a temporary buffer
    kReuses = 4,   // with isReuseSource, works in a float source
};

struct Description {
    const char* name;
    double (*formula)(double x, double y, double z);
    int traits;
    Types on_910b = kHalfAndFloat;
    Types on_310p = kHalfAndFloat;
};

constexpr Types kPowerTypes = {DType::f16, DType::f32, DType::i32};
constexpr Types kShorts = {DType::i16, DType::u16};

#define FORMULA(value) [](double x, [[maybe_unused]] double y, [[maybe_unused]] double z) -> double { return (value); }

// In the order of Function.
constexpr Description kFunctions[] = {
    {"Log", FORMULA(std::log(x)), kInPlace},
    {"Log2", FORMULA(std::log2(x)), 0},
    {"Log10", FORMULA(std::log10(x)), 0},
    {"Exp", FORMULA(taylor_exp(x, y)), kReuses, kHalfAndFloat, kNoTypes},
    {"Sin", FORMULA(std::sin(x)), kScratch | kReuses},
    {"Cos", FORMULA(std::cos(x)), kScratch | kReuses},
    {"Tan", FORMULA(std::tan(x)), kScratch},
    {"Asin", FORMULA(std::asin(x)), kScratch},
    {"Acos", FORMULA(std::acos(x)), kScratch},
    {"Atan", FORMULA(std::atan(x)), kScratch},
    {"Sinh", FORMULA(std::sinh(x)), kScratch},
    {"Cosh", FORMULA(std::cosh(x)), kScratch},
    {"Tanh", FORMULA(std::tanh(x)), kScratch},
    {"Asinh", FORMULA(std::asinh(x)), kScratch},
    {"Acosh", FORMULA(std::acosh(x)), kScratch},
    {"Atanh", FORMULA(std::atanh(x)), kScratch},
    {"Erf", FORMULA(std::erf(x)), kScratch},
    {"Erfc", FORMULA(std::erfc(x)), kScratch},
    {"Lgamma", FORMULA(std::lgamma(x)), kScratch | kReuses},
    {"Digamma", FORMULA(digamma(x)), kScratch | kReuses},
    {"Floor", FORMULA(std::floor(x)), kInPlace},
    {"Ceil", FORMULA(std::ceil(x)), kInPlace},
    {"Round", FORMULA(std::rint(x)), kInPlace},
    {"Trunc", FORMULA(std::trunc(x)), kInPlace},
    {"Frac", FORMULA(x - std::trunc(x)), 0},
    {"Sign", FORMULA(x > 0 ? 1 : (x < 0 ? -1 : 0)), 0},
    {"Power", FORMULA(std::pow(x, y)), kScratch, kPowerTypes, kPowerTypes},
    {"Fmod", FORMULA(std::fmod(x, y)), 0},
    {"Xor", FORMULA(static_cast<int>(x) ^ static_cast<int>(y)), kScratch, kShorts, kShorts},
    {"Axpy", FORMULA(z + y * x), 0},
    {"ClampMax", FORMULA(x > y ? y : x), 0},
    {"ClampMin", FORMULA(x < y ? y : x), 0},
    {"Sigmoid", FORMULA(sigmoid(x)), 0},
    {"Silu", FORMULA(sigmoid(x) * x), 0},
    {"Swish", FORMULA(sigmoid(y* x) * x), 0},
    {"Gelu", FORMULA(gelu(x)), kInPlace | kScratch},
    {"FasterGelu", FORMULA(sigmoid(1.702 * x) * x), kInPlace | kScratch},
    {"FasterGeluV2", FORMULA(faster_gelu_v2(x)), kInPlace | kScratch},
    {"GeGLU", FORMULA(gelu(y) * x), 0},
    {"SwiGLU", FORMULA(sigmoid(z* y) * y * x), 0},
    {"ReGlu", FORMULA(larger(y, 0.0) * x), 0, {DType::f16, DType::bf16, DType::f32}},
};

#undef FORMULA

}  // namespace

void evaluate(const FunctionCall& call) {
    const Description& description = kFunctions[static_cast<int>(call.function)];
    LibraryCall api(description.name);
    const DType type = call.dst.type;
    api.takes(type, description.on_910b, description.on_310p);
    const Argument& source = call.x.tensor != nullptr ? call.x : call.y;
    if (source.tensor->type != type && source.tensor->type != DType::f16) {
        api.unsupported(text("%s to %s", name_of(source.tensor->type), name_of(type)));
    }
    const int64_t count = call.count == kWholeSource ? source.size : call.count;
    if (!api.in_range("a count", count, 0, INT32_MAX) || count == 0) return;

    const bool is_instruction = call.function == Function::Exp && call.y.number == 0;
    const bool may_overlap =
        ((description.traits & kInPlace) != 0 || is_instruction) && source.tensor->address == call.dst.address;
    const auto values_of = [&](const Argument& argument) {
        if (argument.tensor == nullptr) return Values{};
        if (!may_overlap && &argument != &call.z) api.keeps_apart(call.dst, count, *argument.tensor, count);
        return api.load(*argument.tensor, count);
    };
    const Values x = values_of(call.x);
    const Values y = values_of(call.y);
    const Values z = values_of(call.z);
    const auto formula = type == DType::i32 ? integer_power : description.formula;
    Values result(count);
    for (int64_t i = 0; i < count; ++i) {
        const Value a = x.empty() ? known(call.x.number) : x[i];
        const Value b = y.empty() ? known(call.y.number) : y[i];
        const Value c = z.empty() ? known(call.z.number) : z[i];
        result[i] = {formula(a.number, b.number, c.number), a.junk || b.junk || c.junk};
    }
    if ((description.traits & kReuses) != 0 && call.reuses_source) api.works_in(*source.tensor, count);
    api.store(call.dst, result);
    if ((description.traits & kScratch) != 0) api.uses_scratch(call.scratch);
}

void cumulative_sum(const Local& dst, const Local* last_row, const Local& src, const Local* scratch, int64_t rows,
                    int64_t columns, bool along_rows) {
    LibraryCall api("CumSum");
    api.takes(src.type, kHalfAndFloat, kHalfAndFloat);
    if (!api.in_range("outter", rows, 1, INT32_MAX) || !api.in_range("inner", columns, 1, INT32_MAX)) return;
    api.whole_blocks("inner", src.type, columns);
    Values sums = api.load(src, rows * columns);
    const int64_t step = along_rows ? 1 : columns;
    for (int64_t i = step; i < rows * columns; ++i) {
        if (!along_rows || i % columns != 0) sums[i] = sums[i - step] + sums[i];
    }
    api.store(dst, sums);
    if (last_row != nullptr) api.store(*last_row, Values(sums.end() - columns, sums.end()));
    if (along_rows) api.uses_scratch(scratch);
}

}  // namespace npu_model

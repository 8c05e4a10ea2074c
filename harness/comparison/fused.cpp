// The metrics of one chunk in a single loop. metrics.py states them in NumPy, and fused.py calls this.
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

namespace {

constexpr int kLanes = 16;      // sums and maxima are kept by lane, so that the compiler may use vectors
constexpr int64_t kRun = 2048;  // elements after which the sums move to doubles

struct Figures {
    double max_error, max_relative, max_ulp, max_share, max_cap_share, max_expected;
    double error_sum, error_square, relative_sum, balance_sum, actual_square, expected_square;
};

struct Limits {
    double smallest_normal, atol, rtol, cap, cap_steps;
};

template <typename To, typename From>
To bit_cast(From from) {
    To to;
    std::memcpy(&to, &from, sizeof to);
    return to;
}

// One over the power of two at or below a positive normal number, with no division.
inline float inverse_step(float x) { return bit_cast<float>((254U << 23) - (bit_cast<uint32_t>(x) & 255U << 23)); }
inline double inverse_step(double x) {
    return bit_cast<double>((uint64_t{2046} << 52) - (bit_cast<uint64_t>(x) & uint64_t{2047} << 52));
}

template <typename T>
T larger(T a, T b) {
    return a > b ? a : b;
}

template <typename T>
T smaller(T a, T b) {
    return a < b ? a : b;
}

// `count` is a multiple of kLanes. A NaN or an infinity shows in the squares.
template <typename Actual, typename Expected>
void add_run(const Actual* actual, const Expected* expected, int64_t count, const Limits& limits, Figures& figures) {
    using T = std::conditional_t<std::is_same_v<Actual, double>, double, float>;
    const auto floor = static_cast<T>(limits.smallest_normal);
    const auto atol = larger(static_cast<T>(limits.atol), std::numeric_limits<T>::min());
    const auto rtol = static_cast<T>(limits.rtol);
    // A division costs as much as the rest of a lane's work on one figure, so these are multiplied by.
    const T per_cap = 1 / larger(static_cast<T>(limits.cap), std::numeric_limits<T>::min());
    const T per_cap_steps = 1 / larger(static_cast<T>(limits.cap_steps), std::numeric_limits<T>::min());
    T peaks[6][kLanes] = {};
    T sums[6][kLanes] = {};
    for (int64_t start = 0; start < count; start += kLanes) {
#pragma omp simd
        for (int lane = 0; lane < kLanes; ++lane) {
            const auto given = actual[start + lane];
            const auto golden = expected[start + lane];
            const auto difference = static_cast<T>(given - golden);
            const T error = std::fabs(difference);
            const T magnitude = std::fabs(static_cast<T>(golden));
            const T floored = larger(magnitude, floor);
            const T quotient = difference / floored;
            const T relative = std::fabs(quotient);
            peaks[0][lane] = larger(peaks[0][lane], error);
            peaks[1][lane] = larger(peaks[1][lane], relative);
            const T steps = error * inverse_step(floored);
            peaks[2][lane] = larger(peaks[2][lane], steps);
            peaks[3][lane] = larger(peaks[3][lane], error / (atol + rtol * magnitude));
            peaks[4][lane] = larger(peaks[4][lane], smaller(error * per_cap, steps * per_cap_steps));
            peaks[5][lane] = larger(peaks[5][lane], magnitude);
            sums[0][lane] += error;
            sums[1][lane] += error * error;
            sums[2][lane] += relative;
            sums[3][lane] += quotient * smaller<T>(floored, 1);
            sums[4][lane] += static_cast<T>(given * given);
            sums[5][lane] += magnitude * magnitude;
        }
    }
    double* const maxima[] = {&figures.max_error, &figures.max_relative,  &figures.max_ulp,
                              &figures.max_share, &figures.max_cap_share, &figures.max_expected};
    double* const totals[] = {&figures.error_sum,   &figures.error_square,  &figures.relative_sum,
                              &figures.balance_sum, &figures.actual_square, &figures.expected_square};
    for (int lane = 0; lane < kLanes; ++lane) {
        for (int i = 0; i < 6; ++i) *maxima[i] = larger<double>(*maxima[i], peaks[i][lane]);
        for (int i = 0; i < 6; ++i) *totals[i] += sums[i][lane];
    }
}

template <typename Actual, typename Expected>
void measure(const Actual* actual, const Expected* expected, int64_t count, const Limits& limits, Figures& figures) {
    figures = {};
    const int64_t whole = count - count % kLanes;
    for (int64_t start = 0; start < whole; start += kRun) {
        add_run(actual + start, expected + start, whole - start < kRun ? whole - start : kRun, limits, figures);
    }
    // Zeros on both sides change no figure.
    Actual last_actual[kLanes] = {};
    Expected last_expected[kLanes] = {};
    std::memcpy(last_actual, actual + whole, (count - whole) * sizeof(Actual));
    std::memcpy(last_expected, expected + whole, (count - whole) * sizeof(Expected));
    add_run(last_actual, last_expected, kLanes, limits, figures);
}

template <typename Visit>
void with_type(bool is_double, const void* data, Visit visit) {
    if (is_double) return visit(static_cast<const double*>(data));
    visit(static_cast<const float*>(data));
}

}  // namespace

extern "C" void measure_chunk(const void* actual, bool actual_is_double, const void* expected, bool expected_is_double,
                              int64_t count, const Limits* limits, Figures* figures) {
    with_type(actual_is_double, actual, [&](const auto* ours) {
        with_type(expected_is_double, expected,
                  [&](const auto* theirs) { measure(ours, theirs, count, *limits, *figures); });
    });
}

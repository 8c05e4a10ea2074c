// Uniform fp32 values from NumPy's SFC64 stream, bit for bit as uniform.py draws them.
#include <cstdint>
#include <cstring>

namespace {

constexpr int64_t kBlock = 1024;  // elements; the generator is serial, and the rest of a block may use vectors

struct Sfc64 {
    uint64_t a, b, c, counter;

    uint64_t next() {
        const uint64_t word = a + b + counter++;
        a = b ^ (b >> 11);
        b = c + (c << 3);
        c = ((c << 24) | (c >> 40)) + word;
        return word;
    }
};

}  // namespace

extern "C" void draw_uniform(Sfc64* state, float* values, int64_t count, float factor, float middle, float low,
                             float high) {
    Sfc64 generator = *state;
    int32_t halves[kBlock];
    for (int64_t start = 0; start < count; start += kBlock) {
        const int64_t length = count - start < kBlock ? count - start : kBlock;
        for (int64_t i = 0; i < length; i += 2) {
            const uint64_t word = generator.next();
            std::memcpy(halves + i, &word, sizeof word);
        }
        for (int64_t i = 0; i < length; ++i) {
            const float value = static_cast<float>(halves[i]) * factor + middle;
            const float raised = value < low ? low : value;
            values[start + i] = raised > high ? high : raised;
        }
    }
    *state = generator;
}

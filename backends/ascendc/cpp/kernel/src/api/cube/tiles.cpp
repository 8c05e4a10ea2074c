#include "api/cube/tiles.h"

#include <algorithm>
#include <cmath>

namespace npu_model {
namespace {

// Calls `visit(row, column, count, offset in elements)` for each run that lies together in memory.
template <typename Visit>
void for_each_run(const Storing& storing, const Window& window, Visit visit) {
    const int64_t end = window.column + window.columns;
    for (int64_t row = 0; row < window.rows; ++row) {
        for (int64_t column = window.column, count = 0; column < end; column += count) {
            const int64_t within = column % storing.strip;
            count = storing.is_fractal ? std::min(storing.strip - within, end - column) : end - column;
            const int64_t offset = storing.is_fractal
                                       ? (column - within) * storing.rows + (window.row + row) * storing.strip + within
                                       : (window.row + row) * storing.stride + column;
            visit(row, column - window.column, count, storing.start + offset);
        }
    }
}

double element(DType type, const uint8_t* bytes, int64_t index) {
    if (type != DType::i4) return load_number(type, bytes + bytes_of(type, index));
    return static_cast<int8_t>(bytes[index / 2] << (index % 2 == 0 ? 4 : 0)) >> 4;
}

template <typename T>
void accumulate(Tile& sum, const Tile& a, const Tile& b) {
    const std::vector<T> right(b.values.begin(), b.values.end());
    std::vector<T> line(sum.columns);
    for (int64_t row = 0; row < sum.rows; ++row) {
        double* results = &sum.values[row * sum.columns];
        std::copy_n(results, sum.columns, line.begin());
        for (int64_t k = 0; k < a.columns; ++k) {
            const auto factor = static_cast<T>(a.values[row * a.columns + k]);
            const T* __restrict others = &right[k * b.columns];
            T* __restrict sums = line.data();
            for (int64_t column = 0, end = sum.columns; column < end; ++column) sums[column] += factor * others[column];
        }
        std::copy(line.begin(), line.end(), results);
    }
}

}  // namespace

CubeRegisters& cube_registers() { return core().kept<CubeRegisters>(nullptr); }

bool is_on_cube() {
    if (on_310p()) unmodelled("the cube unit of a 310P");
    return core().is_cube;
}

Tile load_tile(Instruction& instruction, const Matrix& matrix, const Storing& storing, const Window& window) {
    Tile tile(window.rows, window.columns);
    const DType type = storing.type;
    const Copied spare(bytes_of(type, window.columns));
    for_each_run(storing, window, [&](int64_t row, int64_t column, int64_t count, int64_t offset) {
        const int64_t first = offset * bits_of(type) / 8;
        Bytes bytes = matrix.is_local ? instruction.read(matrix.local, first, bytes_of(type, count))
                                      : spare.part(0, bytes_of(type, count));
        if (!matrix.is_local) bytes.has_junk = instruction.read(matrix.global, first, bytes);
        for (int64_t i = 0, at = row * tile.columns + column; i < count; ++i, ++at) {
            tile.values[at] = element(type, bytes.data, i);
            tile.junk[at] = bytes.has_junk && any_set(bytes.junk + i * bits_of(type) / 8, bytes_of(type)) ? 1 : 0;
        }
    });
    tile.junk_origin = instruction.junk_origin();
    return tile;
}

void store_tile(Instruction& instruction, const Matrix& matrix, const Storing& storing, int64_t row, int64_t column,
                const Tile& tile, Atomic atomic) {
    const int64_t size = bytes_of(storing.type);
    const Copied spare(tile.columns * size);
    if (tile.junk_origin != 0) instruction.saw_junk(tile.junk_origin, 0);
    for_each_run(storing, {row, column, tile.rows, tile.columns},
                 [&](int64_t line, int64_t first, int64_t count, int64_t offset) {
                     Bytes bytes = spare.part(0, count * size);
                     for (int64_t i = 0, at = line * tile.columns + first; i < count; ++i, ++at) {
                         store_number(storing.type, tile.values[at], bytes.data + i * size);
                         bytes.part(i * size, size).mark(tile.junk[at] != 0);
                         bytes.has_junk |= tile.junk[at] != 0;
                     }
                     if (core().registers.saturates) saturate(storing.type, bytes.data, count);
                     if (matrix.is_local)
                         return instruction.write(matrix.local, offset * size, bytes.size).copy_from(bytes);
                     instruction.write(matrix.global, offset * size, bytes, merging(atomic, storing.type));
                 });
}

Tile transposed(const Tile& tile) {
    Tile result(tile.columns, tile.rows);
    result.junk_origin = tile.junk_origin;
    for (int64_t row = 0; row < tile.rows; ++row) {
        for (int64_t column = 0; column < tile.columns; ++column) {
            result.values[column * tile.rows + row] = tile.values[row * tile.columns + column];
            result.junk[column * tile.rows + row] = tile.junk[row * tile.columns + column];
        }
    }
    return result;
}

void apply_relu(Tile& tile) {
    for (double& value : tile.values) value = larger(value, 0.0);
}

void apply_scales(Tile& tile, const std::vector<uint64_t>& scales, DType result) {
    for (size_t at = 0; at < tile.values.size(); ++at) {
        const uint64_t word = scales[at % tile.columns];
        const double scaled =
            static_cast<float>(tile.values[at]) * bit_cast<float>(static_cast<uint32_t>(word) & 0xFFFFE000U);
        const int64_t offset = static_cast<int64_t>(word << 18) >> 55;
        tile.values[at] =
            is_float(result) ? scaled : std::clamp(std::rint(scaled), -256.0, 255.0) + static_cast<double>(offset);
    }
}

void multiply_into(Tile& sum, const Tile& a, const Tile& b, bool are_integers) {
    are_integers ? accumulate<int32_t>(sum, a, b) : accumulate<float>(sum, a, b);
    if (a.junk_origin == 0 && b.junk_origin == 0) return;
    sum.junk_origin = b.junk_origin != 0 ? b.junk_origin : a.junk_origin;
    const Tile columns = transposed(b);
    // Among integers, junk times zero is zero, which is how K is padded.
    const auto spoils = [&](int64_t row, int64_t column) {
        for (int64_t i = row * a.columns, j = column * a.columns, end = i + a.columns; i < end; ++i, ++j) {
            const bool is_zero = are_integers && ((a.junk[i] == 0 && a.values[i] == 0) ||
                                                  (columns.junk[j] == 0 && columns.values[j] == 0));
            if ((a.junk[i] | columns.junk[j]) != 0 && !is_zero) return true;
        }
        return false;
    };
    for (int64_t at = 0; at < sum.rows * sum.columns; ++at)
        sum.junk[at] |= spoils(at / sum.columns, at % sum.columns) ? 1 : 0;
}

}  // namespace npu_model

// Matrices as numbers, and their way to and from memory.
#pragma once

#include "api/cube/instructions.h"
#include "core/instruction.h"

namespace npu_model {

constexpr int64_t kSide = 16;      // of a fractal, in rows
constexpr int64_t kFractal = 512;  // bytes

struct CubeRegisters {
    Unfolding map;
    uint32_t padding = 0;
    AscendC::FixpipeParamsV220 unloading;
    Local scales;
};

CubeRegisters& cube_registers();
// A vector core skips the cube core's instructions.
bool is_on_cube();

// A double holds any element and any int32 sum exactly.
struct Tile {
    Tile(int64_t rows, int64_t columns) : rows(rows), columns(columns), values(rows * columns), junk(rows * columns) {}

    int64_t rows;
    int64_t columns;
    std::vector<double> values;
    std::vector<uint8_t> junk;
    uint32_t junk_origin = 0;
    int64_t first_row = 0;  // of a result, within the core's share
    int64_t first_column = 0;
};

// How a matrix lies in memory, before any transposition.
struct Storing {
    DType type;
    bool is_fractal;  // NZ: strips of `strip` columns, each with all of its rows together
    int64_t rows;
    int64_t stride;
    int64_t strip;
    int64_t start = 0;  // in elements
};

struct Window {
    int64_t row, column, rows, columns;
};

Tile load_tile(Instruction& instruction, const Matrix& matrix, const Storing& storing, const Window& window);
// The values must be of the stored type already, or be floats to round.
void store_tile(Instruction& instruction, const Matrix& matrix, const Storing& storing, int64_t row, int64_t column,
                const Tile& tile, Atomic atomic);
Tile transposed(const Tile& tile);
void apply_relu(Tile& tile);
// A scale for each column: a float cut to 19 bits, with a 9-bit offset at bit 37 for a result of 8 bits.
void apply_scales(Tile& tile, const std::vector<uint64_t>& scales, DType result);
// Adds a times b to `sum`: in order of K, in fp32 or, for integers, in 32 bits.
void multiply_into(Tile& sum, const Tile& a, const Tile& b, bool are_integers);

}  // namespace npu_model

// Matmul reads its operands and writes its result as the chip does. Its own buffers, in L1 and L0, are not modelled.
#include "api/cube/matmul.h"

#include <algorithm>
#include <cmath>

#include "api/cube/tiles.h"

namespace npu_model {
namespace {

constexpr int64_t kLongestRow = 65535;

struct Finished {
    std::deque<Tile> tiles;
    int64_t taken = 0;
};

Finished& finished(const Product& product) { return core().kept<Finished>(&product); }

// Both kinds of core run the same code, and each skips the other's part.
bool is_idle(const Product& product) { return !on_310p() && product.is_remote == core().is_cube; }

// An operand that is in L1 already goes on from there.
pipe_t reading_pipe(const Product& product) { return product.a.is_local || product.b.is_local ? PIPE_MTE1 : PIPE_MTE2; }

// A vector core's request goes out behind its earlier stores. To that core, the cube core is one more pipe.
pipe_t start_on(const Product& product, pipe_t on_cube) {
    Order& order = core().order;
    const pipe_t pipe = core().is_cube ? on_cube : PIPE_M;
    if (!core().is_cube) order.acquire(pipe, order.release(PIPE_MTE3));
    if (on_cube == PIPE_FIX) {
        order.acquire(pipe, order.release(core().is_cube ? reading_pipe(product) : PIPE_M));
        order.barrier(pipe);
    }
    return pipe;
}

bool is_integer(const Product& product) { return !is_float(product.a_kind.type); }

bool check(Instruction& instruction, const Product& product) {
    const DType type = product.a_kind.type;
    const MatmulConfig& config = product.config;
    instruction.takes(type, {DType::f16, DType::bf16, DType::f32, DType::i8, DType::i4}, {DType::f16, DType::i8});
    if (product.b_kind.type != type) unmodelled("Matmul with two types of operand");
    if (config.isPartialOutput || config.enableMixDualMaster || config.intraBlockPartSum ||
        config.scheduleType != ScheduleType::INNER_PRODUCT) {
        unmodelled("Matmul with partial outputs, two masters or an outer product");
    }
    const char* lack = !product.has_tiling   ? "tiling"
                       : !product.a.is_given ? "SetTensorA"
                       : !product.b.is_given ? "SetTensorB"
                                             : nullptr;
    if (lack != nullptr)
        stop({"uninitialised_read", text("%s is called on a Matmul that has had no %s", instruction.name(), lack),
              instruction.site()});
    if ((product.a.transposed && !product.a_kind.may_transpose) ||
        (product.b.transposed && !product.b_kind.may_transpose)) {
        instruction.broken_rule("is given a transposed matrix whose MatmulType does not allow that");
    }
    if (product.bias.is_given && product.tiling.isBias == 0)
        instruction.broken_rule("is given a bias, and its tiling has no isBias");
    const auto& tiling = product.tiling;
    return instruction.in_range("singleCoreM", tiling.singleCoreM, 0, INT32_MAX) &&
           instruction.in_range("singleCoreN", tiling.singleCoreN, 0, INT32_MAX) &&
           instruction.in_range("singleCoreK", tiling.singleCoreK, 0, INT32_MAX);
}

// A matrix in UB is only this core's share, and one in global memory lies within the whole.
Storing storing_of(const Matrix& matrix, const MatrixKind& kind, std::pair<int64_t, int64_t> whole,
                   std::pair<int64_t, int64_t> share) {
    auto [rows, columns] = matrix.is_local ? share : whole;
    if (matrix.transposed) std::swap(rows, columns);
    const int64_t strip = kBlock * 8 / bits_of(kind.type);
    return {kind.type, kind.format == CubeFormat::NZ, round_up(rows, kSide),
            kind.format == CubeFormat::ND_ALIGN ? round_up(columns, strip) : columns, strip};
}

struct Storings {
    Storing a, b;
    int64_t bias_start = 0;
};

Storings operands_of(const Product& product) {
    const auto& t = product.tiling;
    return {storing_of(product.a, product.a_kind, {t.M, t.Ka}, {t.singleCoreM, t.singleCoreK}),
            storing_of(product.b, product.b_kind, {t.Kb, t.N}, {t.singleCoreK, t.singleCoreN})};
}

Storing result_of(const Product& product, const Matrix& c, const Tile* alone = nullptr) {
    const auto& t = product.tiling;
    const std::pair<int64_t, int64_t> whole{t.M, product.c_stride != 0 ? product.c_stride : t.N};
    const std::pair<int64_t, int64_t> share{t.singleCoreM, product.c_stride != 0 ? product.c_stride : t.singleCoreN};
    Storing storing = alone != nullptr
                          ? storing_of(c, product.c_kind, {alone->rows, alone->columns}, {alone->rows, alone->columns})
                          : storing_of(c, product.c_kind, whole, share);
    if (!product.config.isEnableChannelSplit) storing.strip = std::max(storing.strip, kSide);
    return storing;
}

Tile operand(Instruction& instruction, const Product& product, const Matrix& matrix, const Storing& storing,
             const Window& part) {
    if (!storing.is_fractal && !product.config.intrinsicsCheck &&
        (matrix.transposed ? part.rows : part.columns) > kLongestRow) {
        instruction.broken_rule("has rows of over 65535 elements, which need intrinsicsCheck in its MatmulConfig",
                                true);
    }
    if (!matrix.transposed) return load_tile(instruction, matrix, storing, part);
    return transposed(load_tile(instruction, matrix, storing, {part.column, part.row, part.columns, part.rows}));
}

void add_product(Instruction& instruction, const Product& product, const Storings& storings, Tile& sum,
                 bool with_bias) {
    const int64_t depth = product.tiling.singleCoreK;
    if (with_bias && product.bias.is_given) {
        const Tile bias =
            load_tile(instruction, product.bias, {product.bias_kind.type, false, 1, 0, 1, storings.bias_start},
                      {0, sum.first_column, 1, sum.columns});
        for (int64_t at = 0; at < sum.rows * sum.columns; ++at) {
            sum.values[at] = bias.values[at % sum.columns];
            sum.junk[at] = bias.junk[at % sum.columns];
        }
        sum.junk_origin = bias.junk_origin;
    }
    const Tile a = operand(instruction, product, product.a, storings.a, {sum.first_row, 0, sum.rows, depth});
    const Tile b = operand(instruction, product, product.b, storings.b, {0, sum.first_column, depth, sum.columns});
    multiply_into(sum, a, b, is_integer(product));
}

void quantise(Instruction& instruction, const Product& product, Tile& tile) {
    const DType type = product.c_kind.type;
    if (product.config.enableRelu) apply_relu(tile);
    if (type == DType::i32 || (!is_integer(product) && is_float(type))) return;
    if (!product.has_scale && !product.scales.is_given) {
        stop({"uninitialised_read",
              text("%s converts to %s by a scale that nothing has set", instruction.name(), name_of(type)),
              instruction.site()});
    }
    std::vector<uint64_t> scales(tile.columns, product.scale);
    if (product.scales.is_given) {
        const Copied given(tile.columns * static_cast<int64_t>(sizeof(uint64_t)));
        if (instruction.read(product.scales.global, bytes_of(DType::u64, tile.first_column), given))
            std::fill(tile.junk.begin(), tile.junk.end(), 1);
        std::memcpy(scales.data(), given.data, given.size);
    }
    apply_scales(tile, scales, type);
}

void deliver(const char* name, const Product& product, const Matrix& c, const Storing& storing, Tile tile, int atomic,
             bool alone) {
    Order& order = core().order;
    const pipe_t pipe = start_on(product, PIPE_FIX);
    // A result for UB comes by way of the workspace, and the vector core loads it.
    if (c.is_local && core().is_cube) unmodelled("MatmulImpl with its result in L1 or L0C");
    if (c.is_local) order.acquire(PIPE_MTE2, order.release(pipe));
    Instruction instruction(name, c.is_local ? PIPE_MTE2 : pipe);
    if (c.is_local) instruction.aligned(c.local, "its destination");
    if (!instruction.in_range("enAtomic", atomic, 0, static_cast<int>(Atomic::min))) return;
    quantise(instruction, product, tile);
    store_tile(instruction, c, storing, alone ? 0 : tile.first_row, alone ? 0 : tile.first_column, tile,
               static_cast<Atomic>(atomic));
    if (c.is_local) order.acquire(PIPE_S, order.release(PIPE_MTE2));
}

// The tile of an iteration, still empty. `iterateOrder` 0 goes down the rows first.
Tile tile_at(const Product& product, int64_t position, int64_t down, int64_t across) {
    const auto& t = product.tiling;
    const IterateOrder fixed = product.config.iterateOrder;
    const bool goes_down = fixed == IterateOrder::UNDEF ? t.iterateOrder == 0 : fixed == IterateOrder::ORDER_M;
    const int64_t row = (goes_down ? position % down : position / across) * t.baseM;
    const int64_t column = (goes_down ? position / down : position % across) * t.baseN;
    Tile tile(std::min<int64_t>(t.baseM, t.singleCoreM - row), std::min<int64_t>(t.baseN, t.singleCoreN - column));
    tile.first_row = row;
    tile.first_column = column;
    return tile;
}

void multiply_share(const char* name, const Product& product, const Storings& operands, const Matrix& c,
                    const Storing& result, int atomic) {
    Instruction instruction(name, start_on(product, reading_pipe(product)));
    if (!check(instruction, product)) return;
    Tile sum(product.tiling.singleCoreM, product.tiling.singleCoreN);
    add_product(instruction, product, operands, sum, true);
    deliver(name, product, c, result, std::move(sum), atomic, false);
}

struct Axes {
    int64_t b, n, g, d;
};

// In BSNGD and SBNGD the matrices of a batch lie side by side; otherwise one after another.
Storing in_batch(Storing storing, LayoutMode layout, const Axes& axes, int64_t index, int64_t step, int64_t rows) {
    if (layout == LayoutMode::BSNGD || layout == LayoutMode::SBNGD) {
        storing.stride = (layout == LayoutMode::SBNGD ? axes.b : 1) * axes.n * axes.g * axes.d;
        storing.start = index * axes.d;
    } else {
        storing.start = index * (step != 0            ? step
                                 : storing.is_fractal ? storing.rows * round_up(storing.stride, storing.strip)
                                                      : rows * storing.stride);
    }
    return storing;
}

}  // namespace

void set_tiling(Product& product, const AscendC::tiling::TCubeTiling* tiling) {
    auto& t = product.tiling;
    const MatmulConfig& config = product.config;
    if (tiling != nullptr) t = *tiling;
    if (tiling == nullptr && config.singleCoreM != 0) {
        t.M = t.singleCoreM = static_cast<int32_t>(config.singleCoreM);
        t.N = t.singleCoreN = static_cast<int32_t>(config.singleCoreN);
        t.Ka = t.Kb = t.singleCoreK = static_cast<int32_t>(config.singleCoreK);
    }
    if (config.basicM != 0) {
        t.baseM = static_cast<int32_t>(config.basicM);
        t.baseN = static_cast<int32_t>(config.basicN);
        t.isBias |= tiling == nullptr && config.enableSetBias ? 1 : 0;
    }
    product.has_tiling = tiling != nullptr || config.basicM != 0;
    product.batch_a = t.ALayoutInfoB;
    product.batch_b = t.BLayoutInfoB;
    product.iterations = 0;
}

bool iterate(Product& product, bool waits, bool accumulates) {
    if (is_idle(product)) return false;
    Instruction instruction("Iterate", start_on(product, reading_pipe(product)));
    const auto& t = product.tiling;
    if (!check(instruction, product) || !instruction.in_range("baseM", t.baseM, 1, INT32_MAX) ||
        !instruction.in_range("baseN", t.baseN, 1, INT32_MAX))
        return false;
    const int64_t down = (t.singleCoreM + t.baseM - 1) / t.baseM;
    const int64_t across = (t.singleCoreN + t.baseN - 1) / t.baseN;
    const int64_t position = product.iterations++;
    if (position >= down * across) return false;
    // A call that does not wait sets the cube core going on every tile.
    const bool runs_ahead = product.is_remote && !waits;
    if (runs_ahead && position > 0) return true;
    Finished& done = finished(product);
    if (accumulates && (down * across != 1 || done.tiles.empty())) {
        instruction.broken_rule("with enPartialSum needs a single tile, and an earlier one to add to");
        accumulates = false;
    }
    if (!accumulates) done = {};
    for (int64_t next = position; next < (runs_ahead ? down * across : position + 1); ++next) {
        if (!accumulates) done.tiles.push_back(tile_at(product, next, down, across));
        add_product(instruction, product, operands_of(product), done.tiles.back(), !accumulates);
    }
    if (product.is_remote && waits) wait_for_product();
    return true;
}

void take_tile(Product& product, const Matrix& c, const Local* copy, int atomic, bool alone) {
    if (is_idle(product)) return;
    Finished& done = finished(product);
    if (done.tiles.empty())
        stop({"deadlock", "GetTensorC waits for a tile, and no Iterate has started one", here("GetTensorC")});
    const Tile& tile = done.tiles[std::min<size_t>(done.taken++, done.tiles.size() - 1)];
    deliver("GetTensorC", product, c, result_of(product, c, alone ? &tile : nullptr), tile, atomic, alone);
    if (copy != nullptr) deliver("GetTensorC", product, *copy, result_of(product, *copy, &tile), tile, 0, true);
    if (product.is_remote) wait_for_product();
}

Global tile_in_workspace(Product& product) {
    Global place = product.workspace;
    if (is_idle(product)) return place;
    place.address += bytes_of(place.type, finished(product).taken * product.tiling.baseM * product.tiling.baseN);
    take_tile(product, place, nullptr, 0, true);
    return place;
}

void iterate_all(Product& product, const Matrix& c, int atomic, bool waits) {
    if (is_idle(product)) return;
    multiply_share("IterateAll", product, operands_of(product), c, result_of(product, c), atomic);
    if (product.is_remote && waits) wait_for_product();
}

void iterate_batches(Product& product, const Matrix& c, const Batches& batches, int atomic, bool waits) {
    if (is_idle(product)) return;
    const auto& t = product.tiling;
    const int64_t count = std::max(batches.a, batches.b);
    if (std::min(batches.a, batches.b) < 1 || count % batches.a != 0 || count % batches.b != 0) {
        return Instruction("IterateBatch", PIPE_S).broken_rule("needs one batch count to be a multiple of the other");
    }
    const LayoutMode layout = product.a_kind.layout;
    if (layout != LayoutMode::NORMAL && t.CLayoutInfoG < std::max(t.ALayoutInfoG, t.BLayoutInfoG))
        unmodelled("IterateBatch with a sum over G");
    // Each matrix of a batch is one core's share.
    const auto share = [](const Matrix& matrix, const MatrixKind& kind, int64_t rows, int64_t columns) {
        return storing_of(matrix, kind, {rows, columns}, {rows, columns});
    };
    for (int64_t i = 0; i < count; ++i) {
        const Storings operands{
            in_batch(share(product.a, product.a_kind, t.singleCoreM, t.singleCoreK), layout,
                     {t.ALayoutInfoB, t.ALayoutInfoN, t.ALayoutInfoG, t.ALayoutInfoD}, i / (count / batches.a),
                     batches.a_stride, product.a.transposed ? t.singleCoreK : t.singleCoreM),
            in_batch(share(product.b, product.b_kind, t.singleCoreK, t.singleCoreN), layout,
                     {t.BLayoutInfoB, t.BLayoutInfoN, t.BLayoutInfoG, t.BLayoutInfoD}, i / (count / batches.b),
                     batches.b_stride, product.b.transposed ? t.singleCoreN : t.singleCoreK),
            product.config.isBiasBatch ? i * t.singleCoreN : 0};
        Storing result = share(c, product.c_kind, t.singleCoreM, t.singleCoreN);
        result.strip = std::max(result.strip, kSide);
        result = in_batch(result, product.c_kind.layout,
                          {t.CLayoutInfoB, t.CLayoutInfoN, t.CLayoutInfoG, t.CLayoutInfoS2}, i, 0, t.singleCoreM);
        multiply_share("IterateBatch", product, operands, c, result, atomic);
    }
    if (product.is_remote && waits) wait_for_product();
}

void wait_for_product() { core().order.acquire(PIPE_S, core().order.release(PIPE_M)); }

}  // namespace npu_model

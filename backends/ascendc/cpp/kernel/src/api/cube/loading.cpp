// From global memory and L1 into L0A and L0B, in fractals of 512 bytes.
#include <algorithm>

#include "api/cube/tiles.h"

namespace npu_model {
namespace {

Bytes fractal_from(Instruction& instruction, const Matrix& src, int64_t offset, const Copied& spare) {
    if (src.is_local) return instruction.read(src.local, offset, spare.size);
    instruction.read(src.global, offset, spare);
    return spare;
}

void check_load(Instruction& instruction, const Local& dst, const Matrix& src) {
    const Memory target = memory_at(dst.address);
    const bool is_legal = target == Memory::l0a || target == Memory::l0b || (target == Memory::l1 && !src.is_local);
    if (!is_legal || (src.is_local && memory_at(src.local.address) != Memory::l1))
        instruction.unsupported("those two memories");
    instruction.aligned(dst, "its destination", target == Memory::l1 ? kBlock : kFractal);
    if (src.is_local) instruction.aligned(src.local, "its source");
}

// The fractals of a square lie side by side where an element is wide, and one above another where it is narrow.
void transpose_square(const Bytes& to, const Bytes& from, int64_t size) {
    const int64_t width = kBlock / size;
    const int64_t side = std::max(kSide, width);
    const auto offset = [&](int64_t row, int64_t column) {
        return ((column / width * side + row) * width + column % width) * size;
    };
    for (int64_t row = 0; row < side; ++row) {
        for (int64_t column = 0; column < side; ++column)
            to.part(offset(column, row), size).copy_from(from.part(offset(row, column), size));
    }
}

}  // namespace

void load_fractals(const Local& dst, const Matrix& src, const AscendC::LoadData2DParams& params) {
    if (!is_on_cube()) return;
    Instruction instruction("LoadData", src.is_local ? PIPE_MTE1 : PIPE_MTE2);
    const int64_t repeats = fitted("repeatTimes", params.repeatTimes);
    if (repeats == 0) return;
    check_load(instruction, dst, src);
    if (params.ifTranspose && (!src.is_local || bits_of(dst.type) != 16))
        instruction.unsupported(text("ifTranspose for %s from there", name_of(dst.type)));
    const int64_t step = fitted("srcStride", params.srcStride) * (params.addrMode != 0 ? -1 : 1);
    const Copied spare(kFractal);
    for (int64_t i = 0; i < repeats; ++i) {
        const Bytes from =
            fractal_from(instruction, src, (fitted("startIndex", params.startIndex) + i * step) * kFractal, spare);
        const Bytes to = instruction.write(dst, i * (1 + fitted("dstGap", params.dstGap)) * kFractal, kFractal);
        params.ifTranspose ? transpose_square(to, from, 2) : to.copy_from(from);
    }
}

void load_squares(const Local& dst, const Local& src, const AscendC::LoadData2dTransposeParams& params) {
    if (!is_on_cube()) return;
    Instruction instruction("LoadDataWithTranspose", PIPE_MTE1);
    if (dst.type == DType::i4) unmodelled("LoadDataWithTranspose of int4b_t");
    const int64_t repeats = fitted("repeatTimes", params.repeatTimes);
    if (repeats == 0) return;
    check_load(instruction, dst, src);
    const int64_t fractals = bits_of(dst.type) == 16 ? 1 : 2;
    const int64_t step = fitted("srcStride", params.srcStride) * (params.addrMode != 0 ? -1 : 1);
    const Copied square(fractals * kFractal);
    for (int64_t i = 0; i < repeats; ++i) {
        transpose_square(
            square,
            instruction.read(src, (fitted("startIndex", params.startIndex) + i * step) * square.size, square.size),
            bytes_of(dst.type));
        for (int64_t part = 0; part < fractals; ++part) {
            const int64_t position =
                i * (1 + fitted("dstGap", params.dstGap)) + part * (1 + fitted("dstFracGap", params.dstFracGap));
            instruction.write(dst, position * kFractal, kFractal).copy_from(square.part(part * kFractal, kFractal));
        }
    }
}

void set_feature_map(uint16_t height, uint16_t width, const uint8_t* padding) {
    Unfolding& map = cube_registers().map;
    map.l1H = height;
    map.l1W = width;
    std::copy_n(padding, std::size(map.padList), map.padList);
}

void set_feature_padding(const void* value, size_t size) {
    std::memcpy(&cube_registers().padding, value, std::min(size, sizeof(uint32_t)));
}

// A row for each place of the filter, and in it the channels of each of the filter's points. L0B gets the transpose.
void load_unfolded(const Local& dst, const Local& src, const Unfolding& p) {
    if (!is_on_cube()) return;
    Instruction instruction("LoadData", PIPE_MTE1);
    const Unfolding& map = cube_registers().map;
    const int64_t size = bytes_of(dst.type);
    const int64_t width = kBlock / size;
    const int64_t filter_w = p.filterW + (p.filterSizeW ? 256 : 0);
    const int64_t filter_h = p.filterH + (p.filterSizeH ? 256 : 0);
    if (std::min<int64_t>({map.l1H, map.l1W, p.channelSize, p.kExtension, p.mExtension, filter_w, filter_h}) == 0)
        return;
    if (dst.type == DType::i4 || (p.channelSize % width != 0 && filter_w * filter_h > 1))
        unmodelled("LoadData of a map with a part of a block of channels");
    check_load(instruction, dst, src);
    if (p.kStartPt % width != 0)
        instruction.broken_rule(text("needs kStartPt to be a multiple of %d", static_cast<int>(width)));
    const int64_t places = (map.l1W + map.padList[0] + map.padList[1] - p.dilationFilterW * (filter_w - 1) - 1) /
                               std::max<int64_t>(p.strideW, 1) +
                           1;
    if (!instruction.in_range("a padded width that leaves places for the filter", places, 1, INT32_MAX)) return;

    const bool is_right = memory_at(dst.address) == Memory::l0b;
    const bool flips = is_right || p.enTranspose;
    const int64_t rows = round_up(flips ? p.kExtension : p.mExtension, kSide);
    const int64_t columns =
        round_up(flips ? p.mExtension : p.kExtension, flips && !is_right ? std::max(kSide, width) : width);
    const Copied result(rows * columns * size);
    result.spoil();
    const Copied padding(size);
    std::memcpy(padding.data, &cube_registers().padding, size);
    for (int64_t m = 0; m < p.mExtension; ++m) {
        for (int64_t k = 0; k < p.kExtension; k += width) {
            const int64_t point = (p.kStartPt + k) / width;
            const int64_t h = (p.mStartPt + m) / places * p.strideH + point / filter_w % filter_h * p.dilationFilterH -
                              map.padList[2];
            const int64_t w =
                (p.mStartPt + m) % places * p.strideW + point % filter_w * p.dilationFilterW - map.padList[0];
            const bool is_inside = h >= 0 && h < map.l1H && w >= 0 && w < map.l1W;
            const Bytes block =
                is_inside ? instruction.read(
                                src, ((point / (filter_w * filter_h) * map.l1H + h) * map.l1W + w) * kBlock, kBlock)
                          : Bytes{};
            for (int64_t c = 0; c < std::min(width, p.kExtension - k); ++c) {
                const int64_t row = flips ? k + c : m;
                const int64_t column = flips ? m : k + c;
                const int64_t fractal = is_right ? column / width * (rows / kSide) + row / kSide
                                                 : row / kSide * (columns / width) + column / width;
                result.part(fractal * kFractal + (row % kSide * width + column % width) * size, size)
                    .copy_from(is_inside ? block.part(c * size, size) : padding.part(0, size));
            }
        }
    }
    instruction.makes_junk("leaves the rest of a fractal undefined");
    instruction.write(dst, 0, result.size).copy_from(result);
}

void load_unfolded(const Local& dst, const Local& src, const AscendC::LoadData3DParamsV2Pro& params) {
    const auto part = [&](int index) { return static_cast<uint16_t>(params.extConfig >> 16 * index); };
    const auto byte = [&](int index) { return static_cast<uint8_t>(params.filterConfig >> 8 * index); };
    load_unfolded(dst, src,
                  Unfolding{{},
                            0,
                            0,
                            params.channelSize,
                            part(0),
                            part(1),
                            part(2),
                            part(3),
                            byte(0),
                            byte(1),
                            byte(2),
                            byte(3),
                            byte(4),
                            byte(5),
                            params.enTranspose,
                            false,
                            params.filterSizeW,
                            params.filterSizeH});
}

void fill_blocks(const Local& dst, const Bursts& blocks, const void* value) {
    if (!is_on_cube()) return;
    const bool is_l1 = memory_at(dst.address) == Memory::l1;
    Instruction instruction("Fill", is_l1 ? PIPE_MTE2 : PIPE_MTE1);
    const int64_t unit = is_l1 ? kBlock : kFractal;
    instruction.aligned(dst, "its destination", unit);
    const Copied burst(blocks.length * unit);
    for (int64_t at = 0; at < burst.size; at += bytes_of(dst.type))
        std::memcpy(burst.data + at, value, bytes_of(dst.type));
    for (int64_t i = 0; i < blocks.count; ++i)
        instruction.overwrite(dst, i * (blocks.length + blocks.dst_gap) * unit, burst);
}

}  // namespace npu_model

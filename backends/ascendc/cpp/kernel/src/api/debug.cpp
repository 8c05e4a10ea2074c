// The model's own headers come first, since the API's header renames printf.
#include "core/instruction.h"
// clang-format off
#include "api/debug.h"
// clang-format on

namespace npu_model {
namespace {

constexpr size_t kMostPrinted = 1 << 20;

void append(const std::string& more) {
    if (run().printed.size() < kMostPrinted) run().printed += more;
}

std::string formatted(const char* format, std::initializer_list<Printed> arguments) {
    std::string result;
    const Printed* next = arguments.begin();
    for (const char* at = format; *at != 0; ++at) {
        if (*at != '%' || at[1] == '%' || next == arguments.end()) {
            result += *at;
            at += *at == '%' && at[1] == '%' ? 1 : 0;
            continue;
        }
        const size_t options = std::strspn(at + 1, "-+ #0123456789.");
        const std::string start(at, options + 1);
        at += options + 1;
        at += std::strspn(at, "hlzjt");
        if (*at == 0) break;
        const Printed& value = *next++;
        if (std::strchr("fFeEgG", *at) != nullptr) {
            result += text((start + *at).c_str(), value.real);
        } else if (*at == 's' || *at == 'c') {
            result += *at == 'c'                ? std::string(1, static_cast<char>(value.whole))
                      : value.string != nullptr ? value.string
                                                : "?";
        } else {
            const char kind = std::strchr("uxXo", *at) != nullptr ? *at : *at == 'p' ? 'x' : 'd';
            result += text((start + "ll" + kind).c_str(), static_cast<long long>(value.whole));
        }
    }
    return result;
}

std::string element(DType type, const uint8_t* data) {
    if (type != DType::i64 && type != DType::u64) return text(is_float(type) ? "%f" : "%.0f", load_number(type, data));
    uint64_t bits = 0;
    std::memcpy(&bits, data, sizeof bits);
    return type == DType::u64 ? std::to_string(bits) : std::to_string(static_cast<int64_t>(bits));
}

// Looking takes no part in the checks. What was never written shows as `?`, and what the shape has past the count as
// `-`.
void dump(DType type, const char* position, const uint8_t* data, const uint8_t* junk, int64_t available, uint32_t label,
          uint32_t count, const AscendC::ShapeInfo& shape) {
    std::string line = text("DumpTensor: desc=%u, core=%u, data_type=%s, position=%s, dump_size=%u\n[", label,
                            core().index, name_of(type), position, count);
    const int64_t size = bytes_of(type);
    const int64_t row = shape.shapeDim == 0 ? 0 : shape.shape[shape.shapeDim - 1];
    const int64_t shown = row == 0 ? count : AscendC::GetShapeSize(shape);
    for (int64_t i = 0; i < shown && (i >= count || (i + 1) * size <= available) && line.size() < kMostPrinted; ++i) {
        line += i == 0 ? "" : row != 0 && i % row == 0 ? "],\n[" : ", ";
        line += i >= count                                          ? "-"
                : junk != nullptr && any_set(junk + i * size, size) ? "?"
                                                                    : element(type, data + i * size);
    }
    append(line + "]\n");
}

}  // namespace

void print(const char* format, std::initializer_list<Printed> arguments) { append(formatted(format, arguments)); }

void dump(const Local& tensor, uint32_t label, uint32_t count, const AscendC::ShapeInfo& shape) {
    const Storage& storage = core().storage;
    const int64_t available = tensor.address < 0 ? 0 : run().launch.chip.ub_bytes - tensor.address;
    dump(tensor.type, "UB", storage.ub + tensor.address, storage.junk + tensor.address, available, label, count, shape);
}

void dump(const Global& tensor, uint32_t label, uint32_t count, const AscendC::ShapeInfo& shape) {
    const Region* region = tensor.region < 0 ? nullptr : &run().regions[tensor.region];
    const int64_t available =
        region == nullptr || tensor.address < region->address ? 0 : region->address + region->size - tensor.address;
    dump(tensor.type, "GM", tensor.address, nullptr, available, label, count, shape);
}

void fail_assertion(const char* condition, const char* format, std::initializer_list<Printed> arguments) {
    std::string message = formatted(format, arguments);
    message.erase(message.find_last_not_of(" \n") + 1);
    const std::string subject =
        condition == nullptr ? "the kernel called Trap" : text("the kernel's assertion failed: %s", condition);
    stop({"assertion", subject + (message.empty() ? "" : ": ") + message, here("")});
}

}  // namespace npu_model

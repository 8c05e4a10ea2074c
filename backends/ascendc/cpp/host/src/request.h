// Reading a request: words, with bytes in hex after an `x`.
#pragma once

#include <deque>
#include <istream>

#include "npu_host/tensors.h"

namespace npu_host {

template <typename T>
T read(std::istream& request) {
    T value{};
    request >> value;
    return value;
}

// Bytes with zeros after them, which last as long as the process; null for `-`.
inline void* read_bytes(std::istream& request) {
    static std::deque<std::vector<uint8_t>> kept;
    const auto word = read<std::string>(request);
    if (word == "-") {
        return nullptr;
    }
    std::vector<uint8_t>& bytes = kept.emplace_back(word.size() / 2 + sizeof(int64_t));
    const auto digit = [](char hex) { return hex <= '9' ? hex - '0' : hex - 'a' + 10; };
    for (size_t index = 0; index < word.size() / 2; ++index) {
        bytes[index] = static_cast<uint8_t>(digit(word[2 * index + 1]) * 16 + digit(word[2 * index + 2]));
    }
    return bytes.data();
}

inline void read_shape(std::istream& request, gert::Shape& shape) {
    for (auto rank = read<size_t>(request); rank > 0; --rank) {
        shape.AppendDim(read<int64_t>(request));
    }
}

}  // namespace npu_host

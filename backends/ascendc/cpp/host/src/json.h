// Just enough JSON to write a reply.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <type_traits>
#include <vector>

namespace npu_host::json {

using Members = std::map<std::string, std::string>;

std::string text(const std::string& value);
std::string hex(const uint8_t* bytes, size_t count);
std::string real(double value);
std::string list(const std::vector<std::string>& items);
std::string object(const Members& members);

template <typename T>
std::string of(T value) {
    if constexpr (std::is_same_v<T, bool>) {
        return value ? "true" : "false";
    } else if constexpr (std::is_floating_point_v<T>) {
        return real(value);
    } else {
        return std::to_string(value);
    }
}

template <typename T>
std::string list_of(const std::vector<T>& values) {
    std::vector<std::string> items;
    items.reserve(values.size());
    for (const T value : values) {
        items.push_back(of(value));
    }
    return list(items);
}

}  // namespace npu_host::json

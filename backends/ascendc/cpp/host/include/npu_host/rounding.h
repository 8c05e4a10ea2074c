// The helpers of namespace Ops::Base that kernels share with the host.
#pragma once

#include <cstdint>
#include <type_traits>

namespace Ops::Base {

template <typename T>
constexpr std::enable_if_t<std::is_integral_v<T>, T> FloorDiv(T value, T divisor) {
    return divisor == 0 ? value : value / divisor;
}

template <typename T>
constexpr std::enable_if_t<std::is_integral_v<T>, T> CeilDiv(T value, T divisor) {
    if (divisor == 0) {
        return value;
    }
    return value / divisor + (value % divisor != 0 && (value > 0) == (divisor > 0) ? 1 : 0);
}

template <typename T>
constexpr std::enable_if_t<std::is_integral_v<T>, T> FloorAlign(T value, T unit) {
    return FloorDiv(value, unit) * unit;
}

template <typename T>
constexpr std::enable_if_t<std::is_integral_v<T>, T> CeilAlign(T value, T unit) {
    return CeilDiv(value, unit) * unit;
}

constexpr uint32_t GetUbBlockSize(const void* /*context*/ = nullptr) { return 32; }
constexpr uint32_t GetVRegSize(const void* /*context*/ = nullptr) { return 256; }

}  // namespace Ops::Base

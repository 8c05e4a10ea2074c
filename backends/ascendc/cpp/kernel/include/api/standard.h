// Type traits and small functions, in `AscendC::Std`
#pragma once

#include <math.h>  // NOLINT(modernize-deprecated-headers): kernels call sqrt with no namespace

#include <tuple>
#include <type_traits>
#include <utility>

#include "model/scalars.h"

// The compiler's own. Their empty packs make a kernel's functions of the same names the better match.
template <typename T, typename U, typename... None>
constexpr auto min(T a, U b, None... /*none*/) -> std::decay_t<decltype(a + b)> {
    using Result = decltype(a + b);
    return static_cast<Result>(b) < static_cast<Result>(a) ? static_cast<Result>(b) : static_cast<Result>(a);
}

template <typename T, typename U, typename... None>
constexpr auto max(T a, U b, None... /*none*/) -> std::decay_t<decltype(a + b)> {
    using Result = decltype(a + b);
    return static_cast<Result>(a) < static_cast<Result>(b) ? static_cast<Result>(b) : static_cast<Result>(a);
}

namespace AscendC {

namespace Std {

// NOLINTBEGIN(misc-unused-using-decls)
using ::max, ::min, std::abs, std::sqrt;
using std::add_const, std::add_const_t, std::add_cv, std::add_cv_t, std::add_lvalue_reference,
    std::add_lvalue_reference_t;
using std::add_pointer, std::add_pointer_t, std::add_rvalue_reference, std::add_rvalue_reference_t, std::add_volatile;
using std::bool_constant, std::conditional, std::conditional_t, std::decay, std::decay_t, std::declval;
using std::enable_if, std::enable_if_t, std::false_type, std::true_type, std::integral_constant;
using std::forward, std::forward_as_tuple, std::get, std::make_tuple, std::move, std::swap, std::tie, std::tuple;
using std::index_sequence, std::make_index_sequence, std::tuple_element, std::tuple_size, std::tuple_size_v;
using std::is_array, std::is_array_v, std::is_base_of, std::is_base_of_v, std::is_const, std::is_const_v;
using std::is_convertible, std::is_convertible_v, std::is_floating_point, std::is_floating_point_v;
using std::is_integral, std::is_integral_v, std::is_pointer, std::is_pointer_v, std::is_reference, std::is_reference_v;
using std::is_same, std::is_same_v, std::is_void, std::is_void_v;
using std::remove_const, std::remove_const_t, std::remove_cv, std::remove_cv_t, std::remove_pointer,
    std::remove_pointer_t;
using std::remove_reference, std::remove_reference_t, std::remove_volatile, std::remove_volatile_t;
// NOLINTEND(misc-unused-using-decls)

template <typename T>
using remove_cvref_t = remove_cv_t<remove_reference_t<T>>;
template <typename T>
constexpr bool always_false_v = false;
template <size_t value>
using Int = integral_constant<size_t, value>;

}  // namespace Std

template <typename T, typename U>
struct IsSameType : std::is_same<T, U> {};

template <bool condition, typename T, typename U>
struct Conditional : std::conditional<condition, T, U> {};

template <typename T, typename... Choices>
constexpr bool SupportType() {
    return (std::is_same_v<T, Choices> || ...);
}

}  // namespace AscendC

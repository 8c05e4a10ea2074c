// BEGIN_TILING_DATA_DEF: a class that knows its fields, from which the kernel's plain struct is generated.
#pragma once

#include <algorithm>
#include <type_traits>

#include "npu_host/implementation.h"

namespace npu_host {

// What the kernel calls a field's type, whatever alias the host used for it.
template <typename T>
const char* field_type() {
    if constexpr (std::is_enum_v<T>) {
        return field_type<std::underlying_type_t<T>>();
    } else if constexpr (std::is_same_v<T, bool>) {
        return "bool";
    } else if constexpr (std::is_floating_point_v<T>) {
        return sizeof(T) == sizeof(float) ? "float" : "double";
    } else {
        static_assert(std::is_integral_v<T>, "a tiling field is a number");
        constexpr const char* names[] = {"uint8_t", "uint16_t", "uint32_t", "uint64_t"};
        return names[__builtin_ctz(sizeof(T))] + (std::is_signed_v<T> ? 1 : 0);
    }
}

}  // namespace npu_host

namespace optiling {

// In the kernel's struct a number is aligned to its size, and a struct begins and ends on 8 bytes.
class TilingDef {
public:
    explicit TilingDef(const char* name);
    TilingDef(const TilingDef& other);
    TilingDef& operator=(const TilingDef& other);
    ~TilingDef();
    size_t GetDataSize() const;
    void SaveToBuffer(void* buffer, size_t capacity) const;
    void SetDataPtr(void* buffer) const;  // from here on, setters write there too

    // Adds this struct's JSON after that of the structs inside it.
    void describe(std::vector<std::string>& structs) const;

protected:
    bool AddNumbers(const char* name, const char* type, size_t size, size_t count, bool is_array, const void* member);
    bool AddStruct(const char* name, const TilingDef& member);
    void WriteThrough(const void* member) const;

private:
    struct Field {
        const char* name;
        const char* type;  // null for a struct
        size_t bytes;
        size_t array_length;  // 0 for one number
        size_t offset;        // in the kernel's struct
        ptrdiff_t member;     // from this object, so that copies stay right
    };

    const char* Member(const Field& field) const;
    const TilingDef& Nested(const Field& field) const;

    const char* name_;
    std::vector<Field> fields_;
    size_t end_ = 0;
    mutable char* buffer_ = nullptr;
};

}  // namespace optiling

namespace npu_host {

// `owner` is an operator's type, that with `_KEY` after it, or a nested struct's name with `Op` after it.
bool add_tiling_struct(const char* owner, const optiling::TilingDef* (*construct)());

}  // namespace npu_host

#define BEGIN_TILING_DATA_DEF(name)             \
    class name : public ::optiling::TilingDef { \
    public:                                     \
        name() : TilingDef(#name) {}

#define TILING_DATA_FIELD_DEF(type, field)        \
    void set_##field(type npu_host_value) {       \
        field##_ = npu_host_value;                \
        WriteThrough(&field##_);                  \
    }                                             \
    type get_##field() const { return field##_; } \
    type field##_{};                              \
    bool field##_is_added = AddNumbers(#field, npu_host::field_type<type>(), sizeof(type), 1, false, &field##_);

#define TILING_DATA_FIELD_DEF_ARR(type, length, field)             \
    void set_##field(const type* npu_host_values) {                \
        std::memmove(field##_, npu_host_values, sizeof(field##_)); \
        WriteThrough(field##_);                                    \
    }                                                              \
    type* get_##field() const { return field##_; }                 \
    mutable type field##_[length] = {};                            \
    bool field##_is_added = AddNumbers(#field, npu_host::field_type<type>(), sizeof(type), length, true, field##_);

#define TILING_DATA_FIELD_DEF_STRUCT(type, field) \
    type field;                                   \
    bool field##_is_added = AddStruct(#field, field);

#define END_TILING_DATA_DEF \
    }                       \
    ;

#define REGISTER_TILING_DATA_CLASS(owner, name)                                   \
    [[maybe_unused]] static const bool NPU_HOST_UNIQUE(npu_host_tiling_struct_) = \
        npu_host::add_tiling_struct(#owner, []() -> const ::optiling::TilingDef* { return new name(); });

// Tiling structs and template keys.
#include "npu_host/tiling_data.h"

#include "json.h"
#include "npu_host/log.h"
#include "npu_host/template_keys.h"
#include "program.h"

namespace json = npu_host::json;

namespace {

constexpr size_t kStructAlignment = 8;

size_t aligned(size_t offset, size_t unit) { return (offset + unit - 1) / unit * unit; }

std::map<std::string, const optiling::TilingDef* (*)()>& tiling_structs() {
    static std::map<std::string, const optiling::TilingDef* (*)()> by_owner;
    return by_owner;
}

// The values of ASCENDC_TPL_UINT_DECL: a mode, then for ranges their count and their ends, then single values.
std::vector<uint64_t> listed_values(std::initializer_list<npu_host::KeyValue> declared) {
    std::vector<uint64_t> words;
    for (const npu_host::KeyValue& word : declared) {
        words.push_back(word.number);
    }
    std::vector<uint64_t> values;
    size_t next = 1;
    if (words.at(0) != ASCENDC_TPL_UI_LIST) {
        for (uint64_t ranges = words.at(next++); ranges > 0; --ranges, next += 2) {
            for (uint64_t value = words.at(next); value <= words.at(next + 1); ++value) {
                values.push_back(value);
            }
        }
    }
    values.insert(values.end(), words.begin() + static_cast<ptrdiff_t>(next), words.end());
    return values;
}

}  // namespace

namespace optiling {

TilingDef::TilingDef(const char* name) : name_(name) {}
TilingDef::TilingDef(const TilingDef& other) = default;
TilingDef& TilingDef::operator=(const TilingDef& other) = default;
TilingDef::~TilingDef() = default;

size_t TilingDef::GetDataSize() const { return aligned(end_, kStructAlignment); }

const char* TilingDef::Member(const Field& field) const { return reinterpret_cast<const char*>(this) + field.member; }

const TilingDef& TilingDef::Nested(const Field& field) const {
    return *reinterpret_cast<const TilingDef*>(Member(field));
}

bool TilingDef::AddNumbers(const char* name, const char* type, size_t size, size_t count, bool is_array,
                           const void* member) {
    const ptrdiff_t distance = static_cast<const char*>(member) - reinterpret_cast<const char*>(this);
    fields_.push_back({name, type, size * count, is_array ? count : 0, aligned(end_, size), distance});
    end_ = fields_.back().offset + size * count;
    return true;
}

bool TilingDef::AddStruct(const char* name, const TilingDef& member) {
    return AddNumbers(name, nullptr, kStructAlignment, member.GetDataSize() / kStructAlignment, false, &member);
}

void TilingDef::SaveToBuffer(void* buffer, size_t capacity) const {
    OP_CHECK_IF(capacity < GetDataSize(), NPU_HOST_ERROR(name_, " does not fit ", capacity, " bytes"), return );
    for (const Field& field : fields_) {
        char* target = static_cast<char*>(buffer) + field.offset;
        if (field.type == nullptr) {
            Nested(field).SaveToBuffer(target, field.bytes);
        } else {
            std::memcpy(target, Member(field), field.bytes);
        }
    }
}

void TilingDef::SetDataPtr(void* buffer) const {
    buffer_ = static_cast<char*>(buffer);
    for (const Field& field : fields_) {
        if (field.type == nullptr) {
            Nested(field).SetDataPtr(buffer_ + field.offset);
        }
    }
}

void TilingDef::WriteThrough(const void* member) const {
    for (const Field& field : fields_) {
        if (buffer_ != nullptr && Member(field) == member) {
            std::memcpy(buffer_ + field.offset, member, field.bytes);
        }
    }
}

void TilingDef::describe(std::vector<std::string>& structs) const {
    std::vector<std::string> fields;
    for (const Field& field : fields_) {
        const bool is_struct = field.type == nullptr;
        if (is_struct) {
            Nested(field).describe(structs);
        }
        fields.push_back(json::object({{"name", json::text(field.name)},
                                       {"type", json::text(is_struct ? Nested(field).name_ : field.type)},
                                       {"length", json::of(field.array_length)},
                                       {"is_struct", json::of(is_struct)}}));
    }
    structs.push_back(json::object({{"name", json::text(name_)}, {"fields", json::list(fields)}}));
}

}  // namespace optiling

namespace npu_host {

bool add_tiling_struct(const char* owner, const optiling::TilingDef* (*construct)()) {
    return tiling_structs().emplace(owner, construct).second;
}

std::string describe_tiling_structs() {
    json::Members by_owner;
    for (const auto& [owner, construct] : tiling_structs()) {
        std::vector<std::string> structs;
        construct()->describe(structs);
        by_owner[owner] = json::list(structs);
    }
    return json::object(by_owner);
}

uint64_t encode_key(std::initializer_list<KeyField> fields, std::initializer_list<KeyValue> arguments, const char* file,
                    int line) {
    if (fields.size() != arguments.size()) {
        log(DLOG_ERROR, file, line, "the tiling key takes %zu arguments and got %zu", fields.size(), arguments.size());
        return INVALID_TILING_KEY;
    }
    uint64_t key = 0;
    uint32_t shift = 0;
    const KeyValue* argument = arguments.begin();
    for (const KeyField& field : fields) {
        const uint64_t given = (argument++)->number;
        const std::vector<uint64_t> values = field.is_listed ? listed_values(field.values) : std::vector{given};
        const auto place = static_cast<uint64_t>(std::find(values.begin(), values.end(), given) - values.begin());
        const uint64_t code = field.is_listed ? place : given;
        const bool fits = shift + field.bits <= 64 && (field.bits == 64 || code >> field.bits == 0);
        if (place == values.size() || !fits) {
            const char* fault = place == values.size() ? "is not among its declared values" : "does not fit its bits";
            log(DLOG_ERROR, file, line, "%s",
                joined("the template argument ", field.name, " = ", given, " ", fault).c_str());
            return INVALID_TILING_KEY;
        }
        key |= code << shift;
        shift += field.bits;
    }
    return key;
}

}  // namespace npu_host

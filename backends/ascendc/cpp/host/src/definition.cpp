// The registries of definitions and host functions. definition.py reads what is written here.
#include "npu_host/definition.h"

#include "json.h"
#include "program.h"

namespace json = npu_host::json;

namespace {

template <typename Item>
Item& named(std::deque<Item>& items, const char* name) {
    for (Item& item : items) {
        if (item.name() == name) {
            return item;
        }
    }
    return items.emplace_back(name);
}

template <typename Item>
std::string list_of_declared(const std::deque<Item>& items) {
    std::vector<std::string> objects;
    objects.reserve(items.size());
    for (const Item& item : items) {
        objects.push_back(json::object(item.members()));
    }
    return json::list(objects);
}

std::string presence(ops::Option option) {
    static constexpr const char* kNames[] = {"optional", "optional", "required", "list", "virtual"};
    return json::text(kNames[option]);
}

struct SeparateChip {
    const char* chip;
    ops::OpAICoreConfig (*configure)();
    const char* file;
    int line;
};

struct Registered {
    ops::OpDef* (*construct)(const char*) = nullptr;
    std::vector<SeparateChip> chips;
    npu_host::Functions functions;
};

std::map<std::string, Registered>& registry() {
    static std::map<std::string, Registered> operators;
    return operators;
}

}  // namespace

namespace ops {

ScalarVar::ScalarVar(ScalarType type, double number) : scalar_type(type), text(json::real(number)) {}

// These are defined here so that no operator has to compile them.
Declared::Declared(const char* name) : name_(name), members_{{"name", json::text(name)}} {}
Declared::Declared(const Declared& other) = default;
Declared& Declared::operator=(const Declared& other) = default;
Declared::~Declared() = default;
Parameters::Parameters(const char* name) : Declared(name) {}
Parameters::Parameters(const Parameters& other) = default;
Parameters& Parameters::operator=(const Parameters& other) = default;
Parameters::~Parameters() = default;
OpDef::OpDef(const char* type) : Parameters(type) {}
OpDef::~OpDef() = default;

void Declared::Set(const std::string& key, const std::string& json) { members_[key] = json; }

OpParamDef& OpParamDef::With(const char* key, const std::string& json) {
    Set(key, json);
    return *this;
}

OpParamDef& OpParamDef::ParamType(Option option) { return With("presence", presence(option)); }
OpParamDef& OpParamDef::DataType(const std::vector<ge::DataType>& types) {
    return With("dtypes", json::list_of(types));
}
OpParamDef& OpParamDef::Format(const std::vector<ge::Format>& formats) {
    return With("formats", json::list_of(formats));
}
OpParamDef& OpParamDef::DataTypeList(const std::vector<ge::DataType>& types) {
    return With("any_dtypes", json::list_of(types));
}
OpParamDef& OpParamDef::FormatList(const std::vector<ge::Format>& formats) {
    return With("any_formats", json::list_of(formats));
}
OpParamDef& OpParamDef::ValueDepend(Option /*option*/, DependScope /*scope*/) { return With("value_needed", "true"); }
OpParamDef& OpParamDef::AutoContiguous() { return With("strides", json::text("copied")); }
OpParamDef& OpParamDef::IgnoreContiguous() { return With("strides", json::text("kept")); }
OpParamDef& OpParamDef::Scalar() { return With("passed_as", json::text("scalar")); }
OpParamDef& OpParamDef::ScalarList() { return With("passed_as", json::text("scalars")); }
OpParamDef& OpParamDef::To(ge::DataType type) { return With("converted_to", json::of(type)); }
OpParamDef& OpParamDef::To(const char* input) { return With("converted_to", json::text(input)); }
OpParamDef& OpParamDef::Version(uint32_t version) { return With("version", json::of(version)); }
OpParamDef& OpParamDef::OutputShapeDependOnCompute() { return With("shape_is_computed", "true"); }
OpParamDef& OpParamDef::InitValue(uint64_t value) { return InitValue(ScalarVar(ScalarType::UINT8, value)); }
OpParamDef& OpParamDef::InitValue(const ScalarVar& value) { return InitValue(std::vector<ScalarVar>{value}); }

OpParamDef& OpParamDef::InitValue(const std::vector<ScalarVar>& values) {
    static constexpr const char* kTypes[] = {"uint64", "int64", "uint32", "int32",   "uint16",
                                             "int16",  "uint8", "int8",   "float32", "float16"};
    std::vector<std::string> pairs;
    pairs.reserve(values.size());
    for (const ScalarVar& value : values) {
        pairs.push_back(json::list({json::text(kTypes[static_cast<size_t>(value.scalar_type)]), value.text}));
    }
    return With("initial_values", json::list(pairs));
}

OpParamDef& OpParamDef::Follow(const char* input, FollowType what) {
    for (const auto& [part, key] : {std::pair{FollowType::DTYPE, "dtype_follows"},
                                    {FollowType::FORMAT, "format_follows"},
                                    {FollowType::SHAPE, "shape_follows"}}) {
        if (what == FollowType::ALL || what == part) {
            Set(key, json::text(input));
        }
    }
    return *this;
}

OpAttrDef& OpAttrDef::Typed(const char* type, const std::string& default_json) {
    Set("type", json::text(type));
    Set("default", default_json);
    return *this;
}

OpAttrDef& OpAttrDef::Bool() { return Typed("bool"); }
OpAttrDef& OpAttrDef::Bool(bool value) { return Typed("bool", json::of(value)); }
OpAttrDef& OpAttrDef::Float() { return Typed("double"); }
OpAttrDef& OpAttrDef::Float(float value) { return Typed("double", json::of(value)); }
OpAttrDef& OpAttrDef::Int() { return Typed("int64"); }
OpAttrDef& OpAttrDef::Int(int64_t value) { return Typed("int64", json::of(value)); }
OpAttrDef& OpAttrDef::String() { return Typed("string"); }
OpAttrDef& OpAttrDef::String(const char* value) { return Typed("string", json::text(value != nullptr ? value : "")); }
OpAttrDef& OpAttrDef::ListBool() { return Typed("bools"); }
OpAttrDef& OpAttrDef::ListBool(const std::vector<bool>& values) { return Typed("bools", json::list_of(values)); }
OpAttrDef& OpAttrDef::ListFloat() { return Typed("floats"); }
OpAttrDef& OpAttrDef::ListFloat(const std::vector<float>& values) { return Typed("floats", json::list_of(values)); }
OpAttrDef& OpAttrDef::ListInt() { return Typed("ints"); }
OpAttrDef& OpAttrDef::ListInt(const std::vector<int64_t>& values) { return Typed("ints", json::list_of(values)); }
OpAttrDef& OpAttrDef::ListListInt(const std::vector<std::vector<int64_t>>& /*values*/) { return Typed("ListListInt"); }

OpAttrDef& OpAttrDef::AttrType(Option option) {
    Set("presence", presence(option));
    return *this;
}

OpAttrDef& OpAttrDef::Version(uint32_t version) {
    Set("version", json::of(version));
    return *this;
}

OpParamDef& Parameters::Input(const char* name) { return named(inputs_, name); }
OpParamDef& Parameters::Output(const char* name) { return named(outputs_, name); }

std::string Parameters::json(std::map<std::string, std::string> more) const {
    more.insert(members().begin(), members().end());
    more["inputs"] = list_of_declared(inputs_);
    more["outputs"] = list_of_declared(outputs_);
    return json::object(more);
}

OpAICoreConfig& OpAICoreConfig::ExtendCfgInfo(const char* key, const char* value) {
    Set(key, json::text(value));
    return *this;
}

OpAICoreDef& OpAICoreDef::SetTiling(gert::OpImplRegisterV2::TilingKernelFunc function) {
    npu_host::functions_of(owner_->name()).tiling = function;
    return *this;
}

OpAICoreDef& OpAICoreDef::LaunchWithZeroEleOutputTensors(bool launch) {
    owner_->Set("launches_when_empty", json::of(launch));
    return *this;
}

OpAICoreDef& OpAICoreDef::AddConfig(const char* chip, const OpAICoreConfig& config, const char* file, int line) {
    owner_->chips_.emplace(chip, config.json({{"location", json::text(file + (':' + std::to_string(line)))}}));
    return *this;
}

OpAttrDef& OpDef::Attr(const char* name) { return named(attributes_, name); }

OpDef& OpDef::SetInferShape(gert::OpImplRegisterV2::InferShapeKernelFunc function) {
    npu_host::functions_of(name()).infer_shape = function;
    return *this;
}

OpDef& OpDef::FormatMatchMode(FormatCheckOption option) {
    Set("strict_formats", json::of(option == FormatCheckOption::STRICT));
    return *this;
}

std::string OpDef::describe() const {
    return json({{"attributes", list_of_declared(attributes_)},
                 {"chips", json::object(chips_)},
                 {"inputs_read", json::list_of(npu_host::functions_of(name()).inputs_read)},
                 {"tiling_structs", npu_host::describe_tiling_structs()}});
}

}  // namespace ops

namespace gert {

OpImplRegisterV2::OpImplRegisterV2(const char* op_type) : functions_(&npu_host::functions_of(op_type)) {}

OpImplRegisterV2& OpImplRegisterV2::InferShape(InferShapeKernelFunc function) {
    functions_->infer_shape = function;
    return *this;
}

OpImplRegisterV2& OpImplRegisterV2::Tiling(TilingKernelFunc function, size_t /*largest_data*/) {
    functions_->tiling = function;
    return *this;
}

OpImplRegisterV2& OpImplRegisterV2::InputsDataDependency(std::initializer_list<int32_t> inputs) {
    functions_->inputs_read.insert(functions_->inputs_read.end(), inputs);
    return *this;
}

// A value lives as long as the process. It has a word to itself, since tiling may read it as a wider type.
OpImplRegisterV2& OpImplRegisterV2::WithPrivate(const void* value) {
    functions_->private_attributes.push_back(value);
    return *this;
}

OpImplRegisterV2& OpImplRegisterV2::PrivateAttr(const char* /*name*/, int64_t value) {
    return WithPrivate(new int64_t(value));
}
OpImplRegisterV2& OpImplRegisterV2::PrivateAttr(const char* /*name*/, float value) {
    return WithPrivate(new float[2]{value});
}
OpImplRegisterV2& OpImplRegisterV2::PrivateAttr(const char* /*name*/, bool value) {
    return WithPrivate(new bool[8]{value});
}
OpImplRegisterV2& OpImplRegisterV2::PrivateAttr(const char* /*name*/, const char* value) {
    return WithPrivate(strdup(value));
}
OpImplRegisterV2& OpImplRegisterV2::PrivateAttr(const char* /*name*/, const std::vector<int64_t>& value) {
    return WithPrivate(new ContinuousVector((new std::vector<int64_t>(value))->data(), value.size()));
}

}  // namespace gert

namespace npu_host {

Functions& functions_of(const std::string& op_type) { return registry()[op_type].functions; }

bool add_definition(const char* op_type, ops::OpDef* (*construct)(const char*)) {
    registry()[op_type].construct = construct;
    return true;
}

bool add_chip(const char* op_type, const char* chip, ops::OpAICoreConfig (*configure)(), const char* file, int line) {
    registry()[op_type].chips.push_back({chip, configure, file, line});
    return true;
}

std::string defined_types() {
    std::vector<std::string> names;
    for (const auto& [name, registered] : registry()) {
        if (registered.construct != nullptr) {
            names.push_back(json::text(name));
        }
    }
    return json::list(names);
}

std::unique_ptr<ops::OpDef> define(const std::string& op_type) {
    const Registered& registered = registry()[op_type];
    std::unique_ptr<ops::OpDef> definition(registered.construct(op_type.c_str()));
    for (const SeparateChip& separate : registered.chips) {  // after AddConfig, which overrides them
        definition->AICore().AddConfig(separate.chip, separate.configure(), separate.file, separate.line);
    }
    return definition;
}

}  // namespace npu_host

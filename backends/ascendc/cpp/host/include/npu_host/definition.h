// OpDef: an operator's inputs, outputs, attributes and chips, as its constructor declares them.
#pragma once

#include <deque>

#include "npu_host/implementation.h"

namespace optiling {

using OP_CHECK_FUNC = ge::graphStatus (*)(const ge::Operator&, ge::AscendString&);
using PARAM_GENERALIZE_FUNC = ge::graphStatus (*)(const ge::Operator&, const ge::AscendString&, ge::AscendString&);

// Registers a function for graph mode.
struct OpCheckFuncHelper {
    OpCheckFuncHelper(const char* /*purpose*/, const char* /*op_type*/, OP_CHECK_FUNC /*function*/) {}
};

}  // namespace optiling

#define FUNC_CHECK_SUPPORTED "check_supported"
#define FUNC_OP_SELECT_FORMAT "op_select_format"

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class FollowType { ALL, DTYPE, FORMAT, SHAPE };
enum class DependScope { ALL, TILING };
enum class FormatCheckOption { DEFAULT, STRICT };
enum class CommentSection { CATEGORY, BRIEF, CONSTRAINTS, RESTRICTIONS, SEE, THIRDPARTYFWKCOMPAT };
enum class ScalarType : uint32_t { UINT64, INT64, UINT32, INT32, UINT16, INT16, UINT8, INT8, FLOAT32, FLOAT16 };

struct ScalarVar {
    template <typename Number>
    ScalarVar(ScalarType type, Number number) : scalar_type(type), text(std::to_string(number)) {}
    ScalarVar(ScalarType type, double number);
    ScalarVar(ScalarType type, float number) : ScalarVar(type, static_cast<double>(number)) {}

    ScalarType scalar_type;
    std::string text;
};

// What has been declared, as the members of a JSON object. A later value replaces an earlier one.
class Declared {
public:
    explicit Declared(const char* name = "");
    Declared(const Declared& other);
    Declared& operator=(const Declared& other);
    ~Declared();
    const std::string& name() const { return name_; }
    const std::map<std::string, std::string>& members() const { return members_; }

protected:
    void Set(const std::string& key, const std::string& json);

private:
    std::string name_;
    std::map<std::string, std::string> members_;
};

class OpParamDef : public Declared {
public:
    using Declared::Declared;
    OpParamDef& ParamType(Option option);
    OpParamDef& DataType(const std::vector<ge::DataType>& types);
    OpParamDef& DataTypeList(const std::vector<ge::DataType>& types);
    OpParamDef& Format(const std::vector<ge::Format>& formats);
    OpParamDef& FormatList(const std::vector<ge::Format>& formats);
    OpParamDef& Follow(const char* input, FollowType what = FollowType::ALL);
    OpParamDef& ValueDepend(Option option, DependScope scope = DependScope::ALL);
    OpParamDef& AutoContiguous();
    OpParamDef& IgnoreContiguous();
    OpParamDef& Scalar();
    OpParamDef& ScalarList();
    OpParamDef& To(ge::DataType type);
    OpParamDef& To(const char* input);
    OpParamDef& Version(uint32_t version);
    OpParamDef& InitValue(uint64_t value);
    OpParamDef& InitValue(const ScalarVar& value);
    OpParamDef& InitValue(const std::vector<ScalarVar>& values);
    OpParamDef& OutputShapeDependOnCompute();

    // For graph mode, prebuilt binaries and generated documents.
    OpParamDef& UnknownShapeFormat(const std::vector<ge::Format>& /*formats*/) { return *this; }
    OpParamDef& DataTypeForBinQuery(const std::vector<ge::DataType>& /*types*/) { return *this; }
    OpParamDef& FormatForBinQuery(const std::vector<ge::Format>& /*formats*/) { return *this; }
    OpParamDef& Comment(const char* /*text*/) { return *this; }

private:
    OpParamDef& With(const char* key, const std::string& json);
};

class OpAttrDef : public Declared {
public:
    using Declared::Declared;
    OpAttrDef& AttrType(Option option);
    OpAttrDef& Bool();
    OpAttrDef& Bool(bool value);
    OpAttrDef& Float();
    OpAttrDef& Float(float value);
    OpAttrDef& Int();
    OpAttrDef& Int(int64_t value);
    OpAttrDef& String();
    OpAttrDef& String(const char* value);
    OpAttrDef& ListBool();
    OpAttrDef& ListBool(const std::vector<bool>& values);
    OpAttrDef& ListFloat();
    OpAttrDef& ListFloat(const std::vector<float>& values);
    OpAttrDef& ListInt();
    OpAttrDef& ListInt(const std::vector<int64_t>& values);
    OpAttrDef& ListListInt(const std::vector<std::vector<int64_t>>& values = {});
    OpAttrDef& Version(uint32_t version);
    OpAttrDef& Comment(const char* /*text*/) { return *this; }

private:
    OpAttrDef& Typed(const char* type, const std::string& default_json = "null");
};

// Inputs and outputs in the order of their first mention. A deque keeps references to them valid.
class Parameters : public Declared {
public:
    explicit Parameters(const char* name);
    Parameters(const Parameters& other);
    Parameters& operator=(const Parameters& other);
    ~Parameters();
    OpParamDef& Input(const char* name);
    OpParamDef& Output(const char* name);
    std::string json(std::map<std::string, std::string> more = {}) const;

private:
    std::deque<OpParamDef> inputs_;
    std::deque<OpParamDef> outputs_;
};

class OpAICoreConfig : public Parameters {
public:
    OpAICoreConfig(const char* chip = "") : Parameters(chip) {}
    OpAICoreConfig& ExtendCfgInfo(const char* key, const char* value);

    // For graph mode.
    OpAICoreConfig& DynamicCompileStaticFlag(bool /*flag*/) { return *this; }
    OpAICoreConfig& DynamicFormatFlag(bool /*flag*/) { return *this; }
    OpAICoreConfig& DynamicRankSupportFlag(bool /*flag*/) { return *this; }
    OpAICoreConfig& DynamicShapeSupportFlag(bool /*flag*/) { return *this; }
    OpAICoreConfig& NeedCheckSupportFlag(bool /*flag*/) { return *this; }
    OpAICoreConfig& PrecisionReduceFlag(bool /*flag*/) { return *this; }
};

class OpDef;

class OpAICoreDef {
public:
    explicit OpAICoreDef(OpDef& owner) : owner_(&owner) {}
    OpAICoreDef& SetTiling(gert::OpImplRegisterV2::TilingKernelFunc function);
    OpAICoreDef& LaunchWithZeroEleOutputTensors(bool launch);
    OpAICoreDef& AddConfig(const char* chip, const OpAICoreConfig& config = {}, const char* file = __builtin_FILE(),
                           int line = __builtin_LINE());

    // For graph mode.
    optiling::OP_CHECK_FUNC GetCheckSupport() const { return nullptr; }
    optiling::OP_CHECK_FUNC GetOpSelectFormat() const { return nullptr; }
    OpAICoreDef& SetCheckSupport(optiling::OP_CHECK_FUNC /*function*/) { return *this; }
    OpAICoreDef& SetOpSelectFormat(optiling::OP_CHECK_FUNC /*function*/) { return *this; }
    OpAICoreDef& SetOpSupportInfo(optiling::OP_CHECK_FUNC /*function*/) { return *this; }
    OpAICoreDef& SetOpSpecInfo(optiling::OP_CHECK_FUNC /*function*/) { return *this; }
    OpAICoreDef& SetParamGeneralize(optiling::PARAM_GENERALIZE_FUNC /*function*/) { return *this; }

private:
    OpDef* owner_;
};

class OpDef : public Parameters {
public:
    explicit OpDef(const char* type);
    OpDef(const OpDef&) = delete;
    OpDef& operator=(const OpDef&) = delete;
    virtual ~OpDef();
    OpAttrDef& Attr(const char* name);
    OpAICoreDef& AICore() { return core_; }
    OpDef& SetInferShape(gert::OpImplRegisterV2::InferShapeKernelFunc function);
    OpDef& FormatMatchMode(FormatCheckOption option);
    std::string describe() const;

    // For graph mode and generated documents.
    OpDef& SetInferDataType(gert::OpImplRegisterV2::InferDataTypeKernelFunc /*function*/) { return *this; }
    OpDef& SetInferShapeRange(gert::OpImplRegisterV2::InferShapeRangeKernelFunc /*function*/) { return *this; }
    OpDef& EnableFallBack() { return *this; }
    OpDef& Comment(CommentSection /*section*/, const char* /*text*/) { return *this; }

private:
    friend class OpAICoreDef;

    OpAICoreDef core_{*this};
    std::deque<OpAttrDef> attributes_;
    std::map<std::string, std::string> chips_;
};

}  // namespace ops

namespace npu_host {

// Constructors run only when their operator is asked for, so that one operator's crash spares the others.
bool add_definition(const char* op_type, ops::OpDef* (*construct)(const char*));
bool add_chip(const char* op_type, const char* chip, ops::OpAICoreConfig (*configure)(), const char* file, int line);

}  // namespace npu_host

#define OP_ADD(op_type, ...)                                                   \
    [[maybe_unused]] static const bool NPU_HOST_UNIQUE(npu_host_definition_) = \
        npu_host::add_definition(#op_type, [](const char* name) -> ops::OpDef* { return new op_type(name); })
#define REGISTER_OP_AICORE_CONFIG(op_type, chip, ...)                    \
    [[maybe_unused]] static const bool NPU_HOST_UNIQUE(npu_host_chip_) = \
        npu_host::add_chip(#op_type, #chip, __VA_ARGS__, __FILE__, __LINE__)

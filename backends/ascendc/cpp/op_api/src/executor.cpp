#include "npu_api/executor.h"

#include "record.h"

namespace json = npu_host::json;

namespace npu_api {
namespace {

constexpr uint64_t kDeviceMemory = uint64_t{1} << 62;
constexpr int kOffsetBits = 40;

std::string json_of(const op::Shape& shape) { return json::list_of<int64_t>(op::ToShapeVector(shape)); }

std::string json_of(Number number, bool is_real) {
    return is_real ? json::of(static_cast<double>(number.real())) : json::of(static_cast<int64_t>(number.real()));
}

std::string json_of(const aclScalar& scalar) {
    return json_of(scalar.number(), op::IsFloatingType(scalar.GetDataType()));
}

// Its owner's shape may be set, and set again, after it was allocated.
void measure(aclStorage& storage) {
    if (const aclTensor* owner = storage.owner) {
        const int64_t bytes = ge::GetSizeInBytes(owner->GetStorageShape().GetShapeSize(), owner->GetDataType());
        storage.bytes = std::max(storage.bytes, bytes);
    }
}

// As it is described now. Where its storage lies is settled later, since ViewCopy may move it.
std::string json_of(const aclTensor& tensor) {
    std::deque<aclStorage>& storages = record().storages;
    size_t number = 0;
    while (&storages[number] != tensor.GetStorage()) {
        ++number;
    }
    measure(storages[number]);
    return json::object({{"storage", json::of(number)},
                         {"dtype", json::of(static_cast<int>(tensor.GetDataType()))},
                         {"format", json::of(static_cast<int>(op::GetPrimaryFormat(tensor.GetStorageFormat())))},
                         {"shape", json_of(tensor.GetViewShape())},
                         {"strides", json::list_of<int64_t>(tensor.GetViewStrides())},
                         {"offset", json::of(tensor.GetViewOffset())},
                         {"original_shape", json_of(tensor.GetOriginalShape())},
                         {"storage_shape", json_of(tensor.GetStorageShape())}});
}

std::string json_of(const Argument& argument) {
    std::vector<std::string> tensors;
    tensors.reserve(argument.tensors.size());
    for (const aclTensor* tensor : argument.tensors) {
        tensors.push_back(json_of(*tensor));
    }
    return json::object(
        {{"type", json::text(argument.type)}, {"value", argument.json}, {"tensors", json::list(tensors)}});
}

// The step's answer, where it has one.
const Answer* add_step(const aclOpExecutor* executor, const char* unit, const char* type, Site site,
                       std::initializer_list<Part> parts) {
    std::vector<std::string> by_kind[Part::kIgnored + 1];
    for (const Part& part : parts) {
        for (const Argument& argument : part.arguments) {
            by_kind[part.kind].push_back(json_of(argument));
        }
    }
    const auto answer = record().answers.find(record().steps.size());
    record().steps.push_back({executor,
                              {{"unit", json::text(unit)},
                               {"type", json::text(type)},
                               {"place", json::text(site.file + (':' + std::to_string(site.line)))},
                               {"inputs", json::list(by_kind[Part::kInputs])},
                               {"outputs", json::list(by_kind[Part::kOutputs])},
                               {"attributes", json::list(by_kind[Part::kAttributes])},
                               {"workspaces", json::list(by_kind[Part::kWorkspaces])}}});
    return answer != record().answers.end() ? &answer->second : nullptr;
}

template <typename T>
std::string json_of(const Array<T>* values) {
    return values != nullptr ? json::list_of(std::vector<T>(values->GetData(), values->GetData() + values->Size()))
                             : "null";
}

}  // namespace

Record& record() {
    static Record only;
    return only;
}

aclStorage& Record::add_storage() {
    aclStorage& storage = storages.emplace_back();
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    storage.address = reinterpret_cast<void*>(kDeviceMemory + ((storages.size() - 1) << kOffsetBits));
    return storage;
}

std::string Record::storages_json() {
    std::vector<std::string> described;
    for (aclStorage& storage : storages) {
        measure(storage);
        json::Members members{{"bytes", json::of(storage.bytes)}, {"offset", json::of(storage.offset)}};
        const auto address = reinterpret_cast<uint64_t>(storage.address);
        if (const auto held = host_memory.find(storage.address); held != host_memory.end()) {
            members["data"] = json::hex(held->second.data(), held->second.size());
        } else if (address >= kDeviceMemory) {
            members["lies_in"] = json::of((address - kDeviceMemory) >> kOffsetBits);
            members["start"] = json::of(address % (uint64_t{1} << kOffsetBits));
        }
        described.push_back(json::object(members));
    }
    return json::list(described);
}

Argument::Argument(const aclTensor* tensor) : tensors(tensor != nullptr ? 1 : 0, tensor) {}

Argument::Argument(const aclTensorList* list) : type("tensors") {
    for (uint64_t index = 0; list != nullptr && index < list->Size(); ++index) {
        if ((*list)[index] != nullptr) {
            tensors.push_back((*list)[index]);
        }
    }
}

Argument::Argument(const aclScalar* scalar) {
    if (scalar != nullptr) {
        const op::DataType given = scalar->GetDataType();
        SetNumber(op::IsFloatingType(given) ? "double" : (given == ge::DT_BOOL ? "bool" : "int64"),
                  scalar->number().real());
    }
}

Argument::Argument(const aclScalarList* list) : type("scalars") {
    std::vector<std::string> members;
    for (uint64_t index = 0; list != nullptr && index < list->Size(); ++index) {
        members.push_back(json_of(*(*list)[index]));
    }
    json = list != nullptr ? json::list(members) : json;
}

Argument::Argument(const aclIntArray* values) : type("ints"), json(json_of(values)) {}
Argument::Argument(const aclFloatArray* values) : type("floats"), json(json_of(values)) {}
Argument::Argument(const aclBoolArray* values) : type("bools"), json(json_of(values)) {}
Argument::Argument(const char* text) : type("string"), json(text != nullptr ? json::text(text) : "null") {}

void Argument::SetNumber(const char* name, long double number) {
    type = name;
    json = json_of(number, std::strcmp(name, "double") == 0);
}

aclnnStatus add_launch(aclOpExecutor* executor, const char* unit, const char* type, Site site,
                       std::initializer_list<Part> parts) {
    const Answer* answer = add_step(executor, unit, type, site, parts);
    return answer != nullptr ? answer->status : ACLNN_SUCCESS;
}

aclnnStatus infer_shapes(const char* type, Site site, std::initializer_list<Part> parts) {
    const Answer* answer = add_step(nullptr, "shape inference", type, site, parts);
    if (answer == nullptr) {
        throw Question{};
    }
    auto shape = answer->shapes.begin();
    for (const Part& part : parts) {
        for (const Argument& argument : part.kind == Part::kOutputs ? part.arguments : std::vector<Argument>()) {
            for (size_t member = 0; member < argument.tensors.size() && shape != answer->shapes.end(); ++member) {
                auto* output = const_cast<aclTensor*>(argument.tensors[member]);
                output->SetOriginalShape(*shape);
                output->SetStorageShape(*shape);
                output->SetViewShape(*shape++);
            }
        }
    }
    return answer->status;
}

aclnnStatus call_generated(const char* name, std::initializer_list<Argument> arguments, uint64_t* workspace_size,
                           aclOpExecutor** executor) {
    CREATE_EXECUTOR().ReleaseTo(executor);
    *workspace_size = kWorkspaceSize;
    return add_launch(*executor, "generated function", name, {"", 0}, {Part(Part::kInputs, arguments)});
}

}  // namespace npu_api

using npu_api::kept;
using npu_api::record;

UniqueExecutor::UniqueExecutor(const char* /*function*/) : executor_(kept<aclOpExecutor>()) {}

aclTensor* aclOpExecutor::AllocTensor(const op::Shape& stored, const op::Shape& original, op::DataType type,
                                      op::Format stored_format, op::Format original_format) {
    aclStorage& storage = record().add_storage();
    auto* tensor = kept<aclTensor>(&storage, stored, original, type, stored_format, original_format);
    storage.owner = tensor;
    storage.is_from_workspace = true;
    return tensor;
}

aclTensor* aclOpExecutor::AllocHostTensor(const op::Shape& stored, const op::Shape& original, op::DataType type,
                                          op::Format stored_format, op::Format original_format) {
    aclTensor* tensor = AllocTensor(stored, original, type, stored_format, original_format);
    // Never empty, so that it has an address of its own.
    std::vector<uint8_t> bytes(
        static_cast<size_t>(std::max<int64_t>(1, ge::GetSizeInBytes(stored.GetShapeSize(), type))));
    aclStorage& storage = *tensor->GetStorage();
    storage.address = bytes.data();
    storage.placement = gert::kOnHost;
    storage.is_from_workspace = false;
    record().host_memory[storage.address] = std::move(bytes);
    return tensor;
}

aclTensor* aclOpExecutor::CreateView(const aclTensor* tensor, const op::Shape& shape, int64_t offset) {
    if (tensor == nullptr) {
        return nullptr;
    }
    auto* view = kept<aclTensor>(*tensor);
    view->SetViewShape(shape);
    view->SetOriginalShape(shape);
    view->SetStorageShape(shape);
    view->SetViewOffset(offset);
    return view;
}

aclTensor* aclOpExecutor::CreateView(const aclTensor* tensor, const op::Shape& shape, const op::Shape& stored,
                                     const op::Strides& strides, int64_t offset) {
    aclTensor* view = CreateView(tensor, shape, offset);
    if (view != nullptr) {
        view->SetStorageShape(stored);
        view->SetViewStrides(strides);
    }
    return view;
}

aclIntArray* aclOpExecutor::AllocIntArray(const int64_t* values, uint64_t count) {
    return kept<aclIntArray>(values, count);
}

aclFloatArray* aclOpExecutor::AllocFloatArray(const float* values, uint64_t count) {
    return kept<aclFloatArray>(values, count);
}

aclBoolArray* aclOpExecutor::AllocBoolArray(const bool* values, uint64_t count) {
    return kept<aclBoolArray>(values, count);
}

aclTensorList* aclOpExecutor::AllocTensorList(const aclTensor* const* members, uint64_t count) {
    return kept<aclTensorList>(members, count);
}

aclScalarList* aclOpExecutor::AllocScalarList(const aclScalar* const* members, uint64_t count) {
    return kept<aclScalarList>(members, count);
}

aclScalar* aclOpExecutor::AllocScalar(const void* data, op::DataType type) { return kept<aclScalar>(data, type); }

const aclTensor* aclOpExecutor::ConvertToTensor(const aclScalar* scalar, op::DataType type) {
    if (scalar == nullptr) {
        return nullptr;
    }
    const aclTensor* tensor = AllocHostTensor({1}, type);
    npu_api::store(scalar->number(), tensor->GetData(), type);
    return tensor;
}

uint64_t aclOpExecutor::GetWorkspaceSize() const { return npu_api::kWorkspaceSize; }

aclnnStatus CommonOpExecutorRun(void* /*workspace*/, uint64_t /*workspace_size*/, aclOpExecutor* executor,
                                aclrtStream /*stream*/) {
    record().ran = executor;
    return executor != nullptr ? ACLNN_SUCCESS : ACLNN_ERR_PARAM_NULLPTR;
}

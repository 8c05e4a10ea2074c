// One call of a hand-written aclnn function. It launches nothing: the reply lists what phase two would launch.
#include "npu_api/entry.h"
#include "program.h"
#include "record.h"
#include "request.h"

namespace npu_api {
namespace {

namespace json = npu_host::json;
using npu_host::read;
using npu_host::read_bytes;
using npu_host::read_shape;

class Reader {
public:
    explicit Reader(std::istream& request) : request_(request) {}

    void answers() {
        for (auto count = read<size_t>(request_); count > 0; --count) {
            Answer& answer = record().answers[read<size_t>(request_)];
            answer.status = read<aclnnStatus>(request_);
            answer.shapes.resize(read<size_t>(request_));
            for (op::Shape& shape : answer.shapes) {
                read_shape(request_, shape);
            }
        }
    }

    // Where each argument's value lies.
    std::vector<void*> arguments() {
        for (auto count = read<size_t>(request_); count > 0; --count) {
            addresses_.push_back(record().add_storage().address);
        }
        std::vector<void*> values(read<size_t>(request_));
        for (void*& value : values) {
            const auto kind = read<std::string>(request_);
            value = kind == "plain" ? read_bytes(request_) : kept<void*>(pointer(kind));
        }
        return values;
    }

    std::vector<const aclTensor*> tensors;  // in the order in which they were read

private:
    void* pointer(const std::string& kind) {
        if (kind == "tensor") {
            return tensor();
        }
        if (kind == "scalar") {
            return scalar();
        }
        if (kind == "tensors") {
            return list<aclTensorList>(&Reader::tensor);
        }
        if (kind == "scalars") {
            return list<aclScalarList>(&Reader::scalar);
        }
        if (kind == "ints") {
            return array<aclIntArray, int64_t>();
        }
        if (kind == "floats") {
            return array<aclFloatArray, float>();
        }
        return kind == "bools" ? array<aclBoolArray, bool>() : read_bytes(request_);  // a string, or NULL
    }

    aclTensor* tensor() {
        aclStorage& storage = record().add_storage();
        storage.address = addresses_.at(read<size_t>(request_));
        const auto type = static_cast<op::DataType>(read<int>(request_));
        const auto format = static_cast<op::Format>(read<int>(request_));
        op::Shape shape;
        op::Shape strides;
        op::Shape stored;
        for (op::Shape* each : {&shape, &strides, &stored}) {
            read_shape(request_, *each);
        }
        auto* made = kept<aclTensor>(&storage, stored, shape, type, format, format);
        made->SetViewStrides(op::ToShapeVector(strides));
        made->SetViewOffset(read<int64_t>(request_));
        tensors.push_back(made);
        return made;
    }

    aclScalar* scalar() {
        const auto type = static_cast<op::DataType>(read<int>(request_));
        return kept<aclScalar>(read_bytes(request_), type);
    }

    template <typename List, typename Member>
    List* list(Member* (Reader::*member)()) {
        std::vector<const Member*> members(read<size_t>(request_));
        for (const Member*& each : members) {
            each = (this->*member)();
        }
        return kept<List>(members.data(), members.size());
    }

    template <typename List, typename Element>
    void* array() {
        const auto count = read<size_t>(request_);
        return kept<List>(static_cast<const Element*>(read_bytes(request_)), count);
    }

    std::istream& request_;
    std::vector<void*> addresses_;
};

void run_phases(const std::vector<void*>& arguments, const PhaseOne& first, const PhaseTwo& second,
                json::Members& reply) {
    uint64_t size = 0;
    aclOpExecutor* executor = nullptr;
    npu_host::enter_stage("the aclnn function");
    aclnnStatus status = first(arguments, &size, &executor);
    if (status == ACLNN_SUCCESS && executor == nullptr) {
        OP_LOGE(0, "it returned no executor; call ReleaseTo");
        status = ACLNN_ERR_INNER_NOT_TRANS_EXECUTOR;
    }
    reply["status"] = json::of(status);
    reply["passes_workspace"] = json::of(size >= kWorkspaceSize);
    if (status == ACLNN_SUCCESS) {
        reply["second_status"] =
            json::of(second(size > 0 ? record().add_storage().address : nullptr, size, executor, {}));
    }
}

}  // namespace

std::string call(std::istream& request, const PhaseOne& first, const PhaseTwo& second) {
    Reader reader(request);
    reader.answers();
    json::Members reply;
    try {
        run_phases(reader.arguments(), first, second, reply);
    } catch (const Unmodelled& gap) {
        reply["unmodelled"] = json::text(gap.what);
    } catch (const Question&) {
        reply["asks"] = json::of(true);
    }
    std::vector<std::string> steps;
    for (Step& step : record().steps) {
        step.members["runs"] = json::of(step.executor != nullptr && step.executor == record().ran);
        steps.push_back(json::object(step.members));
    }
    std::vector<std::string> shapes;
    shapes.reserve(reader.tensors.size());
    for (const aclTensor* tensor : reader.tensors) {
        shapes.push_back(json::list_of<int64_t>(op::ToShapeVector(tensor->GetViewShape())));
    }
    reply["steps"] = json::list(steps);
    reply["shapes"] = json::list(shapes);
    reply["storages"] = record().storages_json();
    reply["errors"] = npu_host::logged_errors();
    return json::object(reply);
}

}  // namespace npu_api

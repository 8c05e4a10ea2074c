// Shape inference and tiling for one call. host/program.py writes the request.
#include <algorithm>

#include "json.h"
#include "program.h"
#include "request.h"

namespace npu_host {
namespace {

constexpr size_t kTilingCapacity = 1 << 20;

void read_tensors(std::istream& request, Tensors& tensors) {
    for (auto declared = read<size_t>(request); declared > 0; --declared) {
        auto members = read<size_t>(request);
        tensors.declared.emplace_back(tensors.present.size(), members);
        for (; members > 0; --members) {
            const auto type = static_cast<ge::DataType>(read<int>(request));
            const auto format = static_cast<ge::Format>(read<int>(request));
            gert::StorageShape shapes;
            read_shape(request, shapes.MutableOriginShape());
            read_shape(request, shapes.MutableStorageShape());
            gert::Stride strides;
            read_shape(request, strides);
            tensors.present.emplace_back(shapes, gert::CompileTimeTensorDesc(type, {format, format}),
                                         read_bytes(request), strides);
        }
    }
}

// Each is a list's length, or -1 for one value, and then its bytes.
void read_attributes(std::istream& request, gert::RuntimeAttrs& attributes) {
    static std::deque<gert::ContinuousVector> lists;
    for (auto count = read<size_t>(request); count > 0; --count) {
        const auto length = read<int64_t>(request);
        void* bytes = read_bytes(request);
        attributes.Add(length < 0 ? bytes : &lists.emplace_back(bytes, static_cast<size_t>(length)));
    }
}

// It works on a copy with blank outputs, since tiling is given the caller's shapes.
bool infer_shapes(const Functions& functions, gert::ComputeNodeInfo node, json::Members& reply) {
    if (functions.infer_shape == nullptr) {
        return true;
    }
    constexpr int64_t kUntouched = -3;
    for (gert::Tensor& output : node.outputs.present) {
        output.GetShape() = {};
        (*shape_of(&output))[gert::Shape::kMaxDimNum - 1] = kUntouched;  // assigning a whole shape overwrites it
    }
    gert::InferShapeContext context(node);
    enter_stage("shape inference");
    if (functions.infer_shape(&context) != ge::GRAPH_SUCCESS) {
        reply["refused_by"] = json::text("shape inference");
        return false;
    }
    std::vector<std::string> shapes;
    for (const gert::Tensor& output : node.outputs.present) {
        const gert::Shape& shape = output.GetOriginShape();
        const size_t rank = std::min(shape.GetDimNum(), gert::Shape::kMaxDimNum);
        const bool untouched = rank == 0 && shape[gert::Shape::kMaxDimNum - 1] == kUntouched;
        shapes.push_back(untouched ? "null" : json::list_of(std::vector<int64_t>(&shape[0], &shape[0] + rank)));
    }
    reply["shapes"] = json::list(shapes);
    return true;
}

void tile(const Functions& functions, gert::ComputeNodeInfo& node, json::Members& reply) {
    enter_stage("tiling");
    void* compile_info = functions.new_compile_info != nullptr ? functions.new_compile_info() : nullptr;
    gert::TilingParseContext parsing(node, compile_info);
    alignas(64) static uint8_t buffer[kTilingCapacity];
    Decisions decided;
    decided.data = {buffer, sizeof(buffer)};
    gert::TilingContext context(node, compile_info, decided);
    if ((functions.tiling_parse != nullptr && functions.tiling_parse(&parsing) != ge::GRAPH_SUCCESS) ||
        functions.tiling(&context) != ge::GRAPH_SUCCESS) {
        reply["refused_by"] = json::text("tiling");
        return;
    }
    reply["tiling"] = json::object({{"data", json::hex(buffer, std::min(decided.data.GetDataSize(), sizeof(buffer)))},
                                    {"key", json::of(decided.key)},
                                    {"block_dim", json::of(decided.block_dim)},
                                    {"workspaces", json::list_of(decided.workspaces)},
                                    {"needs_atomic", json::of(decided.needs_atomic)}});
}

}  // namespace

std::string plan(const std::string& op_type, std::istream& request) {
    define(op_type);  // its constructor may register the functions
    const Functions& functions = functions_of(op_type);
    gert::ComputeNodeInfo node;
    node.type = op_type;
    read_tensors(request, node.inputs);
    read_tensors(request, node.outputs);
    read_attributes(request, node.attributes);
    for (const void* value : functions.private_attributes) {
        node.attributes.Add(value);
    }
    const bool infers = read<bool>(request);
    const bool launches = read<bool>(request);
    json::Members reply;
    if ((!infers || infer_shapes(functions, node, reply)) && launches && functions.tiling != nullptr) {
        tile(functions, node, reply);
    }
    reply["errors"] = logged_errors();
    return json::object(reply);
}

}  // namespace npu_host

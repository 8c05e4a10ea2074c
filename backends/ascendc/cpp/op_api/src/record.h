// What one call of an aclnn function leaves behind, and what it was told. op_api/protocol.py reads and writes both.
#pragma once

#include <deque>
#include <memory>

#include "json.h"
#include "npu_api/executor.h"

namespace npu_api {

// These end the call early: at something that is not modelled, and at a shape inference that has no answer yet.
struct Unmodelled {
    std::string what;
};
struct Question {};

// What became of a step when the call was run before.
struct Answer {
    aclnnStatus status = ACLNN_SUCCESS;
    std::vector<op::Shape> shapes;
};

struct Step {
    const aclOpExecutor* executor;
    npu_host::json::Members members;
};

struct Record {
    std::map<size_t, Answer> answers;  // by the step's number
    std::vector<Step> steps;
    std::deque<aclStorage> storages;
    std::map<const void*, std::vector<uint8_t>> host_memory;  // by its address
    const aclOpExecutor* ran = nullptr;                       // in phase two

    // Device memory, at an address that encodes its number.
    aclStorage& add_storage();
    std::string storages_json();
};

Record& record();

// Stands for the workspace's size, which only tiling can give. A function that does not pass it on is found out.
constexpr uint64_t kWorkspaceSize = 0x5AFE00;

template <typename T, typename... Arguments>
T* kept(Arguments&&... arguments) {
    static std::deque<T> all;
    return &all.emplace_back(std::forward<Arguments>(arguments)...);
}

}  // namespace npu_api

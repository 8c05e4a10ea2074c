// What is put after the source of an aclnn function, so that the host program can call it in its own C types.
#pragma once

#include <istream>

#include "npu_api/core.h"

namespace npu_api {

using PhaseTwo = std::function<aclnnStatus(void*, uint64_t, aclOpExecutor*, aclrtStream)>;
using PhaseOne = std::function<aclnnStatus(const std::vector<void*>&, uint64_t*, aclOpExecutor**)>;

// Reads the arguments from the request, runs both phases, and gives the reply. Each argument points at its value.
std::string call(std::istream& request, const PhaseOne& first, const PhaseTwo& second);

template <typename T>
T argument_as(const void* value) {
    std::remove_cv_t<T> argument;
    std::memcpy(&argument, value, sizeof(T));  // NOLINT(bugprone-sizeof-expression): T may be a pointer
    return argument;
}

template <typename... Parameters, size_t... kIndex>
PhaseOne phase_one(aclnnStatus (*function)(Parameters...), std::index_sequence<kIndex...> /*positions*/) {
    return [function](const std::vector<void*>& arguments, uint64_t* size, aclOpExecutor** executor) {
        using Types = std::tuple<Parameters...>;
        return function(argument_as<std::tuple_element_t<kIndex, Types>>(arguments.at(kIndex))..., size, executor);
    };
}

template <typename... Parameters>
PhaseOne phase_one(aclnnStatus (*function)(Parameters...)) {
    return phase_one(function, std::make_index_sequence<sizeof...(Parameters) - 2>());
}

}  // namespace npu_api

#define NPU_API_ENTRY(name)                                                               \
    extern "C" void npu_api_##name(std::istream& request, std::string& reply) {           \
        reply = npu_api::call(request, npu_api::phase_one(name##GetWorkspaceSize), name); \
    }

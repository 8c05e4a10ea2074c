// What the parts of the host program share. The strings that these return are JSON.
#pragma once

#include <istream>
#include <memory>
#include <string>

#include "npu_host/definition.h"

namespace npu_host {

std::string defined_types();
std::unique_ptr<ops::OpDef> define(const std::string& op_type);
std::string describe_tiling_structs();
std::string logged_errors();

// Runs shape inference and tiling on the call that `request` describes.
std::string plan(const std::string& op_type, std::istream& request);

// Names the user's function that is about to run, for the report of a crash.
void enter_stage(const char* stage);

}  // namespace npu_host

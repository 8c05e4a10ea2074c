"""The names under which an aclnn function includes CANN's headers, and the generated functions that it may call."""

from __future__ import annotations

from harness.backends.ascendc.host import headers as host
from harness.backends.ascendc.host.functions import Function
from harness.core.signature import C_NAMES, DESCRIPTOR_TYPES

_SPELLINGS = {
    "core.h": """
        opdev/{op_executor,make_op_executor,op_dfx,op_log,op_def,op_errno,op_arg_def,framework_op,platform,object}.h
        opdev/{common_types,{data_type,format,shape,tensor_view}_utils,fast_vector,small_vector,fp16_t,bfloat16}.h
        opdev/aicpu/aicpu_task.h aclnn/{aclnn_base,acl_meta}.h acl/{acl,acl_rt,acl_base}.h
        {runtime/,}runtime/{context,base,rt,mem}.h
    """,
    "checks.h": "aclnn_kernels/common/op_error_check.h",
    "helpers.h": "aclnn_kernels/{contiguous,cast,reshape,transpose,transdata,slice,pad}.h",
}
_OURS = {spelling: ours for ours, patterns in _SPELLINGS.items() for spelling in host.expanded(patterns)}


def forwarding_header(spelling: str) -> str | None:
    """The text of the header of that name, where it is one of ours."""
    return f'#include "npu_api/{_OURS[spelling]}"\n' if spelling in _OURS else host.forwarding_header(spelling)


def fallback_header(spelling: str) -> str | None:
    """For one that CANN installs, and of which a repository may have its own copy."""
    if spelling.endswith("aclnn_util.h"):
        return "#define ACLNN_API ACL_FUNC_VISIBILITY\n"
    return '#include "npu_api/more_helpers.h"\n' if spelling.startswith("level0/") else None


def generated_function(name: str, function: Function, with_bodies: bool) -> str:
    """Both phases of `function`, under this name."""
    types = [
        f"{'const ' * (p.type in (*DESCRIPTOR_TYPES, 'string'))}{C_NAMES[p.type]}"
        for p in function.signature.parameters
    ]
    parameters = "".join(f"{c_type} argument{index}, " for index, c_type in enumerate(types))
    arguments = ", ".join(f"argument{index}" for index in range(len(types)))
    phases = {
        f"{name}GetWorkspaceSize({parameters}uint64_t* size, aclOpExecutor** executor)": (
            f'npu_api::call_generated("{name}", {{{arguments}}}, size, executor)'
        ),
        f"{name}(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream)": (
            "CommonOpExecutorRun(workspace, size, executor, stream)"
        ),
    }
    return "".join(
        f'extern "C" aclnnStatus {head}' + (f" {{ return {body}; }}\n" if with_bodies else ";\n")
        for head, body in phases.items()
    )

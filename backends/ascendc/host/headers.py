"""The names under which host code includes CANN's headers, and which of ours answers to each."""

from __future__ import annotations

import re

_UTILITIES = "util/{math,platform,shape,const}_util.h infershape_{elewise,broadcast,reduce}_util.h"
_TILING_BASE = "tiling_base_{util,class}.h"

_SPELLINGS = {
    "core.h": """
        register/{op_def,op_def_registry,op_def_factory,op_impl_registry,op_config_registry}.h
        register/{device_op_impl_registry,op_impl_kernel_registry,tilingdata_base,register_types}.h
        {exe_graph/,}runtime/{shape,storage_shape,storage_format,tensor,runtime_attrs,continuous_vector,range}.h
        {exe_graph/,}runtime/{tiling,tiling_parse,infer_shape,infer_datatype,infer_shape_range,kernel,kernel_run}_context.h
        {exe_graph/,}runtime/{tiling_data,compute_node_info,extended_kernel_context}.h
        graph/{types,c_types,tensor,operator,ascend_string,ge_error_codes,utils/type_utils}.h
        {tiling/,utils/tiling/,}platform/platform_ascendc.h
        platform/{platform_info,platform_infos_def,platform_info_def,soc_spec}.h
        securec.h
    """,
    "log.h": "{op_common/,}log/{log,error_code}.h utils/log/asc_cpu_log.h base/err_msg.h",
    "utilities.h": " ".join(f"{{op_common/op_host/,op_host/,}}{name}" for name in _UTILITIES.split())
    + " {tiling,atvoss}/broadcast/broadcast_tiling.h",  # often included for the helpers that come with it
    "acl_runtime.h": "acl/{acl,acl_rt,acl_base}.h",
    "prototypes.h": "graph/operator_reg.h",
    "tiling_of_the_950.h": "atvoss/elewise/elewise_{tiling,base_struct}.h",
    "short_floats.h": "{op_common/op_host/,op_host/,}util/{fp16,bfloat16}.h",
    "tiling_base.h": f"{{op_common/,}}op_host/{_TILING_BASE}",
    "template_keys.h": "{ascendc/host_api/,}tiling/template_argument.h",
    "tiling_api.h": "tiling/tiling_api.h tiling_api.h adv_api/tiling_api.h",
    "plain_tilings.h": "kernel_tiling/kernel_tiling.h",
}
_ONE_APIS_TILING = re.compile(r"(lib|tiling|adv_api)/(?!hccl|conv|broadcast/)\w+/\w+_tiling(data|_intf)?\.h")


def expanded(patterns: str) -> list[str]:
    """Words with their braces multiplied out, as a shell does it."""
    words = patterns.split()
    for word in words:  # it grows on the way
        if choice := re.search(r"\{([^{}]*)\}", word):
            words += [word[: choice.start()] + each + word[choice.end() :] for each in choice[1].split(",")]
    return [word for word in words if "{" not in word]


_OURS = {spelling: ours for ours, patterns in _SPELLINGS.items() for spelling in expanded(patterns)}


def forwarding_header(spelling: str) -> str | None:
    """The text of the header of that name, where it is one of ours."""
    ours = _OURS.get(spelling) or ("tiling_api.h" if _ONE_APIS_TILING.fullmatch(spelling) else None)
    return ours and f'#include "npu_host/{ours}"\n'

#include "op_host/templates.h"

ge::graphStatus TryTemplates(gert::TilingContext* context) {
    for (const auto& [priority, tile] : Templates()) {
        if (const ge::graphStatus status = tile(context); status != ge::GRAPH_PARAM_INVALID) return status;
    }
    OP_LOGE(context, "no template serves this call");
    return ge::GRAPH_FAILED;
}

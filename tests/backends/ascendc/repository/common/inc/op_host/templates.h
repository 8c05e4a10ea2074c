// Tiling templates, which are tried from the lowest priority up.
#pragma once

#include "op_host/tiling_base_class.h"

inline auto& Templates() {
    static std::map<int, ge::graphStatus (*)(gert::TilingContext*)> byPriority;
    return byPriority;
}

template <typename Template>
bool Register(int priority) {
    return Templates()
        .emplace(priority, [](gert::TilingContext* context) { return Template(context).DoTiling(); })
        .second;
}

ge::graphStatus TryTemplates(gert::TilingContext* context);

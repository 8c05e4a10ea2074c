// The base class of tiling templates, and the helpers that come with it.
#pragma once

#include <memory>

#include "npu_host/utilities.h"

namespace Ops::Base {

inline bool IsRegbaseSocVersion(const gert::ExtendedKernelContext* /*context*/) {
    const NpuArch architecture = platform_ascendc::PlatformAscendCManager::GetInstance()->GetCurNpuArch();
    return architecture == NpuArch::DAV_3510 || architecture == NpuArch::DAV_5102;
}

inline const gert::Shape& EnsureNotScalar(const gert::Shape& shape) {
    static const gert::Shape one_element{1};
    return shape.IsScalar() ? one_element : shape;
}

struct AiCoreParams {
    uint64_t ubSize = 0;
    uint64_t numBlocks = 0;
    uint64_t aicNum = 0;
    uint64_t l1Size = 0;
    uint64_t l0aSize = 0;
    uint64_t l0bSize = 0;
    uint64_t l0cSize = 0;
};

struct CompileInfoCommon {
    uint32_t aivNum;
    uint32_t aicNum;
    uint64_t ubSize;
    uint64_t l1Size;
    uint64_t l0aSize;
    uint64_t l0bSize;
    uint64_t l0cSize;
    uint64_t l2CacheSize;
    int64_t coreNum;
    int32_t socVersion;
};

class TilingBaseClass {
public:
    explicit TilingBaseClass(gert::TilingContext* context) : context_(context) {}
    virtual ~TilingBaseClass() = default;
    virtual void Reset(gert::TilingContext* context) { context_ = context; }
    // GRAPH_PARAM_INVALID means that this template does not serve the call, and the next may be tried.
    ge::graphStatus DoTiling();

protected:
    virtual ge::graphStatus GetShapeAttrsInfo() = 0;
    virtual ge::graphStatus GetPlatformInfo() = 0;
    virtual bool IsCapable() = 0;
    virtual ge::graphStatus DoOpTiling() = 0;
    virtual ge::graphStatus DoLibApiTiling() = 0;
    virtual ge::graphStatus GetWorkspaceSize() = 0;
    virtual ge::graphStatus PostTiling() = 0;
    virtual uint64_t GetTilingKey() const = 0;
    virtual void DumpTilingInfo() { OP_LOGD(context_, "%s", npu_host::joined("tiling key ", GetTilingKey()).c_str()); }

    static uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) {
        return platform_ascendc::PlatformAscendCManager::GetInstance()->CalcTschBlockDim(slices, cube_cores,
                                                                                         vector_cores);
    }
    static std::string GetShapeDebugStr(const gert::Shape& shape) { return ToString(shape); }

    gert::TilingContext* context_;
    std::unique_ptr<platform_ascendc::PlatformAscendC> ascendcPlatform_;
    uint32_t numBlocks_ = 0;
    uint32_t blockDim_ = 0;
    uint64_t workspaceSize_ = 0;
    uint64_t tilingKey_ = 0;
    AiCoreParams aicoreParams_;
};

}  // namespace Ops::Base

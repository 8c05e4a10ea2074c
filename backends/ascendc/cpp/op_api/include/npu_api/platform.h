// The chip, as an aclnn function asks about it.
#pragma once

#include "npu_api/types.h"
#include "npu_host/platform.h"

namespace op {

// Sources test ranges of these, such as ASCEND910B to ASCEND910E.
enum class SocVersion {
    ASCEND910,
    ASCEND910B,
    ASCEND910_93,
    ASCEND950,
    ASCEND910_95 = ASCEND950,
    ASCEND910E,
    ASCEND310,
    ASCEND310P,
    ASCEND310B,
    ASCEND310C,
    ASCEND610LITE,
    KIRINX90,
    KIRIN9030,
    RESERVED_VERSION = 99999,
};

class PlatformInfo {
public:
    SocVersion GetSocVersion() const;
    std::string GetSocLongVersion() const;
    NpuArch GetCurNpuArch() const;
    int32_t GetDeviceId() const { return 0; }
    int64_t GetBlockSize() const;
    uint32_t GetCubeCoreNum() const;
    uint32_t GetVectorCoreNum() const;
    bool Valid() const { return true; }
    fe::PlatFormInfos* GetPlatformInfos() const { return &npu_host::chip(); }
};

const PlatformInfo& GetCurrentPlatformInfo();
ge::AscendString ToString(SocVersion version);

}  // namespace op

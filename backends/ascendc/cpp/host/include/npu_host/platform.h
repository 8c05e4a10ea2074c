// The chip's figures, under the two interfaces through which tiling reads them.
#pragma once

#include "npu_host/types.h"

enum class NpuArch : uint32_t {
    DAV_1001 = 1001,
    DAV_2002 = 2002,
    DAV_2102 = 2102,
    DAV_2201 = 2201,
    DAV_3002 = 3002,
    DAV_3003 = 3003,
    DAV_3004 = 3004,
    DAV_3102 = 3102,
    DAV_3113 = 3113,
    DAV_3505 = 3505,
    DAV_3510 = 3510,
    DAV_5102 = 5102,
    DAV_RESV = 0xFFFF,
};

namespace fe {

enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, RESERVED };

// Figures by section and key, named as in CANN's platform files.
class PlatFormInfos {
public:
    void Set(const std::string& section, const std::string& key, const std::string& value);
    uint64_t Number(const char* section, const char* key) const;  // 0 where the chip has no such figure

    bool GetPlatformRes(const std::string& section, const std::string& key, std::string& value) const;
    bool GetPlatformRes(const std::string& section, std::map<std::string, std::string>& values) const;
    bool GetPlatformResWithLock(const std::string& section, const std::string& key, std::string& value) const {
        return GetPlatformRes(section, key, value);
    }
    uint32_t GetCoreNum() const;
    uint32_t GetCoreNumByType(const std::string& type) const;
    void GetLocalMemSize(const LocalMemType& type, uint64_t& size) const;

private:
    std::map<std::string, std::map<std::string, std::string>> sections_;
};

struct PlatformInfo {
    struct {
        std::string soc_version;
        std::string short_soc_version;
    } str_info;
    struct {
        uint32_t ai_core_cnt = 0;
        uint32_t vector_core_cnt = 0;
        uint64_t l2_size = 0;
    } soc_info;
    struct {
        uint64_t ub_size = 0;
        uint64_t l1_size = 0;
    } ai_core_spec;
};

struct OptionalInfo {
    std::string soc_version;
};

class PlatformInfoManager {
public:
    static PlatformInfoManager& Instance();
    uint32_t GetPlatformInfoWithOutSocVersion(PlatformInfo& platform, OptionalInfo& optional);
};

}  // namespace fe

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };
enum class SocVersion {
    ASCEND910,
    ASCEND910B,
    ASCEND310P,
    ASCEND310B,
    ASCEND950,
    ASCEND910_95 = ASCEND950,
    ASCEND910_55,
    ASCEND910_93,
    ASCEND610LITE,
    AS31XM1,
    MC62CM12A,
    KIRINX90,
    KIRIN9030,
    RESERVED_VERSION = 99999,
};

class PlatformAscendC {
public:
    explicit PlatformAscendC(fe::PlatFormInfos* figures) : figures_(figures) {}
    uint32_t GetCoreNum() const { return figures_->GetCoreNum(); }
    uint32_t GetCoreNumAiv() const { return figures_->GetCoreNum(); }
    uint32_t GetCoreNumAic() const;
    uint32_t GetCoreNumVector() const;
    void GetCoreMemSize(const CoreMemType& type, uint64_t& size) const;
    void GetCoreMemBw(const CoreMemType& type, uint64_t& bytes_per_cycle) const;
    uint32_t GetLibApiWorkSpaceSize() const;
    SocVersion GetSocVersion() const;
    NpuArch GetCurNpuArch() const;
    void ReserveLocalMemory(ReservedSize size) { reserved_ = uint64_t{8192} << static_cast<unsigned>(size); }
    uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const;
    uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const {
        return CalcTschNumBlocks(slices, cube_cores, vector_cores);
    }

private:
    fe::PlatFormInfos* figures_;
    uint64_t reserved_ = 0;
};

class PlatformAscendCManager {
public:
    static PlatformAscendC* GetInstance(const char* chip = nullptr);
};

}  // namespace platform_ascendc

namespace npu_host {

fe::PlatFormInfos& chip();

}  // namespace npu_host

#include "npu_host/platform.h"

namespace {

// In the order of CoreMemType, with which LocalMemType begins.
uint64_t memory_size(const fe::PlatFormInfos& figures, size_t type) {
    static constexpr const char* kKeys[][2] = {
        {"AICoreSpec", "l0_a_size"}, {"AICoreSpec", "l0_b_size"}, {"AICoreSpec", "l0_c_size"},
        {"AICoreSpec", "l1_size"},   {"SoCInfo", "l2_size"},      {"AICoreSpec", "ub_size"},
        {"SoCInfo", "memory_size"},  {"AICoreSpec", "fb0_size"},  {"AICoreSpec", "bt_size"}};
    return type < std::size(kKeys) ? figures.Number(kKeys[type][0], kKeys[type][1]) : 0;
}

uint32_t core_count(const fe::PlatFormInfos& figures, const char* key) {
    return static_cast<uint32_t>(figures.Number("SoCInfo", key));
}

// Whether cube and vector cores are separate, as on the 910B.
bool is_split(const fe::PlatFormInfos& figures) { return core_count(figures, "cube_core_cnt") > 0; }

}  // namespace

fe::PlatFormInfos& npu_host::chip() {
    static fe::PlatFormInfos figures;
    return figures;
}

namespace fe {

void PlatFormInfos::Set(const std::string& section, const std::string& key, const std::string& value) {
    sections_[section][key] = value;
}

uint64_t PlatFormInfos::Number(const char* section, const char* key) const {
    std::string value;
    return GetPlatformRes(section, key, value) ? std::stoull(value) : 0;
}

bool PlatFormInfos::GetPlatformRes(const std::string& section, const std::string& key, std::string& value) const {
    const auto values = sections_.find(section);
    if (values == sections_.end() || values->second.count(key) == 0) {
        return false;
    }
    value = values->second.at(key);
    return true;
}

bool PlatFormInfos::GetPlatformRes(const std::string& section, std::map<std::string, std::string>& values) const {
    if (sections_.count(section) == 0) {
        return false;
    }
    values = sections_.at(section);
    return true;
}

uint32_t PlatFormInfos::GetCoreNum() const { return GetCoreNumByType(is_split(*this) ? "VectorCore" : "AiCore"); }

uint32_t PlatFormInfos::GetCoreNumByType(const std::string& type) const {
    return core_count(*this, type == "VectorCore" ? "vector_core_cnt" : "ai_core_cnt");
}

void PlatFormInfos::GetLocalMemSize(const LocalMemType& type, uint64_t& size) const {
    size = memory_size(*this, static_cast<size_t>(type));
}

PlatformInfoManager& PlatformInfoManager::Instance() {
    static PlatformInfoManager manager;
    return manager;
}

uint32_t PlatformInfoManager::GetPlatformInfoWithOutSocVersion(PlatformInfo& platform, OptionalInfo& optional) {
    const PlatFormInfos& figures = npu_host::chip();
    figures.GetPlatformRes("version", "SoC_version", platform.str_info.soc_version);
    figures.GetPlatformRes("version", "Short_SoC_version", platform.str_info.short_soc_version);
    platform.soc_info.ai_core_cnt = core_count(figures, "ai_core_cnt");
    platform.soc_info.vector_core_cnt = core_count(figures, "vector_core_cnt");
    figures.GetLocalMemSize(LocalMemType::L2, platform.soc_info.l2_size);
    figures.GetLocalMemSize(LocalMemType::UB, platform.ai_core_spec.ub_size);
    figures.GetLocalMemSize(LocalMemType::L1, platform.ai_core_spec.l1_size);
    optional.soc_version = platform.str_info.soc_version;
    return ge::GRAPH_SUCCESS;
}

}  // namespace fe

namespace platform_ascendc {

uint32_t PlatformAscendC::GetCoreNumAic() const { return core_count(*figures_, "ai_core_cnt"); }

uint32_t PlatformAscendC::GetCoreNumVector() const {
    return is_split(*figures_) ? 0 : core_count(*figures_, "vector_core_cnt");
}

void PlatformAscendC::GetCoreMemSize(const CoreMemType& type, uint64_t& size) const {
    // Tilings that were recorded on a 910B show 196352 bytes of UB and 524032 of L1, and kernels count on the rest.
    const uint64_t kept = is_split(*figures_) && (type == CoreMemType::UB || type == CoreMemType::L1) ? 256 : 0;
    size = memory_size(*figures_, static_cast<size_t>(type)) - kept - (type == CoreMemType::UB ? reserved_ : 0);
}

void PlatformAscendC::GetCoreMemBw(const CoreMemType& type, uint64_t& bytes_per_cycle) const {
    const bool known = type == CoreMemType::L2 || type == CoreMemType::HBM;
    bytes_per_cycle =
        known ? figures_->Number("AICoreMemoryRates", type == CoreMemType::L2 ? "l2_rate" : "ddr_rate") : 0;
}

uint32_t PlatformAscendC::GetLibApiWorkSpaceSize() const {
    return static_cast<uint32_t>(figures_->Number("SoCInfo", "system_workspace_size"));
}

// The 910_93 answers as a 910B does, so that the two share binaries.
SocVersion PlatformAscendC::GetSocVersion() const {
    return GetCurNpuArch() == NpuArch::DAV_2002 ? SocVersion::ASCEND310P : SocVersion::ASCEND910B;
}

NpuArch PlatformAscendC::GetCurNpuArch() const { return static_cast<NpuArch>(figures_->Number("version", "NpuArch")); }

uint32_t PlatformAscendC::CalcTschNumBlocks(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const {
    const uint32_t group = cube_cores == 0 || vector_cores < cube_cores ? 1 : vector_cores / cube_cores;
    return (slices + group - 1) / group;
}

PlatformAscendC* PlatformAscendCManager::GetInstance(const char* /*chip*/) {
    static PlatformAscendC platform(&npu_host::chip());
    return &platform;
}

}  // namespace platform_ascendc

// Cores and workspace
#pragma once

#include "api/atomics.h"
#include "api/masks.h"

namespace npu_model {

int64_t block_index();
int64_t block_count();
int64_t cores_in_block();  // of this core's kind
uint8_t* system_workspace();
uint8_t* user_workspace();
uint32_t ub_bytes();
uint32_t core_version();

template <int64_t (*read)()>
struct BuiltIn {
    operator int64_t() const { return read(); }
};

}  // namespace npu_model

namespace AscendC {

constexpr int32_t MIX = 0;
constexpr int32_t AIC = 1;
constexpr int32_t AIV = 2;
#if defined(__NPU_ARCH__) && __NPU_ARCH__ == 2002
constexpr uint32_t TOTAL_UB_SIZE = 256 * 1024;
constexpr uint32_t RESERVED_WORKSPACE = 2 * 1024 * 1024;
#else
constexpr uint32_t TOTAL_UB_SIZE = 192 * 1024;
constexpr uint32_t RESERVED_WORKSPACE = 16 * 1024 * 1024;
#endif

inline int64_t GetBlockIdx() { return npu_model::block_index(); }
inline int64_t GetBlockNum() { return npu_model::block_count(); }
inline int64_t GetSubBlockIdx() { return GetBlockIdx() % npu_model::cores_in_block(); }
inline int64_t GetSubBlockNum() { return npu_model::cores_in_block(); }
inline int64_t GetTaskRatio() { return npu_model::cores_in_block(); }
inline int64_t GetTaskRation() { return GetTaskRatio(); }
constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }
inline uint32_t GetRuntimeUBSize() { return npu_model::ub_bytes(); }
inline void GetArchVersion(uint32_t& version) { version = npu_model::core_version(); }

inline uint8_t* GetSysWorkSpacePtr() { return npu_model::system_workspace(); }
// Whatever it is given, it answers from the address that the launch set.
inline uint8_t* GetUserWorkspace(uint8_t* /*workspace*/) { return npu_model::user_workspace(); }
// The launch has set the address, and these leave it.
inline void SetSysWorkspace(uint8_t* /*workspace*/) {}
inline void SetSysWorkSpace(uint8_t* /*workspace*/) {}
inline void SetSysWorkspaceForce(uint8_t* /*workspace*/) {}

inline void InitSocState() {
    DisableDmaAtomic();
    SetMaskNorm();
    ResetMask();
}

}  // namespace AscendC

using AscendC::GetSysWorkSpacePtr;
inline int64_t get_block_idx() { return AscendC::GetBlockIdx() / AscendC::GetTaskRatio(); }
inline int64_t get_subblockid() { return AscendC::GetSubBlockIdx(); }
inline int64_t get_subblockdim() { return AscendC::GetSubBlockNum(); }
inline int64_t get_block_num() { return AscendC::GetBlockNum(); }

// The compiler's variables. They are no macros, since kernels give their own the same names.
inline constexpr npu_model::BuiltIn<get_block_idx> block_idx;
inline constexpr npu_model::BuiltIn<get_block_num> block_num;

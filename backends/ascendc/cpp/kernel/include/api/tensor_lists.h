// Tensor lists
#pragma once

#include "api/tensors.h"

namespace AscendC {

class ListTensorDesc;

template <typename T>
class TensorDesc {
public:
    void SetShapeAddr(uint64_t* shape) { shape_ = shape; }
    uint64_t GetDim() const { return rank_; }
    uint64_t GetIndex() const { return index_; }
    uint64_t GetShape(uint32_t axis) const { return shape_[axis]; }
    T* GetDataPtr() const { return data_; }
    GlobalTensor<T> GetDataObj() const {
        uint64_t count = 1;
        for (uint32_t axis = 0; axis < rank_; ++axis) count *= shape_[axis];
        GlobalTensor<T> tensor;
        tensor.SetGlobalBuffer(data_, count);
        return tensor;
    }

private:
    friend class ListTensorDesc;

    uint32_t rank_ = 0;
    uint32_t index_ = 0;
    uint64_t* shape_ = nullptr;
    T* data_ = nullptr;
};

// It reads 64-bit words: the offset of the addresses; for each tensor its rank and its shape; the addresses.
class ListTensorDesc {
public:
    ListTensorDesc() = default;
    ListTensorDesc(void* list, uint32_t /*length*/ = UINT32_MAX, uint32_t /*count*/ = UINT32_MAX) { Init(list); }
    void Init(void* list, uint32_t /*length*/ = UINT32_MAX, uint32_t /*count*/ = UINT32_MAX) {
        words_ = static_cast<const uint64_t*>(list);
    }

    uint32_t GetSize() const { return words_[0] == sizeof(uint64_t) ? 0 : words_[1] >> 32; }

    template <typename T>
    T* GetDataPtr(uint32_t index) const {
        return reinterpret_cast<T*>(words_[words_[0] / sizeof(uint64_t) + index]);
    }

    template <typename T>
    void GetDesc(TensorDesc<T>& desc, uint32_t index) const {
        const uint64_t* entry = words_ + 1;
        for (uint32_t skipped = 0; skipped < index; ++skipped) entry += 1 + (rank_at(entry) == 0 ? 1 : rank_at(entry));
        desc.rank_ = rank_at(entry);
        desc.index_ = index;
        desc.data_ = GetDataPtr<T>(index);
        for (uint32_t axis = 0; axis < desc.rank_; ++axis) desc.shape_[axis] = entry[1 + axis];
    }

private:
    static uint32_t rank_at(const uint64_t* entry) { return static_cast<uint32_t>(*entry); }

    const uint64_t* words_ = nullptr;
};

}  // namespace AscendC

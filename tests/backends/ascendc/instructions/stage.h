// Puts a scene's operands where its code expects them. See rig.py.
#pragma once

#include "api/cube/matmul.h"
#include "kernel_operator.h"

struct Slot {
    uint8_t* given;  // a tensor in UB is followed by its junk
    uint8_t* left;   // what it held at the end, laid out alike
    int64_t size;
};

class Stage {
public:
    explicit Stage(uint8_t** arguments) : slots_(reinterpret_cast<const Slot*>(arguments[0])) {}

    template <typename T>
    AscendC::LocalTensor<T> local(int slot) {
        return {load(slot), slots_[slot].size, AscendC::TPosition::VECCALC};
    }
    template <typename T>
    AscendC::GlobalTensor<T> global(int slot) {
        AscendC::GlobalTensor<T> tensor;
        tensor.SetGlobalBuffer(plain<T>(slot), slots_[slot].size / sizeof(T));
        return tensor;
    }
    template <typename T>
    T* plain(int slot) {
        return reinterpret_cast<T*>(slots_[slot].given);
    }
    void finish();

    AscendC::TPipe pipe;

private:
    static constexpr int kMostSlots = 24;

    npu_model::Local load(int slot);

    const Slot* slots_;
    npu_model::Local places_[kMostSlots];
};

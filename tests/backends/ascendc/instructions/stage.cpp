// Operands go in and out by the scalar unit, which is ordered against every pipe, so no copy is taken on trust.
#include "core/instruction.h"
// clang-format off
#include "stage.h"
// clang-format on

npu_model::Local Stage::load(int slot) {
    const Slot& from = slots_[slot];
    places_[slot] = npu_model::make_buffer(pipe.pool, AscendC::TPosition::VECCALC, from.size).place;
    npu_model::Instruction instruction("the stage", PIPE_S);
    instruction.write(places_[slot], 0, from.size).copy_from({from.given, from.given + from.size, from.size, true});
    return places_[slot];
}

void Stage::finish() {
    npu_model::Instruction instruction("the stage", PIPE_S);
    for (int slot = 0; slot < kMostSlots; ++slot) {
        if (places_[slot].buffer == 0) continue;
        const Slot& to = slots_[slot];
        npu_model::Bytes{to.left, to.left + to.size, to.size, false}.copy_from(
            instruction.read(places_[slot], 0, to.size));
    }
}

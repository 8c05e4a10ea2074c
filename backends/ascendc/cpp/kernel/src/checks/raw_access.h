// Loads and stores through plain pointers. The kernel is built to call the model before each one.
#pragma once

namespace npu_model {

// A store's value is known only after it is made, so it is judged when the model is next entered.
void finish_raw_store();
void forget_raw_store();

}  // namespace npu_model

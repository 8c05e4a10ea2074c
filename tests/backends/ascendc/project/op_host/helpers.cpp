// It names no operator, so only the linker can lead here.
#include "register/op_impl_registry.h"

namespace optiling {

uint32_t Length(const gert::Shape& shape) { return shape.GetShapeSize(); }

}  // namespace optiling

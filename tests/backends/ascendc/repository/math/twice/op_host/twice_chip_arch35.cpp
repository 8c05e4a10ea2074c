// It is named for the 950, and tiling for every chip needs it.
#include "op_host/tiling_base_util.h"

bool IsThe950(gert::TilingContext* context) { return Ops::Base::IsRegbaseSocVersion(context); }

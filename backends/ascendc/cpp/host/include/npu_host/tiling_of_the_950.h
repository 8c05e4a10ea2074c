// Names that the 950's tiling classes mention in headers which tiling for other chips includes too.
#pragma once

#include "npu_host/utilities.h"

namespace Ops::Base {

struct EleBaseTilingData {};
struct EleBaseTilingDataV2 {};
class ElewiseBaseTiling;

}  // namespace Ops::Base

// Its error must cost no other operator.
#include "register/op_def_registry.h"

OP_ADD(Unfinished);  // is undeclared

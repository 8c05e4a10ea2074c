#ifndef TWICE_DAG_H
#define TWICE_DAG_H

#include "atvoss/util/dag.h"

using TwiceDag = Ops::Base::DAGSch<float>;

#endif

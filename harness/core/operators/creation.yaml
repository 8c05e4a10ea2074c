aclnnAffineGrid: {signature: "tensor theta, ints size, bool alignCorners, out out", dtypes: floats}
aclnnArange: {signature: "scalar start, scalar end, scalar step, out out", dtypes: floats fp64 int32 int64}
aclnnBernoulli: {signature: "tensor self, scalar prob, int64 seed, int64 offset, out out", dtypes: floats fp64 ints bool}
aclnnInplaceBernoulli: {signature: "inout selfRef, scalar prob, int64 seed, int64 offset", dtypes: floats fp64 ints bool}
aclnnBernoulliTensor: {signature: "tensor self, tensor prob, int64 seed, int64 offset, out out", dtypes: floats fp64 ints bool}
aclnnInplaceBernoulliTensor: {signature: "inout selfRef, tensor prob, int64 seed, int64 offset", dtypes: floats fp64 ints bool}
aclnnExpand: {signature: "tensor self, ints size, out out", dtypes: floats int8 int32 int64 uint8 bool, exact: true}
aclnnEye: {signature: "int64 n, int64 m, out out", dtypes: floats ints bool, exact: true}
aclnnLinspace: {signature: "scalar start, scalar end, int64 steps, out out", dtypes: floats fp64 ints}
aclnnLogSpace: {signature: "scalar start, scalar end, int64 steps, double base, out result", dtypes: floats}
aclnnInplaceOne: {signature: "inout selfRef", dtypes: floats fp64 ints bool uint16, exact: true}
aclnnOneHot: {signature: "tensor self, int32 numClasses, tensor onValue, tensor offValue, int64 axis, out out", dtypes: int32 int64 uint8, exact: true}
aclnnRange: {signature: "scalar start, scalar end, scalar step, out out", dtypes: floats fp64 int32 int64}
aclnnRepeat: {signature: "tensor self, ints repeats, out out", dtypes: floats fp64 ints bool complex uints fp8, exact: true}
aclnnInplaceZero: {signature: "inout selfRef", dtypes: floats fp64 ints bool complex uint16 fp8, exact: true}

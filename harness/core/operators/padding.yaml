aclnnCircularPad2d: {signature: "tensor self, ints padding, out out", dtypes: floats int8 int32, exact: true}
aclnnCircularPad2dBackward: {signature: "tensor gradOutput, tensor self, ints padding, out gradInput", dtypes: floats}
aclnnCircularPad3d: {signature: "tensor self, ints padding, out out", dtypes: floats int8 int32, exact: true}
aclnnCircularPad3dBackward: {signature: "tensor gradOutput, tensor self, ints padding, out gradInput", dtypes: floats}
aclnnConstantPadNd: {signature: "tensor self, ints pad, scalar value, out out", dtypes: floats fp64 ints uints bool complex fp8, device: aclnn_constant_pad_nd, exact: true}
aclnnReflectionPad1d: {signature: "tensor self, ints padding, out out", dtypes: floats fp64 ints uints bool complex fp8, exact: true}
aclnnReflectionPad1dBackward: {signature: "tensor gradOutput, tensor self, ints padding, out gradInput", dtypes: floats fp64 complex}
aclnnReflectionPad2d: {signature: "tensor self, ints padding, out out", dtypes: floats fp64 ints uints bool complex fp8, exact: true}
aclnnReflectionPad2dBackward: {signature: "tensor gradOutput, tensor self, ints padding, out gradInput", dtypes: floats fp64 complex}
aclnnReflectionPad3d: {signature: "tensor self, ints padding, out out", dtypes: floats fp64 ints uints bool complex fp8, exact: true}
aclnnReflectionPad3dBackward: {signature: "tensor gradOutput, tensor self, ints padding, out gradInput", dtypes: floats fp64 complex}
aclnnReplicationPad1d: {signature: "tensor self, ints padding, out out", dtypes: floats fp64 ints uints bool complex fp8, exact: true}
aclnnReplicationPad1dBackward: {signature: "tensor gradOutput, tensor self, ints padding, out gradInput", dtypes: floats fp64 complex}
aclnnReplicationPad2d: {signature: "tensor self, ints padding, out out", dtypes: floats fp64 ints uints bool complex fp8, exact: true}
aclnnReplicationPad2dBackward: {signature: "tensor gradOutput, tensor self, ints padding, out gradInput", dtypes: floats fp64 complex}
aclnnReplicationPad3d: {signature: "tensor self, ints padding, out out", dtypes: floats fp64 ints uints bool complex fp8, exact: true}
aclnnReplicationPad3dBackward: {signature: "tensor gradOutput, tensor self, ints padding, out gradInput", dtypes: floats fp64 complex}

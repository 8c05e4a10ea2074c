aclnnAdaptiveAvgPool2d: {signature: "tensor self, ints outputSize, out out", dtypes: floats}
aclnnAdaptiveAvgPool2dBackward: {signature: "tensor gradOutput, tensor self, out out", dtypes: floats}
aclnnAdaptiveAvgPool3d: {signature: "tensor self, ints outputSize, out out", dtypes: floats}
aclnnAdaptiveAvgPool3dBackward: {signature: "tensor gradOutput, tensor self, out out", dtypes: floats}
aclnnAdaptiveMaxPool2d: {signature: "tensor self, ints outputSize, out outputOut, out indicesOut", dtypes: floats fp64, exact: true}
aclnnAdaptiveMaxPool2dBackward: {signature: "tensor gradOutput, tensor self, tensor indices, out gradInput", dtypes: floats}
aclnnAdaptiveMaxPool3d: {signature: "tensor self, ints outputSize, out outputOut, out indicesOut", dtypes: floats, exact: true}
aclnnAdaptiveMaxPool3dBackward: {signature: "tensor gradOutput, tensor self, tensor indices, out gradInput", dtypes: floats}
aclnnAvgPool2d: {signature: "tensor self, ints kernelSize, ints strides, ints paddings, bool ceilMode, bool countIncludePad, int64 divisorOverride, int8 cubeMathType, out out", dtypes: floats}
aclnnAvgPool2dBackward: {signature: "tensor gradOutput, tensor self, ints kernelSize, ints stride, ints padding, bool ceilMode, bool countIncludePad, int64 divisorOverride, int8 cubeMathType, out gradInput", dtypes: floats}
aclnnAvgPool3d: {signature: "tensor self, ints kernelSize, ints stride, ints padding, bool ceilMode, bool countIncludePad, int64 divisorOverride, out out", dtypes: floats}
aclnnAvgPool3dBackward: {signature: "tensor gradOutput, tensor self, ints kernelSize, ints stride, ints padding, bool ceilMode, bool countIncludePad, int64 divisorOverride, out output", dtypes: floats}
aclnnMaxPool: {signature: "tensor self, ints kernelShape, ints strides, int64 autoPad, ints pads, ints dilations, int64 ceilMode, out out", dtypes: floats ints uint16, exact: true}
aclnnMaxPool2dWithIndices: {signature: "tensor self, ints kernelSize, ints stride, ints padding, ints dilation, bool ceilMode, out out, out indices", dtypes: floats, exact: true}
aclnnMaxPool2dWithIndicesBackward: {signature: "tensor gradOutput, tensor self, tensor indices, ints kernelSize, ints stride, ints padding, ints dilation, bool ceilMode, out gradInput", dtypes: floats}
aclnnMaxPool3dWithArgmax: {signature: "tensor self, ints kernelSize, ints stride, ints padding, ints dilation, bool ceilMode, out out, out indices", dtypes: floats, exact: true}
aclnnMaxPool3dWithArgmaxBackward: {signature: "tensor gradOutput, tensor self, tensor indices, ints kernelSize, ints stride, ints padding, ints dilation, bool ceilMode, out gradInput", dtypes: floats}
aclnnMaxUnpool2d: {signature: "tensor self, tensor indices, ints outputSize, out out", dtypes: floats fp64 ints, exact: true}
aclnnMaxUnpool2dBackward: {signature: "tensor gradOutput, tensor self, tensor indices, ints outputSize, out out", dtypes: floats fp64 ints bool, exact: true}
aclnnMaxUnpool3d: {signature: "tensor self, tensor indices, ints outputSize, ints stride, ints padding, out outRef", dtypes: floats fp64 ints, exact: true}
aclnnMaxUnpool3dBackward: {signature: "tensor gradOutput, tensor self, tensor indices, ints outputSize, ints stride, ints padding, out out", dtypes: floats fp64 ints bool, exact: true}

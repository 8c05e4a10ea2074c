aclnnAddRelu: {signature: "tensor self, tensor other, scalar alpha, out out", dtypes: floats ints}
aclnnInplaceAddRelu: {signature: "inout selfRef, tensor other, scalar alpha", dtypes: floats ints}
aclnnCelu: {signature: "tensor self, scalar alpha, out out", dtypes: floats}
aclnnInplaceCelu: {signature: "inout selfRef, scalar alpha", dtypes: floats}
aclnnClippedSwiglu: {signature: "tensor x, tensor? groupIndexOptional, int64 dim, double alpha, double limit, double bias, bool interleaved, out out", dtypes: floats}
aclnnElu: {signature: "tensor self, scalar alpha, scalar scale, scalar inputScale, out out", dtypes: floats}
aclnnInplaceElu: {signature: "inout selfRef, scalar alpha, scalar scale, scalar inputScale", dtypes: floats}
aclnnEluBackward: {signature: "tensor gradOutput, scalar alpha, scalar scale, scalar inputScale, bool isResult, tensor selfOrResult, out gradInput", dtypes: floats}
aclnnErfinv: {signature: "tensor self, out out", dtypes: floats ints bool}
aclnnInplaceErfinv: {signature: "inout selfRef", dtypes: floats ints bool}
aclnnFastGelu: {signature: "tensor self, out out", dtypes: floats}
aclnnFastGeluBackward: {signature: "tensor gradOutput, tensor self, out gradInput", dtypes: floats}
aclnnFatreluMul: {signature: "tensor input, tensor threshold, out out", dtypes: floats}
aclnnGeGlu: {signature: "tensor self, int64 dim, int64 approximate, out out, out outGelu", dtypes: floats}
aclnnGeGluBackward: {signature: "tensor gradOutput, tensor self, tensor gelu, int64 dim, int64 approximate, out gradInput", dtypes: floats}
aclnnGeGluV3: {signature: "tensor self, int64 dim, int64 approximate, bool activateLeft, out out, out outGelu", dtypes: floats}
aclnnGeGluV3Backward: {signature: "tensor gradOutput, tensor self, tensor gelu, int64 dim, int64 approximate, bool activateLeft, out gradInput", dtypes: floats}
aclnnGelu: {signature: "tensor self, out out", dtypes: floats}
aclnnGeluBackward: {signature: "tensor gradOutput, tensor self, out gradInput", dtypes: floats}
aclnnGeluBackwardV2: {signature: "tensor gradOutput, tensor self, string approximate, out gradInput", dtypes: floats}
aclnnGeluMul: {signature: "tensor input, string? approximateOptional, out out", dtypes: floats}
aclnnGeluV2: {signature: "tensor x, int64 approximate, out y", dtypes: floats}
aclnnGlu: {signature: "tensor self, int64 dim, out out", dtypes: floats fp64}
aclnnHardshrink: {signature: "tensor self, scalar lambd, out out", dtypes: floats, exact: either_scalar}
aclnnHardsigmoid: {signature: "tensor self, out out", dtypes: floats int32}
aclnnInplaceHardsigmoid: {signature: "inout self", dtypes: floats int32}
aclnnHardsigmoidBackward: {signature: "tensor gradOutput, tensor self, out out", dtypes: floats}
aclnnHardsigmoidV2: {signature: "tensor self, out out", dtypes: floats int32}
aclnnInplaceHardsigmoidV2: {signature: "inout self", dtypes: floats int32}
aclnnHardswish: {signature: "tensor self, out out", dtypes: floats}
aclnnInplaceHardswish: {signature: "inout self", dtypes: floats}
aclnnHardswishBackward: {signature: "tensor gradOutput, tensor self, out out", dtypes: floats}
aclnnHeaviside: {signature: "tensor input, tensor values, out out", dtypes: floats, exact: true}
aclnnLeakyRelu: {signature: "tensor self, scalar negativeSlope, out out", dtypes: floats}
aclnnInplaceLeakyRelu: {signature: "inout selfRef, scalar negativeSlope", dtypes: floats}
aclnnLeakyReluBackward: {signature: "tensor gradOutput, tensor self, scalar negativeSlope, bool selfIsResult, out out", dtypes: floats fp64}
aclnnLogit: {signature: "tensor input, double eps, out out", dtypes: floats}
aclnnLogitGrad: {signature: "tensor x, tensor dy, double eps, out out", dtypes: floats}
aclnnLogSigmoid: {signature: "tensor self, out out", dtypes: floats}
aclnnLogSigmoidBackward: {signature: "tensor gradOutput, tensor self, tensor buffer, out gradInput", dtypes: floats}
aclnnLogSoftmax: {signature: "tensor self, int64 dim, out out", dtypes: floats fp64}
aclnnLogSoftmaxBackward: {signature: "tensor gradOutput, tensor output, int64 dim, out out", dtypes: floats}
aclnnMaskedSoftmaxWithRelPosBias: {signature: "tensor x, tensor? attenMaskOptional, tensor relativePosBias, double scaleValue, int64 innerPrecisionMode, out out", dtypes: floats}
aclnnMish: {signature: "tensor self, out out", dtypes: floats}
aclnnInplaceMish: {signature: "inout selfRef", dtypes: floats}
aclnnPrelu: {signature: "tensor self, tensor weight, out out", dtypes: floats}
aclnnPreluBackward: {signature: "tensor gradOutput, tensor self, tensor weight, out gradInput, out gradWeight", dtypes: floats}
aclnnRelu: {signature: "tensor self, out out", dtypes: floats int8 int32 int64, exact: true}
aclnnInplaceRelu: {signature: "inout selfRef", dtypes: floats int8 int32 int64, exact: true}
aclnnReluGradV4: {signature: "tensor gradOutput, tensor self, scalar threshold, out out", dtypes: floats int8 uint8 int32, exact: true}
aclnnRReluWithNoise: {signature: "tensor self, tensor noise, scalar lower, scalar upper, bool training, int64 seed, int64 offset, out out", dtypes: floats}
aclnnInplaceRReluWithNoise: {signature: "inout self, tensor noise, scalar lower, scalar upper, bool training, int64 seed, int64 offset", dtypes: floats}
aclnnSelu: {signature: "tensor self, out out", dtypes: floats int8 int32}
aclnnInplaceSelu: {signature: "inout selfRef", dtypes: floats int8 int32}
aclnnSeluBackward: {signature: "tensor gradOutput, tensor result, out gradInput", dtypes: floats int8 int32}
aclnnSigmoid: {signature: "tensor self, out out", dtypes: floats}
aclnnInplaceSigmoid: {signature: "inout selfRef", dtypes: floats}
aclnnSigmoidBackward: {signature: "tensor gradOutput, tensor output, out gradInput", dtypes: floats fp64 complex}
aclnnSilu: {signature: "tensor self, out out", dtypes: floats}
aclnnSiluBackward: {signature: "tensor gradOutput, tensor self, out gradInput", dtypes: floats}
aclnnSituGlu: {signature: "tensor x, int64 dim, double beta, double linearBeta, bool activateLeft, out out", dtypes: floats}
aclnnSituGluGrad: {signature: "tensor gradY, tensor x, int64 dim, double beta, double linearBeta, bool activateLeft, out out", dtypes: floats}
aclnnSoftmax: {signature: "tensor self, int64 dim, out out", dtypes: floats fp64}
aclnnSoftmaxBackward: {signature: "tensor gradOutput, tensor output, int64 dim, out out", dtypes: floats}
aclnnSoftmaxCrossEntropyWithLogits: {signature: "tensor features, tensor labels, out loss, out backprop", dtypes: floats}
aclnnSoftplus: {signature: "tensor self, scalar beta, scalar threshold, out out", dtypes: floats}
aclnnSoftplusBackward: {signature: "tensor gradOutput, tensor self, scalar beta, scalar threshold, out gradInput", dtypes: floats fp64}
aclnnSoftshrink: {signature: "tensor self, scalar lambd, out out", dtypes: floats}
aclnnSoftshrinkBackward: {signature: "tensor gradOutput, tensor self, scalar lambda, out gradInput", dtypes: floats}
aclnnSquaredRelu: {signature: "tensor input, out out", dtypes: floats}
aclnnSwiGlu: {signature: "tensor x, int64 dim, out out", dtypes: floats}
aclnnSwish: {signature: "tensor self, scalar? betaOptional, out out", dtypes: floats}
aclnnSwishBackward: {signature: "tensor gradOutput, tensor self, scalar? betaOptional, out gradInput", dtypes: floats}
aclnnThreshold: {signature: "tensor self, scalar threshold, scalar value, out out", dtypes: floats ints, exact: either_scalar}
aclnnInplaceThreshold: {signature: "inout selfRef, scalar threshold, scalar value", dtypes: floats ints, exact: either_scalar}
aclnnThresholdBackward: {signature: "tensor gradOutput, tensor self, scalar threshold, out out", dtypes: floats int8 uint8 int32 int64, exact: either_scalar}

aclnnAddLora: {signature: "inout y, tensor x, tensor weightB, tensor indices, tensor? weightAOptional, int64 layerIdx, double scale, int64 yOffset, int64 ySliceSize, out out", dtypes: fp16}
aclnnDot: {signature: "tensor self, tensor tensor, out out", dtypes: floats int8 int32 uint8}
aclnnExpSegsum: {signature: "tensor self, out out", dtypes: floats}
aclnnExpSegsumBackward: {signature: "tensor gradOutput, tensor gradSelf, out gradInput", dtypes: floats}
aclnnGer: {signature: "tensor self, tensor vec2, out out", dtypes: floats fp64 ints bool complex}
aclnnGroupedBiasAddGrad: {signature: "tensor gradY, tensor? groupIdxOptional, out out", dtypes: floats}
aclnnLinalgCross: {signature: "tensor self, tensor other, int64 dim, out out", dtypes: floats fp64 ints complex}
aclnnPdist: {signature: "tensor self, float p, out out", dtypes: fp16 fp32}
aclnnPdistForward: {signature: "tensor self, scalar pScalar, out out", dtypes: fp16 fp32}
aclnnScale: {signature: "tensor x, tensor scale, tensor? bias, int64 axis, int64 numAxes, bool scaleFromBlob, out y", dtypes: floats, golden: function_aclnn_scale, device: aclnn_scale}
aclnnSinkhorn: {signature: "tensor cost, scalar? tol, out p", dtypes: floats}
aclnnSlogdet: {signature: "tensor self, out signOut, out logOut", dtypes: fp32 fp64 complex}
aclnnTrace: {signature: "tensor self, out out", dtypes: floats fp64 ints bool complex}
aclnnTransformBiasRescaleQkv: {signature: "tensor qkv, tensor qkvBias, int64 numHeads, out qOut, out kOut, out vOut", dtypes: floats}
aclStft: {signature: "tensor self, tensor? windowOptional, out out, int64 nFft, int64 hopLength, int64 winLength, bool normalized, bool onesided, bool returnComplex", dtypes: fp32 fp64 complex}

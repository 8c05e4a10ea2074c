aclnnCat: {signature: "tensors tensors, int64 dim, out out", dtypes: floats fp64 ints uints bool complex fp8, exact: true}
aclnnChannelShuffle: {signature: "tensor self, int64 groups, out out", dtypes: floats fp64 ints uints bool complex, exact: true}
aclnnInplaceCopy: {signature: "inout selfRef, tensor src", dtypes: floats fp64 ints uints bool complex, exact: true}
aclnnDiagFlat: {signature: "tensor self, int64 diagonal, out out", dtypes: floats fp64 ints bool complex64, exact: true}
aclnnInplaceFillDiagonal: {signature: "inout selfRef, scalar fillValue, bool wrap", dtypes: floats fp64 ints bool complex64, exact: true}
aclnnInplaceFillScalar: {signature: "inout selfRef, scalar value", dtypes: floats fp64 ints uints bool complex, exact: true}
aclnnInplaceFillTensor: {signature: "inout selfRef, tensor value", dtypes: floats fp64 ints uints bool complex, exact: true}
aclnnFlatten: {signature: "tensor self, int64 axis, out out", dtypes: floats ints uints bool, exact: true}
aclnnFlip: {signature: "tensor self, ints dims, out out", dtypes: floats fp64 ints bool complex, exact: true}
aclnnInplaceMaskedFillScalar: {signature: "inout selfRef, tensor mask, scalar value", dtypes: floats int8 int32 int64 bool, exact: true}
aclnnInplaceMaskedFillTensor: {signature: "inout selfRef, tensor mask, tensor value", dtypes: floats int8 int32 int64 bool, exact: true}
aclnnNpuFormatCast: {signature: "tensor srcTensor, out dstTensor", dtypes: floats int8 uint8 int32 uint32, golden: none, exact: true}
aclnnPermute: {signature: "tensor self, ints dims, out out", dtypes: floats fp64 ints uints bool complex fp8, exact: true}
aclnnSlice: {signature: "tensor self, int64 dim, int64 start, int64 end, int64 step, out out", dtypes: floats int8 uint8 int32 int64 bool, exact: true}
aclnnSliceV2: {signature: "tensor self, ints starts, ints ends, ints axes, ints steps, out out", dtypes: floats int8 uint8 int32 int64 bool, exact: true}
aclnnSplitTensor: {signature: "tensor self, uint64 splitSections, int64 dim, out tensors out", dtypes: floats fp64 ints uints bool complex, exact: true}
aclnnSplitWithSize: {signature: "tensor self, ints splitSize, int64 dim, out tensors out", dtypes: floats fp64 ints uints bool complex, exact: true}
aclnnStack: {signature: "tensors tensors, int64 dim, out out", dtypes: floats fp64 ints uints bool complex, exact: true}
aclnnStridedSliceAssignV2: {signature: "inout varRef, tensor inputValue, ints begin, ints end, ints strides, ints? axesOptional", dtypes: floats fp64 int8 int32 int64, exact: true}
aclnnTril: {signature: "tensor self, int64 diagonal, out out", dtypes: floats fp64 ints uints bool complex32 complex64, exact: true}
aclnnInplaceTril: {signature: "inout selfRef, int64 diagonal", dtypes: floats fp64 ints uints bool complex32 complex64, exact: true}
aclnnTriu: {signature: "tensor self, int64 diagonal, out out", dtypes: floats fp64 ints uints bool complex32 complex64, exact: true}
aclnnInplaceTriu: {signature: "inout selfRef, int64 diagonal", dtypes: floats fp64 ints uints bool complex32 complex64, exact: true}
aclnnUnfoldGrad: {signature: "tensor gradOut, ints inputSizes, int64 dim, int64 size, int64 step, out gradIn", dtypes: floats}
Transdata: {signature: "tensor x, int32 transdataType, ints outCrops, ints? rsv, out y", device: aclnn_transdata, torch: torch_transdata}

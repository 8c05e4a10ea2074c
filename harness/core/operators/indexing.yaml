aclnnEmbedding: {signature: "tensor weight, tensor indices, out out", dtypes: floats fp64 ints uints bool complex, exact: true}
aclnnEmbeddingDenseBackward: {signature: "tensor grad, tensor indices, uint64 numWeights, uint64 paddingIdx, bool scaleGradByFreq, out out", dtypes: floats}
aclnnExpandIntoJaggedPermute: {signature: "tensor permute, tensor inputOffset, tensor outputOffset, int64 outputSize, out outputPermuteOut", dtypes: int32}
aclnnGather: {signature: "tensor self, int64 dim, tensor index, out out", dtypes: floats fp64 ints uints bool complex, exact: true}
aclnnGatherNd: {signature: "tensor self, tensor indices, bool negativeIndexSupport, out out", dtypes: floats fp64 ints uints bool complex, exact: true}
aclnnGatherV2: {signature: "tensor self, int64 dim, tensor index, out out", dtypes: floats fp64 ints uints bool complex, exact: true}
aclnnGatherV3: {signature: "tensor self, int64 dim, tensor index, int64 batchDims, int64 mode, out out", dtypes: floats fp64 ints uints bool complex, exact: true}
aclnnIndex: {signature: "tensor self, tensors indices, out out", dtypes: floats fp64 ints uints bool complex, exact: true}
aclnnIndexAdd: {signature: "tensor self, int64 dim, tensor index, tensor source, scalar alpha, out out", dtypes: floats fp64 ints bool}
aclnnIndexAddV2: {signature: "tensor self, int64 dim, tensor index, tensor source, scalar alpha, int64 mode, out out", dtypes: floats fp64 ints bool}
aclnnIndexFill: {signature: "tensor self, int64 dim, tensor index, scalar value, out out", dtypes: floats fp64 ints bool, exact: true}
aclnnInplaceIndexFill: {signature: "inout selfRef, int64 dim, tensor index, scalar value", dtypes: floats fp64 ints bool, exact: true}
aclnnIndexFillTensor: {signature: "tensor self, int64 dim, ints index, scalar value, out out", dtypes: floats int32 int64 bool, exact: true}
aclnnInplaceIndexFillTensor: {signature: "inout selfRef, int64 dim, ints index, scalar value", dtypes: floats int32 int64 bool, exact: true}
aclnnIndexPutImpl: {signature: "inout selfRef, tensors indices, tensor values, bool accumulate, bool unsafe", dtypes: floats fp64 ints bool}
aclnnIndexSelect: {signature: "tensor self, int64 dim, tensor index, out out", dtypes: floats fp64 ints uints bool complex, exact: true}
aclnnInplaceMaskedScatter: {signature: "inout selfRef, tensor mask, tensor source", dtypes: floats fp64 ints bool, exact: true}
aclnnMaskedSelect: {signature: "tensor self, tensor mask, dynamic out", dtypes: floats fp64 ints bool, device: aclnn_masked_select, exact: true}
aclnnNonzero: {signature: "tensor self, dynamic out", dtypes: floats fp64 ints uints bool, exact: true}
aclnnNonzeroV2: {signature: "tensor self, dynamic out", dtypes: floats fp64 ints uints bool, exact: true}
aclnnRepeatInterleave: {signature: "tensor self, tensor repeats, int64 outputSize, out out", dtypes: floats ints bool, exact: true}
aclnnRepeatInterleaveInt: {signature: "tensor self, int64 repeats, int64 outputSize, out out", dtypes: floats ints bool, exact: true}
aclnnRepeatInterleaveIntWithDim: {signature: "tensor self, int64 repeats, int64 dim, int64 outputSize, out out", dtypes: floats ints bool, exact: true}
aclnnRepeatInterleaveTensor: {signature: "tensor repeats, int64 outputSize, out out", dtypes: int32 int64}
aclnnRepeatInterleaveWithDim: {signature: "tensor self, tensor repeats, int64 dim, int64 outputSize, out out", dtypes: floats ints bool, exact: true}
aclnnScatter: {signature: "tensor self, int64 dim, tensor index, tensor src, int64 reduce, out out", dtypes: floats fp64 ints bool complex}
aclnnInplaceScatter: {signature: "inout selfRef, int64 dim, tensor index, tensor src, int64 reduce", dtypes: floats fp64 ints bool complex}
aclnnScatterAdd: {signature: "tensor self, int64 dim, tensor index, tensor src, out out", dtypes: floats fp64 ints bool complex}
aclnnScatterList: {signature: "inout tensors varRef, tensor indice, tensor updates, tensor? maskOptional, string? reduceOptional, int64 axis", dtypes: floats int8 int16 int32 uint8 uint16 uint32, exact: true}
aclnnScatterNdUpdate: {signature: "inout varRef, tensor indices, tensor updates", dtypes: floats int8 int32 int64 bool, exact: true}
aclnnScatterReduce: {signature: "tensor self, int64 dim, tensor index, tensor src, int64 reduce, bool includeSelf, out out", dtypes: floats fp64 ints bool complex}
aclnnInplaceScatterReduce: {signature: "inout selfRef, int64 dim, tensor index, tensor src, int64 reduce, bool includeSelf", dtypes: floats fp64 ints bool complex}
aclnnInplaceScatterUpdate: {signature: "inout data, tensor indices, tensor updates, int64 axis", dtypes: floats int8 uint8 int32, exact: true}
aclnnScatterValue: {signature: "tensor self, int64 dim, tensor index, scalar value, int64 reduce, out out", dtypes: floats fp64 ints bool complex}
aclnnInplaceScatterValue: {signature: "inout selfRef, int64 dim, tensor index, scalar value, int64 reduce", dtypes: floats fp64 ints bool complex}
aclnnTake: {signature: "tensor self, tensor index, out out", dtypes: floats fp64 ints uints bool complex, exact: true}
aclnnTfScatterAdd: {signature: "inout varRef, tensor indices, tensor updates", dtypes: floats int8 uint8 int32}

aclnnAddbmm: {signature: "tensor self, tensor batch1, tensor batch2, scalar beta, scalar alpha, out out, int8 cubeMathType", dtypes: floats}
aclnnInplaceAddbmm: {signature: "inout selfRef, tensor batch1, tensor batch2, scalar beta, scalar alpha, int8 cubeMathType", dtypes: floats}
aclnnAddmm: {signature: "tensor self, tensor mat1, tensor mat2, scalar beta, scalar alpha, out out, int8 cubeMathType", dtypes: floats}
aclnnInplaceAddmm: {signature: "inout selfRef, tensor mat1, tensor mat2, scalar beta, scalar alpha, int8 cubeMathType", dtypes: floats}
aclnnAddmv: {signature: "tensor self, tensor mat, tensor vec, scalar alpha, scalar beta, out out, int8 cubeMathType", dtypes: floats fp64 ints bool}
aclnnBaddbmm: {signature: "tensor self, tensor batch1, tensor batch2, scalar beta, scalar alpha, out out, int8 cubeMathType", dtypes: floats}
aclnnInplaceBaddbmm: {signature: "inout selfRef, tensor batch1, tensor batch2, scalar beta, scalar alpha, int8 cubeMathType", dtypes: floats}
aclnnBatchMatMul: {signature: "tensor self, tensor mat2, out out, int8 cubeMathType", dtypes: floats}
aclnnEinsum: {signature: "tensors tensors, string equation, out output", dtypes: fp16 fp32 int16 int32 int64 uints}
aclnnGemm: {signature: "tensor A, tensor B, tensor C, float alpha, float beta, int64 transA, int64 transB, out out, int8 cubeMathType", dtypes: floats}
aclnnMatmul: {signature: "tensor self, tensor mat2, out out, int8 cubeMathType", dtypes: floats}
aclnnMm: {signature: "tensor self, tensor mat2, out out, int8 cubeMathType", dtypes: floats}
aclnnMv: {signature: "tensor self, tensor vec, out out, int8 cubeMathType", dtypes: floats}

aclnnBitwiseAndScalar: {signature: "tensor self, scalar other, out out", dtypes: ints uint16 bool}
aclnnInplaceBitwiseAndScalar: {signature: "inout selfRef, scalar other", dtypes: ints uint16 bool}
aclnnBitwiseAndTensor: {signature: "tensor self, tensor other, out out", dtypes: ints uint16 bool}
aclnnInplaceBitwiseAndTensor: {signature: "inout selfRef, tensor other", dtypes: ints uint16 bool}
aclnnBitwiseNot: {signature: "tensor self, out out", dtypes: ints bool}
aclnnBitwiseOrScalar: {signature: "tensor self, scalar other, out out", dtypes: ints uints bool}
aclnnInplaceBitwiseOrScalar: {signature: "inout selfRef, scalar other", dtypes: ints uints bool}
aclnnBitwiseOrTensor: {signature: "tensor self, tensor other, out out", dtypes: ints uints bool}
aclnnInplaceBitwiseOrTensor: {signature: "inout selfRef, tensor other", dtypes: ints uints bool}
aclnnBitwiseXorScalar: {signature: "tensor self, scalar other, out out", dtypes: ints uints bool}
aclnnInplaceBitwiseXorScalar: {signature: "inout selfRef, scalar other", dtypes: ints uints bool}
aclnnBitwiseXorTensor: {signature: "tensor self, tensor other, out out", dtypes: ints uints bool}
aclnnInplaceBitwiseXorTensor: {signature: "inout selfRef, tensor other", dtypes: ints uints bool}
aclnnEqScalar: {signature: "tensor self, scalar other, out out", dtypes: floats fp64 ints bool complex uint32 uint64}
aclnnInplaceEqScalar: {signature: "inout selfRef, scalar other", dtypes: floats fp64 ints bool complex uint32 uint64}
aclnnEqTensor: {signature: "tensor self, tensor other, out out", dtypes: floats fp64 ints bool complex uint32 uint64}
aclnnInplaceEqTensor: {signature: "inout selfRef, tensor other", dtypes: floats fp64 ints bool complex uint32 uint64}
aclnnEqual: {signature: "tensor self, tensor other, out out", dtypes: floats fp64 ints bool uints}
aclnnGeScalar: {signature: "tensor self, scalar other, out out", dtypes: floats fp64 ints bool uints}
aclnnInplaceGeScalar: {signature: "inout selfRef, scalar other", dtypes: floats fp64 ints bool uints}
aclnnGeTensor: {signature: "tensor self, tensor other, out out", dtypes: floats fp64 ints bool uints}
aclnnInplaceGeTensor: {signature: "inout selfRef, tensor other", dtypes: floats fp64 ints bool uints}
aclnnGtScalar: {signature: "tensor self, scalar other, out out", dtypes: floats fp64 ints bool uints}
aclnnInplaceGtScalar: {signature: "inout selfRef, scalar other", dtypes: floats fp64 ints bool uints}
aclnnGtTensor: {signature: "tensor self, tensor other, out out", dtypes: floats fp64 ints bool uints}
aclnnInplaceGtTensor: {signature: "inout selfRef, tensor other", dtypes: floats fp64 ints bool uints}
aclnnIsClose: {signature: "tensor self, tensor other, double rtol, double atol, bool equalNan, out out", dtypes: floats fp64 ints bool}
aclnnIsFinite: {signature: "tensor self, out out", dtypes: floats fp64 ints bool}
aclnnIsInf: {signature: "tensor x, out out", dtypes: floats fp64 ints bool}
aclnnIsNegInf: {signature: "tensor self, out out", dtypes: floats fp64 ints bool}
aclnnIsPosInf: {signature: "tensor self, out out", dtypes: floats fp64 ints bool}
aclnnLeScalar: {signature: "tensor self, scalar other, out out", dtypes: floats fp64 ints bool uint16 uint64}
aclnnInplaceLeScalar: {signature: "inout selfRef, scalar other", dtypes: floats fp64 ints bool uint16 uint64}
aclnnLeTensor: {signature: "tensor self, tensor other, out out", dtypes: floats fp64 ints bool uint16 uint64}
aclnnInplaceLeTensor: {signature: "inout selfRef, tensor other", dtypes: floats fp64 ints bool uint16 uint64}
aclnnLogicalAnd: {signature: "tensor self, tensor other, out out", dtypes: floats fp64 ints bool complex}
aclnnInplaceLogicalAnd: {signature: "inout selfRef, tensor other", dtypes: floats fp64 ints bool complex}
aclnnLogicalNot: {signature: "tensor self, out out", dtypes: floats fp64 ints bool}
aclnnInplaceLogicalNot: {signature: "inout selfRef", dtypes: floats fp64 ints bool}
aclnnLogicalOr: {signature: "tensor self, tensor other, out out", dtypes: floats fp64 ints bool complex}
aclnnInplaceLogicalOr: {signature: "inout selfRef, tensor other", dtypes: floats fp64 ints bool complex}
aclnnLogicalXor: {signature: "tensor self, tensor other, out out", dtypes: floats fp64 ints bool complex}
aclnnLtScalar: {signature: "tensor self, scalar other, out out", dtypes: floats fp64 ints bool uints}
aclnnInplaceLtScalar: {signature: "inout selfRef, scalar other", dtypes: floats fp64 ints bool uints}
aclnnLtTensor: {signature: "tensor self, tensor other, out out", dtypes: floats fp64 ints bool uints}
aclnnInplaceLtTensor: {signature: "inout selfRef, tensor other", dtypes: floats fp64 ints bool uints}
aclnnNeScalar: {signature: "tensor self, scalar other, out out", dtypes: floats fp64 ints bool complex uint64}
aclnnInplaceNeScalar: {signature: "inout selfRef, scalar other", dtypes: floats fp64 ints bool complex uint64}
aclnnNeTensor: {signature: "tensor self, tensor other, out out", dtypes: floats fp64 ints bool complex uint64}
aclnnInplaceNeTensor: {signature: "inout selfRef, tensor other", dtypes: floats fp64 ints bool complex uint64}
aclnnSignbit: {signature: "tensor self, out out", dtypes: floats fp64 ints bool uints}
aclnnSignBitsPack: {signature: "tensor self, int64 size, out out", dtypes: fp16 fp32}

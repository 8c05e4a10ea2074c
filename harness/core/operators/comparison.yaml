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
aclnnEqScalar: {signature: "tensor self, scalar other, out out", dtypes: floats fp64 ints bool complex uint32 uint64, exact: true}
aclnnInplaceEqScalar: {signature: "inout selfRef, scalar other", dtypes: floats fp64 ints bool complex uint32 uint64, exact: true}
aclnnEqTensor: {signature: "tensor self, tensor other, out out", dtypes: floats fp64 ints bool complex uint32 uint64, exact: true}
aclnnInplaceEqTensor: {signature: "inout selfRef, tensor other", dtypes: floats fp64 ints bool complex uint32 uint64, exact: true}
aclnnEqual: {signature: "tensor self, tensor other, out out", dtypes: floats fp64 ints bool uints, exact: true}
aclnnGeScalar: {signature: "tensor self, scalar other, out out", dtypes: floats fp64 ints bool uints, exact: true}
aclnnInplaceGeScalar: {signature: "inout selfRef, scalar other", dtypes: floats fp64 ints bool uints, exact: true}
aclnnGeTensor: {signature: "tensor self, tensor other, out out", dtypes: floats fp64 ints bool uints, exact: true}
aclnnInplaceGeTensor: {signature: "inout selfRef, tensor other", dtypes: floats fp64 ints bool uints, exact: true}
aclnnGtScalar: {signature: "tensor self, scalar other, out out", dtypes: floats fp64 ints bool uints, exact: true}
aclnnInplaceGtScalar: {signature: "inout selfRef, scalar other", dtypes: floats fp64 ints bool uints, exact: true}
aclnnGtTensor: {signature: "tensor self, tensor other, out out", dtypes: floats fp64 ints bool uints, exact: true}
aclnnInplaceGtTensor: {signature: "inout selfRef, tensor other", dtypes: floats fp64 ints bool uints, exact: true}
aclnnIsClose: {signature: "tensor self, tensor other, double rtol, double atol, bool equalNan, out out", dtypes: floats fp64 ints bool}
aclnnIsFinite: {signature: "tensor self, out out", dtypes: floats fp64 ints bool, exact: true}
aclnnIsInf: {signature: "tensor x, out out", dtypes: floats fp64 ints bool, exact: true}
aclnnIsNegInf: {signature: "tensor self, out out", dtypes: floats fp64 ints bool, exact: true}
aclnnIsPosInf: {signature: "tensor self, out out", dtypes: floats fp64 ints bool, exact: true}
aclnnLeScalar: {signature: "tensor self, scalar other, out out", dtypes: floats fp64 ints bool uint16 uint64, exact: true}
aclnnInplaceLeScalar: {signature: "inout selfRef, scalar other", dtypes: floats fp64 ints bool uint16 uint64, exact: true}
aclnnLeTensor: {signature: "tensor self, tensor other, out out", dtypes: floats fp64 ints bool uint16 uint64, exact: true}
aclnnInplaceLeTensor: {signature: "inout selfRef, tensor other", dtypes: floats fp64 ints bool uint16 uint64, exact: true}
aclnnLogicalAnd: {signature: "tensor self, tensor other, out out", dtypes: floats fp64 ints bool complex, exact: true}
aclnnInplaceLogicalAnd: {signature: "inout selfRef, tensor other", dtypes: floats fp64 ints bool complex, exact: true}
aclnnLogicalNot: {signature: "tensor self, out out", dtypes: floats fp64 ints bool, exact: true}
aclnnInplaceLogicalNot: {signature: "inout selfRef", dtypes: floats fp64 ints bool, exact: true}
aclnnLogicalOr: {signature: "tensor self, tensor other, out out", dtypes: floats fp64 ints bool complex, exact: true}
aclnnInplaceLogicalOr: {signature: "inout selfRef, tensor other", dtypes: floats fp64 ints bool complex, exact: true}
aclnnLogicalXor: {signature: "tensor self, tensor other, out out", dtypes: floats fp64 ints bool complex, exact: true}
aclnnLtScalar: {signature: "tensor self, scalar other, out out", dtypes: floats fp64 ints bool uints, exact: true}
aclnnInplaceLtScalar: {signature: "inout selfRef, scalar other", dtypes: floats fp64 ints bool uints, exact: true}
aclnnLtTensor: {signature: "tensor self, tensor other, out out", dtypes: floats fp64 ints bool uints, exact: true}
aclnnInplaceLtTensor: {signature: "inout selfRef, tensor other", dtypes: floats fp64 ints bool uints, exact: true}
aclnnNeScalar: {signature: "tensor self, scalar other, out out", dtypes: floats fp64 ints bool complex uint64, exact: true}
aclnnInplaceNeScalar: {signature: "inout selfRef, scalar other", dtypes: floats fp64 ints bool complex uint64, exact: true}
aclnnNeTensor: {signature: "tensor self, tensor other, out out", dtypes: floats fp64 ints bool complex uint64, exact: true}
aclnnInplaceNeTensor: {signature: "inout selfRef, tensor other", dtypes: floats fp64 ints bool complex uint64, exact: true}
aclnnSignbit: {signature: "tensor self, out out", dtypes: floats fp64 ints bool uints, exact: true}
aclnnSignBitsPack: {signature: "tensor self, int64 size, out out", dtypes: fp16 fp32, exact: true}

aclnnAbs: {signature: "tensor self, out out", dtypes: floats fp64 ints bool complex32 complex64, exact: real}
aclnnAcos: {signature: "tensor input, out out", dtypes: floats fp64 ints bool}
aclnnInplaceAcos: {signature: "inout inputRef", dtypes: floats fp64}
aclnnAcosh: {signature: "tensor self, out out", dtypes: floats fp64 ints bool complex}
aclnnInplaceAcosh: {signature: "inout selfRef", dtypes: floats fp64 complex}
aclnnAngleV2: {signature: "tensor x, out out", dtypes: floats ints bool complex64}
aclnnAsin: {signature: "tensor self, out out", dtypes: floats fp64 ints bool}
aclnnInplaceAsin: {signature: "inout selfRef", dtypes: floats fp64}
aclnnAsinh: {signature: "tensor input, out out", dtypes: floats fp64 ints bool complex}
aclnnInplaceAsinh: {signature: "inout inputRef", dtypes: floats fp64 complex}
aclnnAtan: {signature: "tensor input, out out", dtypes: floats fp64 ints bool}
aclnnInplaceAtan: {signature: "inout inputRef", dtypes: floats fp64}
aclnnAtanh: {signature: "tensor input, out out", dtypes: floats fp64 ints bool complex}
aclnnInplaceAtanh: {signature: "inout inputRef", dtypes: floats fp64 complex}
aclnnCast: {signature: "tensor self, dtype dtype, out out", dtypes: floats fp64 ints bool complex uints fp8 complex32, exact: true}
aclnnCeil: {signature: "tensor self, out out", dtypes: floats fp64, exact: true}
aclnnInplaceCeil: {signature: "inout selfRef", dtypes: floats fp64, exact: true}
aclnnCos: {signature: "tensor input, out out", dtypes: floats fp64 ints bool complex}
aclnnInplaceCos: {signature: "inout inputRef", dtypes: floats fp64 complex}
aclnnCosh: {signature: "tensor self, out out", dtypes: floats fp64 ints bool complex}
aclnnInplaceCosh: {signature: "inout selfRef", dtypes: floats fp64 complex}
aclnnDigamma: {signature: "tensor self, out out", dtypes: fp16 fp32 fp64}
aclnnErf: {signature: "tensor self, out out", dtypes: floats fp64 int64 bool}
aclnnInplaceErf: {signature: "inout selfRef", dtypes: floats fp64}
aclnnErfc: {signature: "tensor self, out out", dtypes: floats fp64 int64 bool}
aclnnInplaceErfc: {signature: "inout selfRef", dtypes: floats fp64}
aclnnExp: {signature: "tensor self, out out", dtypes: floats fp64 int64 bool complex}
aclnnInplaceExp: {signature: "inout selfRef", dtypes: floats fp64 complex}
aclnnExp2: {signature: "tensor self, out out", dtypes: floats fp64 ints bool}
aclnnInplaceExp2: {signature: "inout selfRef", dtypes: floats fp64}
aclnnExpm1: {signature: "tensor self, out out", dtypes: floats int64 bool}
aclnnInplaceExpm1: {signature: "inout selfRef", dtypes: floats}
aclnnFloor: {signature: "tensor self, out out", dtypes: floats fp64 ints uints, exact: true}
aclnnInplaceFloor: {signature: "inout selfRef", dtypes: floats fp64 ints uints, exact: true}
aclnnFrac: {signature: "tensor input, out out", dtypes: floats ints, exact: true}
aclnnInplaceFrac: {signature: "inout inputRef", dtypes: floats ints, exact: true}
aclnnLgamma: {signature: "tensor self, out out", dtypes: fp16 fp32 fp64}
aclnnLog: {signature: "tensor self, out out", dtypes: floats fp64 ints bool complex}
aclnnInplaceLog: {signature: "inout selfRef", dtypes: floats fp64 complex}
aclnnLog10: {signature: "tensor self, out out", dtypes: floats fp64 ints bool complex}
aclnnInplaceLog10: {signature: "inout selfRef", dtypes: floats fp64 complex}
aclnnLog1p: {signature: "tensor self, out out", dtypes: floats fp64 ints bool}
aclnnInplaceLog1p: {signature: "inout selfRef", dtypes: floats fp64}
aclnnLog2: {signature: "tensor self, out out", dtypes: floats fp64 ints bool complex}
aclnnInplaceLog2: {signature: "inout selfRef", dtypes: floats fp64 complex}
aclnnNanToNum: {signature: "tensor self, float nan, float posinf, float neginf, out out", dtypes: floats ints bool, exact: true}
aclnnInplaceNanToNum: {signature: "inout selfRef, float nan, float posinf, float neginf", dtypes: floats ints bool, exact: true}
aclnnNeg: {signature: "tensor self, out out", dtypes: floats fp64 int8 int32 int64 complex, exact: true}
aclnnInplaceNeg: {signature: "inout selfRef", dtypes: floats fp64 int8 int32 int64 complex, exact: true}
aclnnReal: {signature: "tensor self, out out", dtypes: fp16 fp32 complex complex32, exact: true}
aclnnReciprocal: {signature: "tensor self, out out", dtypes: floats fp64 ints bool complex}
aclnnInplaceReciprocal: {signature: "inout selfRef", dtypes: floats fp64 complex}
aclnnRound: {signature: "tensor self, out out", dtypes: floats fp64 int32 int64, exact: true}
aclnnInplaceRound: {signature: "inout selfRef", dtypes: floats fp64 int32 int64, exact: true}
aclnnRoundDecimals: {signature: "tensor self, int64 decimals, out out", dtypes: floats fp64 int32 int64}
aclnnInplaceRoundDecimals: {signature: "inout selfRef, int64 decimals", dtypes: floats fp64 int32 int64}
aclnnRsqrt: {signature: "tensor self, out out", dtypes: floats fp64 ints bool complex}
aclnnInplaceRsqrt: {signature: "inout selfRef", dtypes: floats fp64 complex}
aclnnSign: {signature: "tensor self, out result", dtypes: floats fp64 int32 int64 bool complex, exact: real}
aclnnSin: {signature: "tensor self, out out", dtypes: floats fp64 ints bool complex}
aclnnInplaceSin: {signature: "inout selfRef", dtypes: floats}
aclnnSinc: {signature: "tensor self, out out", dtypes: floats fp64 ints bool}
aclnnInplaceSinc: {signature: "inout selfRef", dtypes: floats fp64}
aclnnSinh: {signature: "tensor self, out out", dtypes: floats fp64 ints bool complex}
aclnnInplaceSinh: {signature: "inout selfRef", dtypes: floats fp64 complex}
aclnnSqrt: {signature: "tensor self, out out", dtypes: floats fp64 ints bool complex}
aclnnInplaceSqrt: {signature: "inout self", dtypes: floats fp64 complex}
aclnnSquare: {signature: "tensor self, out out", dtypes: floats int32 int64}
aclnnTan: {signature: "tensor self, out out", dtypes: floats fp64 ints bool complex}
aclnnInplaceTan: {signature: "inout selfRef", dtypes: floats fp64 complex}
aclnnTanh: {signature: "tensor self, out out", dtypes: floats ints bool}
aclnnInplaceTanh: {signature: "inout selfRef", dtypes: floats}
aclnnTrunc: {signature: "tensor self, out out", dtypes: floats int8 int32 uint8, exact: true}
aclnnInplaceTrunc: {signature: "inout selfRef", dtypes: floats, exact: true}

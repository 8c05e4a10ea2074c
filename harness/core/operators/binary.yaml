aclnnAcosGradV2: {signature: "tensor y, tensor dy, out z", dtypes: floats}
aclnnAdd: {signature: "tensor self, tensor other, scalar alpha, out out", dtypes: floats fp64 ints bool complex}
aclnnInplaceAdd: {signature: "inout selfRef, tensor other, scalar alpha", dtypes: floats fp64 ints bool complex}
aclnnAddcdiv: {signature: "tensor self, tensor tensor1, tensor tensor2, scalar value, out out", dtypes: floats fp64 int64}
aclnnInplaceAddcdiv: {signature: "inout selfRef, tensor tensor1, tensor tensor2, scalar value", dtypes: floats fp64 int64}
aclnnAddcmul: {signature: "tensor self, tensor tensor1, tensor tensor2, scalar value, out out", dtypes: floats fp64 int8 int32 int64 uint8}
aclnnInplaceAddcmul: {signature: "inout selfRef, tensor tensor1, tensor tensor2, scalar value", dtypes: floats fp64 int8 int32 int64 uint8}
aclnnAddMatMatElementsPlus: {signature: "tensor c, tensor a, tensor b, tensor beta, tensor alpha, out cOut", dtypes: floats}
aclnnAddN: {signature: "tensors tensors, out out", dtypes: floats int32 int64}
aclnnAdds: {signature: "tensor self, scalar other, scalar alpha, out out", dtypes: floats fp64 ints bool complex}
aclnnInplaceAdds: {signature: "inout selfRef, scalar other, scalar alpha", dtypes: floats fp64 ints bool}
aclnnAddV3: {signature: "scalar self, tensor other, scalar alpha, out out", dtypes: floats int8 int32}
aclnnAtan2: {signature: "tensor self, tensor other, out out", dtypes: floats fp64 ints bool}
aclnnInplaceAtan2: {signature: "inout selfRef, tensor other", dtypes: floats fp64}
aclnnClamp: {signature: "tensor self, scalar? clipValueMin, scalar? clipValueMax, out out", dtypes: floats fp64 ints bool, exact: true}
aclnnClampMax: {signature: "tensor self, scalar clipValueMax, out out", dtypes: floats fp64 ints, exact: true}
aclnnInplaceClampMax: {signature: "inout selfRef, scalar clipValueMax", dtypes: floats fp64 ints, exact: true}
aclnnClampMaxTensor: {signature: "tensor self, tensor max, out out", dtypes: floats fp64 ints, exact: true}
aclnnInplaceClampMaxTensor: {signature: "inout selfRef, tensor max", dtypes: floats fp64 ints, exact: true}
aclnnClampMin: {signature: "tensor self, scalar clipValueMin, out out", dtypes: floats fp64 ints, exact: true}
aclnnClampMinTensor: {signature: "tensor self, tensor clipValueMin, out out", dtypes: floats fp64 ints, exact: true}
aclnnInplaceClampMinTensor: {signature: "inout selfRef, tensor clipValueMin", dtypes: floats fp64 ints, exact: true}
aclnnClampTensor: {signature: "tensor self, tensor? clipValueMin, tensor? clipValueMax, out out", dtypes: floats fp64 ints, exact: true}
aclnnComplex: {signature: "tensor real, tensor imag, out out", dtypes: fp16 fp32 fp64, exact: true}
aclnnDiv: {signature: "tensor self, tensor other, out out", dtypes: floats fp64 ints bool complex}
aclnnInplaceDiv: {signature: "inout selfRef, tensor other", dtypes: floats fp64 complex}
aclnnDivMod: {signature: "tensor self, tensor other, int32 mode, out out", dtypes: floats fp64 ints bool complex}
aclnnInplaceDivMod: {signature: "inout selfRef, tensor other, int32 mode", dtypes: floats fp64 ints bool complex}
aclnnDivMods: {signature: "tensor self, scalar other, int32 mode, out out", dtypes: floats fp64 ints bool complex}
aclnnInplaceDivMods: {signature: "inout selfRef, scalar other, int32 mode", dtypes: floats fp64 ints bool complex}
aclnnDivs: {signature: "tensor self, scalar other, out out", dtypes: floats fp64 ints bool complex}
aclnnInplaceDivs: {signature: "inout selfRef, scalar other", dtypes: floats fp64 complex}
aclnnFloorDivide: {signature: "tensor self, tensor other, out out", dtypes: floats fp64 ints bool}
aclnnInplaceFloorDivide: {signature: "inout selfRef, tensor other", dtypes: floats fp64 ints bool}
aclnnFloorDivides: {signature: "tensor self, scalar other, out out", dtypes: floats fp64 ints bool}
aclnnInplaceFloorDivides: {signature: "inout selfRef, scalar other", dtypes: floats fp64 ints bool}
aclnnFmodScalar: {signature: "tensor self, scalar other, out out", dtypes: floats fp64 int32 int64 int8 uint8}
aclnnInplaceFmodScalar: {signature: "inout selfRef, scalar other", dtypes: floats fp64 int32 int64 int8 uint8}
aclnnFmodTensor: {signature: "tensor self, tensor other, out out", dtypes: floats fp64 int32 int64 int8 uint8}
aclnnInplaceFmodTensor: {signature: "inout selfRef, tensor other", dtypes: floats fp64 int32 int64 int8 uint8}
aclnnFusedMulAddN: {signature: "tensor x1, tensor x2, tensor x3, out y", dtypes: floats int16 int32}
aclnnGcd: {signature: "tensor self, tensor other, out out", dtypes: ints}
aclnnHardtanh: {signature: "tensor self, scalar clipValueMin, scalar clipValueMax, out out", dtypes: floats fp64 ints, exact: true}
aclnnInplaceHardtanh: {signature: "inout selfRef, scalar clipValueMin, scalar clipValueMax", dtypes: floats fp64 ints, exact: true}
aclnnLeftShift: {signature: "tensor self, tensor shiftBits, out out", dtypes: ints uints}
aclnnLeftShifts: {signature: "tensor self, scalar shiftBits, out out", dtypes: ints uints}
aclnnLerp: {signature: "tensor self, tensor end, tensor weight, out out", dtypes: floats}
aclnnInplaceLerp: {signature: "inout selfRef, tensor end, tensor weight", dtypes: floats}
aclnnLerps: {signature: "tensor self, tensor end, scalar weight, out out", dtypes: floats}
aclnnInplaceLerps: {signature: "inout selfRef, tensor end, scalar weight", dtypes: floats}
aclnnLogAddExp: {signature: "tensor self, tensor other, out out", dtypes: floats fp64 ints bool uints}
aclnnLogAddExp2: {signature: "tensor self, tensor other, out out", dtypes: floats fp64 ints bool uints}
aclnnMaximum: {signature: "tensor self, tensor other, out out", dtypes: floats fp64 ints bool, exact: true}
aclnnMaxN: {signature: "tensors tensors, out out", dtypes: floats int8 int32 int64, exact: true}
aclnnMinimum: {signature: "tensor self, tensor other, out out", dtypes: floats fp64 ints bool, exact: true}
aclnnMinN: {signature: "tensors tensors, out out", dtypes: floats int8 int32 int64 uint8, exact: true}
aclnnMul: {signature: "tensor self, tensor other, out out", dtypes: floats fp64 ints bool complex}
aclnnInplaceMul: {signature: "inout selfRef, tensor other", dtypes: floats fp64 ints bool complex}
aclnnMuls: {signature: "tensor self, scalar other, out out", dtypes: floats fp64 ints bool complex}
aclnnInplaceMuls: {signature: "inout selfRef, scalar other", dtypes: floats fp64 ints bool complex}
aclnnPolar: {signature: "tensor input, tensor angle, out out", dtypes: fp32}
aclnnPowScalarTensor: {signature: "scalar self, tensor exponent, out out", dtypes: floats fp64 ints complex}
aclnnPowTensorScalar: {signature: "tensor self, scalar exponent, out out", dtypes: floats fp64 ints bool complex}
aclnnInplacePowTensorScalar: {signature: "inout self, scalar exponent", dtypes: floats fp64 ints bool complex}
aclnnPowTensorTensor: {signature: "tensor self, tensor exponent, out out", dtypes: floats fp64 ints bool complex}
aclnnInplacePowTensorTensor: {signature: "inout self, tensor exponent", dtypes: floats fp64 ints bool complex}
aclnnRemainderScalarTensor: {signature: "scalar self, tensor other, out out", dtypes: floats fp64 int32 int64}
aclnnRemainderTensorScalar: {signature: "tensor self, scalar other, out out", dtypes: floats fp64 int32 int64}
aclnnInplaceRemainderTensorScalar: {signature: "inout selfRef, scalar other", dtypes: floats fp64 int32 int64}
aclnnRemainderTensorTensor: {signature: "tensor self, tensor other, out out", dtypes: floats fp64 ints bool}
aclnnInplaceRemainderTensorTensor: {signature: "inout selfRef, tensor other", dtypes: floats fp64 ints bool}
aclnnRightShift: {signature: "tensor input, tensor shiftBits, out out", dtypes: ints uints}
aclnnRsub: {signature: "tensor self, tensor other, scalar alpha, out out", dtypes: floats fp64 ints complex}
aclnnRsubs: {signature: "tensor self, scalar other, scalar alpha, out out", dtypes: floats fp64 ints complex}
aclnnSqrtBackward: {signature: "tensor y, tensor dy, out z", dtypes: floats}
aclnnSub: {signature: "tensor self, tensor other, scalar alpha, out out", dtypes: floats fp64 ints bool complex}
aclnnInplaceSub: {signature: "inout selfRef, tensor other, scalar alpha", dtypes: floats fp64 ints bool complex}
aclnnSubs: {signature: "tensor self, scalar other, scalar alpha, out out", dtypes: floats fp64 ints bool complex}
aclnnInplaceSubs: {signature: "inout selfRef, scalar other, scalar alpha", dtypes: floats fp64 ints bool complex}
aclnnSum: {signature: "tensors tensors, out out", dtypes: fp16 fp32 int8 int32 uint8}
aclnnSWhere: {signature: "tensor condition, tensor self, tensor other, out out", dtypes: bool uint8, exact: true}
aclnnTanhBackward: {signature: "tensor gradOutput, tensor output, out gradInput", dtypes: floats fp64}
aclnnXLogYScalarOther: {signature: "tensor self, scalar other, out out", dtypes: floats ints bool}
aclnnInplaceXLogYScalarOther: {signature: "inout selfRef, scalar other", dtypes: floats}
aclnnXLogYScalarSelf: {signature: "scalar self, tensor other, out out", dtypes: floats fp64 ints bool}
aclnnXLogYTensor: {signature: "tensor self, tensor other, out out", dtypes: floats ints bool}
aclnnInplaceXLogYTensor: {signature: "inout selfRef, tensor other", dtypes: floats}

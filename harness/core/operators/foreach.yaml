aclnnForeachAbs: {signature: "tensors x, out tensors out", dtypes: floats, exact: true}
aclnnForeachAcos: {signature: "tensors x, out tensors out", dtypes: floats}
aclnnForeachACosInplace: {signature: "inout tensors x", dtypes: floats}
aclnnForeachAddcdivList: {signature: "tensors x1, tensors x2, tensors x3, tensor scalars, out tensors out", dtypes: floats}
aclnnForeachAddcdivScalar: {signature: "tensors x1, tensors x2, tensors x3, tensor scalar, out tensors out", dtypes: floats}
aclnnForeachAddcdivScalarList: {signature: "tensors x1, tensors x2, tensors x3, tensor scalars, out tensors out", dtypes: floats}
aclnnForeachAddcdivScalarV2: {signature: "tensors x1, tensors x2, tensors x3, scalar scalar, out tensors out", dtypes: floats}
aclnnForeachAddcmulList: {signature: "tensors x1, tensors x2, tensors x3, tensor scalars, out tensors out", dtypes: floats int32}
aclnnForeachAddcmulScalar: {signature: "tensors x1, tensors x2, tensors x3, tensor scalar, out tensors out", dtypes: floats int32}
aclnnForeachAddcmulScalarList: {signature: "tensors x1, tensors x2, tensors x3, tensor scalars, out tensors out", dtypes: floats int32}
aclnnForeachAddcmulScalarV2: {signature: "tensors x1, tensors x2, tensors x3, scalar scalar, out tensors out", dtypes: floats int32}
aclnnForeachAddList: {signature: "tensors x1, tensors x2, tensor alpha, out tensors out", dtypes: floats int8 int16 int32 uint8}
aclnnForeachAddListInplace: {signature: "inout tensors x1, tensors x2, tensor alpha", dtypes: floats int32}
aclnnForeachAddListV2: {signature: "tensors x1, tensors x2, scalar alpha, out tensors out", dtypes: floats int8 int16 int32 uint8}
aclnnForeachAddScalar: {signature: "tensors x, tensor scalar, out tensors out", dtypes: floats int8 int16 int32 uint8}
aclnnForeachAddScalarList: {signature: "tensors x, scalars scalars, out tensors out", dtypes: floats int32}
aclnnForeachAddScalarV2: {signature: "tensors x, scalar scalar, out tensors out", dtypes: floats int8 int16 int32 uint8}
aclnnForeachAsin: {signature: "tensors x, out tensors out", dtypes: floats}
aclnnForeachAtan: {signature: "tensors x, out tensors out", dtypes: floats}
aclnnForeachCopy: {signature: "tensors x, out tensors out", dtypes: floats fp64 ints bool uint16 uint32, exact: true}
aclnnForeachCos: {signature: "tensors x, out tensors out", dtypes: floats}
aclnnForeachCosh: {signature: "tensors x, out tensors out", dtypes: floats}
aclnnForeachDivList: {signature: "tensors x1, tensors x2, out tensors out", dtypes: floats}
aclnnForeachDivListInplace: {signature: "inout tensors x1, tensors x2", dtypes: floats}
aclnnForeachDivScalar: {signature: "tensors x, tensor scalar, out tensors out", dtypes: floats}
aclnnForeachDivScalarList: {signature: "tensors x, scalars scalars, out tensors out", dtypes: floats}
aclnnForeachDivScalarV2: {signature: "tensors x, scalar scalar, out tensors out", dtypes: floats}
aclnnForeachErf: {signature: "tensors x, out tensors out", dtypes: floats}
aclnnForeachErfc: {signature: "tensors x, out tensors out", dtypes: floats}
aclnnForeachExp: {signature: "tensors x, out tensors out", dtypes: floats int8 int16 uint8}
aclnnForeachExpm1: {signature: "tensors x, out tensors out", dtypes: floats int8 int16 uint8}
aclnnForeachLerpList: {signature: "tensors x1, tensors x2, tensors weight, out tensors out", dtypes: floats}
aclnnForeachLerpScalar: {signature: "tensors x1, tensors x2, scalar weight, out tensors out", dtypes: floats}
aclnnForeachLog: {signature: "tensors x, out tensors out", dtypes: floats}
aclnnForeachLogInplace: {signature: "inout tensors x", dtypes: floats}
aclnnForeachLog10: {signature: "tensors x, out tensors out", dtypes: floats}
aclnnForeachLog1p: {signature: "tensors x, out tensors out", dtypes: floats}
aclnnForeachLog2: {signature: "tensors x, out tensors out", dtypes: floats}
aclnnForeachMaximumList: {signature: "tensors x1, tensors x2, out tensors out", dtypes: floats int32, exact: true}
aclnnForeachMaximumScalar: {signature: "tensors x, tensor scalar, out tensors out", dtypes: floats int32, exact: true}
aclnnForeachMaximumScalarList: {signature: "tensors x, scalars scalars, out tensors out", dtypes: floats int32, exact: true}
aclnnForeachMaximumScalarV2: {signature: "tensors x, scalar scalar, out tensors out", dtypes: floats int32, exact: true}
aclnnForeachMinimumList: {signature: "tensors x1, tensors x2, out tensors out", dtypes: floats int32, exact: true}
aclnnForeachMinimumScalar: {signature: "tensors x, tensor scalar, out tensors out", dtypes: floats int32, exact: true}
aclnnForeachMinimumScalarList: {signature: "tensors x, scalars scalars, out tensors out", dtypes: floats int32, exact: true}
aclnnForeachMinimumScalarV2: {signature: "tensors x, scalar scalar, out tensors out", dtypes: floats int32, exact: true}
aclnnForeachMulList: {signature: "tensors x1, tensors x2, out tensors out", dtypes: floats int8 int16 int32 uint8}
aclnnForeachMulListInplace: {signature: "inout tensors x1, tensors x2", dtypes: floats int32}
aclnnForeachMulScalar: {signature: "tensors x, tensor scalar, out tensors out", dtypes: floats int32}
aclnnForeachMulScalarInplace: {signature: "inout tensors x, tensor scalar", dtypes: floats int32}
aclnnForeachMulScalarList: {signature: "tensors x, scalars scalars, out tensors out", dtypes: floats int32}
aclnnForeachMulScalarV2: {signature: "tensors x, scalar scalar, out tensors out", dtypes: floats int32}
aclnnForeachNeg: {signature: "tensors x, out tensors out", dtypes: floats int8 int16 int32 uint8, exact: true}
aclnnForeachNorm: {signature: "tensors x, scalar scalar, out tensors out", dtypes: floats}
aclnnForeachPowList: {signature: "tensors x1, tensors x2, out tensors out", dtypes: floats int32}
aclnnForeachPowScalar: {signature: "tensors x, tensor scalar, out tensors out", dtypes: floats int32}
aclnnForeachPowScalarAndTensor: {signature: "scalar scalar, tensors x, out tensors out", dtypes: floats int32}
aclnnForeachPowScalarList: {signature: "tensors x, scalars scalars, out tensors out", dtypes: floats int32}
aclnnForeachPowScalarV2: {signature: "tensors x, scalar scalar, out tensors out", dtypes: floats}
aclnnForeachReciprocal: {signature: "tensors x, out tensors out", dtypes: floats}
aclnnForeachRoundOffNumber: {signature: "tensors x, tensor roundMode, out tensors out", dtypes: floats int16, exact: true}
aclnnForeachRoundOffNumberV2: {signature: "tensors x, scalar roundMode, out tensors out", dtypes: floats int16, exact: true}
aclnnForeachSigmoid: {signature: "tensors x, out tensors out", dtypes: floats}
aclnnForeachSign: {signature: "tensors x, out tensors out", dtypes: floats int8 int32 int64, exact: true}
aclnnForeachSin: {signature: "tensors x, out tensors out", dtypes: floats}
aclnnForeachSinh: {signature: "tensors x, out tensors out", dtypes: floats}
aclnnForeachSqrt: {signature: "tensors x, out tensors out", dtypes: floats}
aclnnForeachSubList: {signature: "tensors x1, tensors x2, tensor alpha, out tensors out", dtypes: floats int8 int16 int32 uint8}
aclnnForeachSubListInplace: {signature: "inout tensors x1, tensors x2, tensor alpha", dtypes: floats int32}
aclnnForeachSubListV2: {signature: "tensors x1, tensors x2, scalar alpha, out tensors out", dtypes: floats int8 int16 int32 uint8}
aclnnForeachSubScalar: {signature: "tensors x, tensor scalar, out tensors out", dtypes: floats int32}
aclnnForeachSubScalarInplace: {signature: "inout tensors x, tensor scalar", dtypes: floats int32}
aclnnForeachSubScalarList: {signature: "tensors x, scalars scalars, out tensors out", dtypes: floats int32}
aclnnForeachSubScalarV2: {signature: "tensors x, scalar scalar, out tensors out", dtypes: floats int32}
aclnnForeachTan: {signature: "tensors x, out tensors out", dtypes: floats}
aclnnForeachTanh: {signature: "tensors x, out tensors out", dtypes: floats}
aclnnForeachZeroInplace: {signature: "inout tensors x", dtypes: floats int16 int32, exact: true}

# Comparisons. The values come from a short range, so that many are equal.
defaults: {shape: [3, 37], range: [0, 3]}
cases:
  - name: tensors
    matrix: {op: [EqTensor, NeTensor, GtTensor, GeTensor, LtTensor, LeTensor], dtype: [int32, uint64, bool]}
    inputs: {self: {}, other: {shape: [37]}}
  - name: floats
    matrix: {op: [EqTensor, NeTensor, GtTensor, GeTensor, LtTensor, LeTensor], dtype: [fp16, fp32]}
    inputs:
      self: &left {shape: [9], values: [1, 2, nan, inf, -0.0, 3, -inf, 0.5, 7]}
      other: &right {shape: [9], values: [1, 3, nan, inf, 0, 2, 4, 0.25, 7]}
  - name: scalar
    matrix:
      op: [EqScalar, NeScalar, GtScalar, GeScalar, LtScalar, LeScalar]
      with:
        int8: {dtype: int8, params.other: 1}
        int64: {dtype: int64, params.other: 2.0}
    inputs: {self: {}}
  - name: other_dtypes
    op: GeTensor
    matrix: {dtype: [bf16, fp64, int16, uint8, uint16, uint32]}
    inputs: {self: {}, other: {}}
  - {name: unsigned_order, op: LtTensor, dtype: uint64, range: full, inputs: {self: {}, other: {}}}
  - name: complex
    op: EqTensor
    matrix: {dtype: [complex64, complex128]}
    inputs: {self: {shape: [3], values: [1+2j, 1+2j, 3j]}, other: {shape: [3], values: [1+2j, 1-2j, 3]}}
  - name: tensors_in_place
    matrix: {op: [InplaceEqTensor, InplaceNeTensor, InplaceGtTensor, InplaceGeTensor, InplaceLtTensor, InplaceLeTensor]}
    inputs: {selfRef: *left, other: *right}
  - name: scalar_in_place
    dtype: int32
    matrix:
      op: [InplaceEqScalar, InplaceNeScalar, InplaceGtScalar, InplaceGeScalar, InplaceLtScalar, InplaceLeScalar]
      params.other: [1, 2]
    inputs: {selfRef: {}}

  - name: classify
    matrix: {op: [IsFinite, IsPosInf, IsNegInf, Signbit], dtype: &floats [fp16, bf16, fp32]}
    inputs: {self: &special {shape: [9], values: [1, -inf, nan, inf, -0.0, 3, -2, -inf, inf]}}
  - {name: infinite, op: IsInf, matrix: {dtype: *floats}, inputs: {x: *special}}
  - name: close
    op: IsClose
    matrix:
      within:
        relative: {params.rtol: 0.4, params.atol: 0, params.equalNan: false}
        absolute: {params.rtol: 0, params.atol: 0.3, params.equalNan: true}
    inputs: {self: *left, other: *right}
  - name: whole_tensors
    op: Equal
    tags: degenerate  # one truth value
    matrix:
      inputs.other: {same: {values: [1, 2, 3]}, differs: {values: [1, 2, 4]}, shorter: {values: [1, 2]}}
    shape: null
    inputs: {self: {values: [1, 2, 3]}}

  - name: no_common_dtype
    op: GtTensor
    inputs: {self: {dtype: uint32}, other: {dtype: int32}}
    expect: {status: 161002}

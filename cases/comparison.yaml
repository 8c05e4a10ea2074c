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

  # Edges: long rows in views, integers beyond fp32, NaN and infinities, and the smallest shapes.
  - {name: long_eq_tensor, matrix: {op: [EqTensor, NeTensor, GtTensor, LtTensor, LeTensor]}, dtype: int32,
     strided: true, seed: edges, inputs: {self: {shape: [3, 129]}, other: {shape: [129]}}}
  - {name: long_ge_tensor, op: GeTensor, shape: [3, 129], dtype: bf16, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf]}, other: {}}}
  - {name: long_eq_scalar, matrix: {op: [EqScalar, NeScalar, GtScalar, GeScalar, LtScalar, LeScalar]}, dtype: int8,
     strided: true, seed: edges, inputs: {self: {shape: [3, 129]}}, params: {other: 1}}
  - {name: long_inplace_eq_scalar, matrix: {op: [InplaceEqScalar, InplaceNeScalar, InplaceGtScalar, InplaceGeScalar,
     InplaceLtScalar, InplaceLeScalar]}, dtype: int32, strided: true, seed: edges, inputs: {selfRef: {shape: [3, 129]}},
     params: {other: 1}}
  - {name: views_inplace_eq_tensor, matrix: {op: [InplaceEqTensor, InplaceNeTensor, InplaceGtTensor, InplaceGeTensor,
     InplaceLtTensor, InplaceLeTensor]}, strided: true, seed: edges, inputs: {selfRef: {shape: [9],
     values: [1, 2, nan, inf, -0.0, 3, -inf, 0.5, 7]}, other: {shape: [9], values: [1, 3, nan, inf, 0, 2, 4, 0.25, 7]}}}
  - {name: views_is_finite, matrix: {op: [IsFinite, IsPosInf, IsNegInf, Signbit]}, dtype: fp16, strided: true,
     seed: edges, inputs: {self: {shape: [9], values: [1, -inf, nan, inf, -0.0, 3, -2, -inf, inf]}}}
  - {name: views_is_inf, op: IsInf, dtype: fp16, strided: true, seed: edges,
     inputs: {x: {shape: [9], values: [1, -inf, nan, inf, -0.0, 3, -2, -inf, inf]}}}
  - {name: views_is_close, op: IsClose, strided: true, seed: edges, inputs: {self: {shape: [9],
     values: [1, 2, nan, inf, -0.0, 3, -inf, 0.5, 7]}, other: {shape: [9], values: [1, 3, nan, inf, 0, 2, 4, 0.25, 7]}},
     params: {rtol: 0.4, atol: 0, equalNan: false}}
  - {name: views_equal, op: Equal, seed: edges, tags: [degenerate], inputs: {self: {shape: [3], values: [1, 2, 3],
     strides: [2]}, other: {shape: [3], values: [1, 2, 3], strides: [2]}}}
  - {name: large_eq_tensor, matrix: {op: [EqTensor, NeTensor, GtTensor, GeTensor, LtTensor, LeTensor]}, dtype: int32,
     seed: edges,
     inputs: {self: {shape: [3, 37], range: [16777217, 16777225]}, other: {shape: [37], range: [16777217, 16777225]}}}
  - {name: large_gt_scalar, matrix: {op: [GtScalar, GeScalar, LtScalar, LeScalar]}, dtype: int64, seed: edges,
     inputs: {self: {range: [-33554432, 33554432]}}, params: {other: 2.0}}
  - {name: large_inplace_gt_scalar, matrix: {op: [InplaceGtScalar, InplaceGeScalar, InplaceLtScalar, InplaceLeScalar]},
     dtype: int32, seed: edges, inputs: {selfRef: {range: [-33554432, 33554432]}}, params: {other: 1}}
  - {name: zero_d_eq_tensor, matrix: {op: [EqTensor, NeTensor, GtTensor, LtTensor, LeTensor]}, shape: [], dtype: int32,
     tags: [degenerate], inputs: {self: {}, other: {}}}
  - {name: zero_d_ge_tensor, op: GeTensor, shape: [], dtype: bf16, tags: [degenerate], inputs: {self: {}, other: {}}}
  - {name: zero_d_eq_scalar, matrix: {op: [EqScalar, NeScalar, GtScalar, GeScalar, LtScalar, LeScalar]}, dtype: int8,
     tags: [degenerate], inputs: {self: {shape: []}}, params: {other: 1}}
  - {name: zero_d_inplace_eq_scalar, matrix: {op: [InplaceEqScalar, InplaceNeScalar, InplaceGtScalar, InplaceGeScalar,
     InplaceLtScalar, InplaceLeScalar]}, dtype: int32, tags: [degenerate], inputs: {selfRef: {shape: []}},
     params: {other: 1}}
  - {name: one_eq_tensor, matrix: {op: [EqTensor, NeTensor, GtTensor]}, dtype: int32, tags: [degenerate],
     inputs: {self: {shape: [1, 1]}, other: {shape: [1]}}}
  - {name: empty_eq_tensor, matrix: {op: [EqTensor, NeTensor, GtTensor]}, dtype: int32, tags: [degenerate],
     inputs: {self: {shape: [0, 37]}, other: {shape: [37]}}}
  - name: long_in_place
    matrix: {op: [InplaceEqTensor, InplaceNeTensor, InplaceGtTensor, InplaceGeTensor, InplaceLtTensor, InplaceLeTensor]}
    dtype: int32
    shape: [3, 129]
    range: [16777217, 16777219]
    strided: true
    inputs: {selfRef: {}, other: {}}
  - {name: large_equal, matrix: {op: [EqScalar, NeScalar]}, dtype: int32, range: [16777216, 16777217],
     inputs: {self: {}}, params: {other: 16777217}}
  - {name: large_equal_in_place, matrix: {op: [InplaceEqScalar, InplaceNeScalar]}, dtype: int32,
     range: [16777216, 16777217], inputs: {selfRef: {}}, params: {other: 16777217}}
  - {name: long_classify, matrix: {op: [IsFinite, IsPosInf, IsNegInf, Signbit]}, tags: degenerate,  # nearly all alike
     inputs: {self: &long_special {shape: [3, 129], range: full, specials: [nan, inf, -inf]}}}
  - {name: long_infinite, op: IsInf, tags: degenerate, inputs: {x: *long_special}}
  - {name: long_close, op: IsClose, shape: [3, 129], inputs: {self: {specials: [nan, inf, -inf]}, other: {}},
     params: {rtol: 0.4, atol: 0.3, equalNan: false}}
  - {name: long_whole, op: Equal, tags: degenerate, shape: [3, 129],
     inputs: {self: {value: 1}, other: {value: 1, specials: [2]}}}

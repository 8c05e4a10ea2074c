# The Foreach operators. Every list holds tensors of several shapes.
cases:
  - name: anywhere
    matrix:
      op: [ForeachAbs, ForeachAtan, ForeachCos, ForeachCosh, ForeachErf, ForeachErfc, ForeachExp, ForeachExpm1,
           ForeachNeg, ForeachSigmoid, ForeachSign, ForeachSin, ForeachSinh, ForeachTan, ForeachTanh]
      dtype: &floats [fp16, bf16, fp32]
    inputs:
      x: &any {shapes: &shapes [[37], [3, 11], [2, 3, 5]], range: [-3, 3]}
  - name: positive
    matrix:
      op: [ForeachAcos, ForeachAsin, ForeachLog, ForeachLog10, ForeachLog1p, ForeachLog2, ForeachReciprocal,
           ForeachSqrt, ForeachACosInplace, ForeachLogInplace]
      dtype: *floats
    inputs:
      x: {shapes: *shapes, range: [0.05, 1]}
  - {name: whole, op: ForeachNeg, matrix: {dtype: [int8, int16, int32, uint8]}, inputs: {x: *any}}
  - name: unchanging
    tags: degenerate  # the result is the input, or zeros
    matrix: {op: [ForeachCopy, ForeachZeroInplace], dtype: [fp16, int32]}
    inputs: {x: *any}
  - name: copy
    op: ForeachCopy
    tags: degenerate
    matrix: {dtype: [fp64, int64, uint16, uint32, bool]}
    inputs: {x: *any}
  - {name: norm, op: ForeachNorm, matrix: {dtype: *floats, params.scalar: [1, 2]}, inputs: {x: *any}}
  - name: round
    op: ForeachRoundOffNumberV2
    matrix: {params.roundMode: [1, 2, 3, 4, 5, 6, 7]}
    inputs:
      x: &halves {shapes: *shapes, specials: [0.5, 1.5, -2.5, 2]}
  - name: round_by_tensor
    op: ForeachRoundOffNumber
    matrix: {dtype: *floats}
    inputs: {x: *halves, roundMode: {dtype: int8, values: [4]}}

  - name: two_lists
    matrix:
      op: [ForeachMulList, ForeachDivList, ForeachMaximumList, ForeachMinimumList, ForeachPowList,
           ForeachMulListInplace, ForeachDivListInplace]
      dtype: *floats
    inputs:
      x1: &positive {shapes: *shapes, range: [1, 4]}
      x2: *positive
  - name: alpha_tensor
    matrix:
      op: [ForeachAddList, ForeachSubList, ForeachAddListInplace, ForeachSubListInplace]
      dtype: [fp16, fp32, int32]
    inputs: {x1: *any, x2: *any, alpha: &factor {shape: [1], range: [2, 3]}}
  - name: alpha_scalar
    matrix: {op: [ForeachAddListV2, ForeachSubListV2], dtype: [bf16, int32], params.alpha: [1, -3]}
    inputs: {x1: *any, x2: *any}
  - name: lerp
    op: ForeachLerpList
    matrix: {dtype: *floats}
    inputs: {x1: *any, x2: *any, weight: {shapes: *shapes, range: [0, 1]}}
  - {name: lerp_scalar, op: ForeachLerpScalar, matrix: {params.weight: [0.25, 0.8]}, inputs: {x1: *any, x2: *any}}

  - name: scalar_tensor
    matrix:
      op: [ForeachAddScalar, ForeachSubScalar, ForeachMulScalar, ForeachDivScalar, ForeachMaximumScalar,
           ForeachMinimumScalar, ForeachPowScalar, ForeachMulScalarInplace, ForeachSubScalarInplace]
      with: &tensor_dtypes  # bf16 lists take an fp32 scalar
        fp16: {dtype: fp16}
        bf16: {dtype: bf16, inputs.scalar.dtype: fp32}
    inputs: {x: *positive, scalar: *factor}
  - name: scalar
    matrix:
      op: [ForeachAddScalarV2, ForeachSubScalarV2, ForeachMulScalarV2, ForeachDivScalarV2, ForeachMaximumScalarV2,
           ForeachMinimumScalarV2, ForeachPowScalarV2, ForeachPowScalarAndTensor]
      with: &scalars
        fp16: {dtype: fp16, params.scalar: 1.5}
        fp32: {dtype: fp32, params.scalar: 2.75}
    inputs: {x: *positive}
  - name: scalar_list
    matrix:
      op: [ForeachAddScalarList, ForeachSubScalarList, ForeachMulScalarList, ForeachDivScalarList,
           ForeachMaximumScalarList, ForeachMinimumScalarList, ForeachPowScalarList]
      with:
        bf16: {dtype: bf16, params.scalars.values: [1.5, 2, 3.25]}
        fp32: {dtype: fp32, params.scalars.values: [2.5, 3, 1.75]}
    inputs: {x: *positive}
    params: {scalars: {dtype: fp32}}

  - name: three_lists
    matrix: {op: [ForeachAddcmulScalar, ForeachAddcdivScalar], with: *tensor_dtypes}
    inputs: {x1: *any, x2: *any, x3: *positive, scalar: *factor}
  - name: three_lists_scalar
    matrix: {op: [ForeachAddcmulScalarV2, ForeachAddcdivScalarV2], with: *scalars}
    inputs: {x1: *any, x2: *any, x3: *positive}
  - name: three_lists_factors
    matrix:
      op: [ForeachAddcmulList, ForeachAddcdivList, ForeachAddcmulScalarList, ForeachAddcdivScalarList]
      dtype: *floats
    inputs: {x1: *any, x2: *any, x3: *positive, scalars: {shape: [3]}}

  - name: lengths_differ
    op: ForeachAddListV2
    inputs: {x1: *any, x2: {shapes: [[37]]}}
    params: {alpha: 1}
    expect: {status: 161002}

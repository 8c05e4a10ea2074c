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

  # Edges: long rows in views, integers beyond fp32, NaN and infinities, and the smallest shapes.
  - {name: long_foreach_abs, matrix: {op: [ForeachAbs, ForeachAtan, ForeachCos, ForeachCosh, ForeachErf, ForeachErfc,
     ForeachExp, ForeachExpm1, ForeachNeg, ForeachSigmoid, ForeachSign, ForeachSin, ForeachSinh, ForeachTan,
     ForeachTanh]}, seed: edges, inputs: {x: [{specials: [nan, inf, -inf], shape: [129], dtype: fp16, range: [-3, 3],
     strides: [2]}, {shape: [3, 11], dtype: fp16, range: [-3, 3]}, {shape: [2, 3, 5], dtype: fp16, range: [-3, 3]}]}}
  - {name: long_foreach_acos, matrix: {op: [ForeachAcos, ForeachAsin, ForeachLog, ForeachLog10, ForeachLog1p,
     ForeachLog2, ForeachReciprocal, ForeachSqrt]}, seed: edges,
     inputs: {x: [{specials: [nan, inf, -inf], shape: [129], dtype: fp16, range: [0.05, 1], strides: [2]},
     {shape: [3, 11], dtype: fp16, range: [0.05, 1]}, {shape: [2, 3, 5], dtype: fp16, range: [0.05, 1]}]}}
  - {name: long_foreach_acos_inplace, matrix: {op: [ForeachACosInplace, ForeachLogInplace]}, dtype: fp16, strided: true,
     seed: edges, inputs: {x: {specials: [nan, inf, -inf], shapes: [[129], [3, 11], [2, 3, 5]], range: [0.05, 1]}}}
  - {name: long_foreach_copy, op: ForeachCopy, seed: edges, tags: [degenerate],
     inputs: {x: [{shape: [129], dtype: fp16, range: [-3, 3],
     strides: [2]}, {shape: [3, 11], dtype: fp16, range: [-3, 3]}, {shape: [2, 3, 5], dtype: fp16, range: [-3, 3]}]}}
  - {name: long_foreach_zero_inplace, op: ForeachZeroInplace, dtype: fp16, strided: true, seed: edges,
     tags: [degenerate], inputs: {x: {shapes: [[129], [3, 11], [2, 3, 5]], range: [-3, 3]}}}
  - {name: long_foreach_norm, op: ForeachNorm, seed: edges, inputs: {x: [{shape: [129], dtype: fp16, range: [-3, 3],
     strides: [2]}, {shape: [3, 11], dtype: fp16, range: [-3, 3]}, {shape: [2, 3, 5], dtype: fp16, range: [-3, 3]}]},
     params: {scalar: 1}}
  - {name: long_foreach_round_off_number_v2, op: ForeachRoundOffNumberV2, seed: edges,
     inputs: {x: [{shape: [129], dtype: fp32, range: [-5, 5], specials: [0.5, 1.5, -2.5, 2],
     strides: [2]}, {shape: [3, 11], dtype: fp32, range: [-5, 5],
     specials: [0.5, 1.5, -2.5, 2]}, {shape: [2, 3, 5], dtype: fp32, range: [-5, 5], specials: [0.5, 1.5, -2.5, 2]}]},
     params: {roundMode: 1}}
  - {name: long_foreach_round_off_number, op: ForeachRoundOffNumber, seed: edges,
     inputs: {x: [{shape: [129], dtype: fp16, range: [-5, 5], specials: [0.5, 1.5, -2.5, 2],
     strides: [2]}, {shape: [3, 11], dtype: fp16, range: [-5, 5],
     specials: [0.5, 1.5, -2.5, 2]}, {shape: [2, 3, 5], dtype: fp16, range: [-5, 5], specials: [0.5, 1.5, -2.5, 2]}],
     roundMode: {shape: [1], dtype: int8, values: [4]}}}
  - {name: long_foreach_mul_list, matrix: {op: [ForeachMulList, ForeachDivList, ForeachMaximumList, ForeachMinimumList,
     ForeachPowList]}, seed: edges, inputs: {x1: [{specials: [nan, inf, -inf], shape: [129], dtype: fp16, range: [1, 4],
     strides: [2]}, {shape: [3, 11], dtype: fp16, range: [1, 4]}, {shape: [2, 3, 5], dtype: fp16, range: [1, 4]}],
     x2: [{shape: [129], dtype: fp16, range: [1, 4], strides: [2]}, {shape: [3, 11], dtype: fp16, range: [1, 4]},
     {shape: [2, 3, 5], dtype: fp16, range: [1, 4]}]}}
  - {name: long_foreach_mul_list_inplace, matrix: {op: [ForeachMulListInplace, ForeachDivListInplace]}, dtype: fp16,
     strided: true, seed: edges, inputs: {x1: {specials: [nan, inf, -inf], shapes: [[129], [3, 11], [2, 3, 5]],
     range: [1, 4]}, x2: {shapes: [[129], [3, 11], [2, 3, 5]], range: [1, 4]}}}
  - {name: long_foreach_add_list, matrix: {op: [ForeachAddList, ForeachSubList]}, seed: edges,
     inputs: {x1: [{specials: [nan, inf, -inf], shape: [129], dtype: fp16, range: [-3, 3], strides: [2]},
     {shape: [3, 11], dtype: fp16, range: [-3, 3]}, {shape: [2, 3, 5], dtype: fp16, range: [-3, 3]}],
     x2: [{shape: [129], dtype: fp16, range: [-3, 3], strides: [2]}, {shape: [3, 11], dtype: fp16, range: [-3, 3]},
     {shape: [2, 3, 5], dtype: fp16, range: [-3, 3]}], alpha: {shape: [1], dtype: fp16, range: [2, 3]}}}
  - {name: long_foreach_add_list_inplace, matrix: {op: [ForeachAddListInplace, ForeachSubListInplace]}, dtype: fp16,
     strided: true, seed: edges, inputs: {x1: {specials: [nan, inf, -inf], shapes: [[129], [3, 11], [2, 3, 5]],
     range: [-3, 3]}, x2: {shapes: [[129], [3, 11], [2, 3, 5]], range: [-3, 3]}, alpha: {shape: [1], range: [2, 3]}}}
  - {name: long_foreach_add_list_v2, matrix: {op: [ForeachAddListV2, ForeachSubListV2]}, seed: edges,
     inputs: {x1: [{specials: [nan, inf, -inf], shape: [129], dtype: bf16, range: [-3, 3], strides: [2]},
     {shape: [3, 11], dtype: bf16, range: [-3, 3]}, {shape: [2, 3, 5], dtype: bf16, range: [-3, 3]}],
     x2: [{shape: [129], dtype: bf16, range: [-3, 3], strides: [2]}, {shape: [3, 11], dtype: bf16, range: [-3, 3]},
     {shape: [2, 3, 5], dtype: bf16, range: [-3, 3]}]}, params: {alpha: 1}}
  # No infinity: the sum of its terms is infinite or NaN by how they are grouped.
  - {name: long_foreach_lerp_list, op: ForeachLerpList, seed: edges,
     inputs: {x1: [{specials: [nan], shape: [129], dtype: fp16, range: [-3, 3], strides: [2]},
     {shape: [3, 11], dtype: fp16, range: [-3, 3]}, {shape: [2, 3, 5], dtype: fp16, range: [-3, 3]}],
     x2: [{shape: [129], dtype: fp16, range: [-3, 3], strides: [2]}, {shape: [3, 11], dtype: fp16, range: [-3, 3]},
     {shape: [2, 3, 5], dtype: fp16, range: [-3, 3]}],
     weight: [{shape: [129], dtype: fp16, range: [0, 1], strides: [2]}, {shape: [3, 11], dtype: fp16, range: [0, 1]},
     {shape: [2, 3, 5], dtype: fp16, range: [0, 1]}]}}
  - {name: long_foreach_lerp_scalar, op: ForeachLerpScalar, seed: edges,
     inputs: {x1: [{specials: [nan, inf, -inf], shape: [129], dtype: fp32, range: [-3, 3], strides: [2]},
     {shape: [3, 11], dtype: fp32, range: [-3, 3]}, {shape: [2, 3, 5], dtype: fp32, range: [-3, 3]}],
     x2: [{shape: [129], dtype: fp32, range: [-3, 3], strides: [2]}, {shape: [3, 11], dtype: fp32, range: [-3, 3]},
     {shape: [2, 3, 5], dtype: fp32, range: [-3, 3]}]}, params: {weight: 0.25}}
  - {name: long_foreach_add_scalar, matrix: {op: [ForeachAddScalar, ForeachSubScalar, ForeachMulScalar,
     ForeachDivScalar, ForeachMaximumScalar, ForeachMinimumScalar, ForeachPowScalar]}, seed: edges,
     inputs: {x: [{specials: [nan, inf, -inf], shape: [129], dtype: fp16, range: [1, 4], strides: [2]},
     {shape: [3, 11], dtype: fp16, range: [1, 4]}, {shape: [2, 3, 5], dtype: fp16, range: [1, 4]}],
     scalar: {shape: [1], dtype: fp16, range: [2, 3]}}}
  - {name: long_foreach_mul_scalar_inplace, matrix: {op: [ForeachMulScalarInplace, ForeachSubScalarInplace]},
     dtype: fp16, strided: true, seed: edges, inputs: {x: {specials: [nan, inf, -inf],
     shapes: [[129], [3, 11], [2, 3, 5]], range: [1, 4]}, scalar: {shape: [1], range: [2, 3]}}}
  - {name: long_foreach_add_scalar_v2, matrix: {op: [ForeachAddScalarV2, ForeachSubScalarV2, ForeachMulScalarV2,
     ForeachDivScalarV2, ForeachMaximumScalarV2, ForeachMinimumScalarV2, ForeachPowScalarV2,
     ForeachPowScalarAndTensor]}, seed: edges, inputs: {x: [{specials: [nan, inf, -inf], shape: [129], dtype: fp16,
     range: [1, 4], strides: [2]}, {shape: [3, 11], dtype: fp16, range: [1, 4]},
     {shape: [2, 3, 5], dtype: fp16, range: [1, 4]}]}, params: {scalar: 1.5}}
  - {name: long_foreach_add_scalar_list, matrix: {op: [ForeachAddScalarList, ForeachSubScalarList, ForeachMulScalarList,
     ForeachDivScalarList, ForeachMaximumScalarList, ForeachMinimumScalarList, ForeachPowScalarList]}, seed: edges,
     inputs: {x: [{shape: [129], dtype: fp32, range: [1, 4],
     strides: [2]}, {shape: [3, 11], dtype: fp32, range: [1, 4]}, {shape: [2, 3, 5], dtype: fp32, range: [1, 4]}]},
     params: {scalars: {values: [2.5, 3, 1.75], dtype: fp32}}}
  - {name: long_foreach_addcmul_scalar, matrix: {op: [ForeachAddcmulScalar, ForeachAddcdivScalar]}, seed: edges,
     inputs: {x1: [{specials: [nan, inf, -inf], shape: [129], dtype: fp16, range: [-3, 3], strides: [2]},
     {shape: [3, 11], dtype: fp16, range: [-3, 3]}, {shape: [2, 3, 5], dtype: fp16, range: [-3, 3]}],
     x2: [{shape: [129], dtype: fp16, range: [-3, 3], strides: [2]}, {shape: [3, 11], dtype: fp16, range: [-3, 3]},
     {shape: [2, 3, 5], dtype: fp16, range: [-3, 3]}],
     x3: [{shape: [129], dtype: fp16, range: [1, 4], strides: [2]}, {shape: [3, 11], dtype: fp16, range: [1, 4]},
     {shape: [2, 3, 5], dtype: fp16, range: [1, 4]}], scalar: {shape: [1], dtype: fp16, range: [2, 3]}}}
  - {name: long_foreach_addcmul_scalar_v2, matrix: {op: [ForeachAddcmulScalarV2, ForeachAddcdivScalarV2]}, seed: edges,
     inputs: {x1: [{specials: [nan, inf, -inf], shape: [129], dtype: fp16, range: [-3, 3], strides: [2]},
     {shape: [3, 11], dtype: fp16, range: [-3, 3]}, {shape: [2, 3, 5], dtype: fp16, range: [-3, 3]}],
     x2: [{shape: [129], dtype: fp16, range: [-3, 3], strides: [2]}, {shape: [3, 11], dtype: fp16, range: [-3, 3]},
     {shape: [2, 3, 5], dtype: fp16, range: [-3, 3]}],
     x3: [{shape: [129], dtype: fp16, range: [1, 4], strides: [2]}, {shape: [3, 11], dtype: fp16, range: [1, 4]},
     {shape: [2, 3, 5], dtype: fp16, range: [1, 4]}]}, params: {scalar: 1.5}}
  - {name: long_foreach_addcmul_list, matrix: {op: [ForeachAddcmulList, ForeachAddcdivList, ForeachAddcmulScalarList,
     ForeachAddcdivScalarList]}, seed: edges, inputs: {x1: [{specials: [nan, inf, -inf], shape: [129], dtype: fp16,
     range: [-3, 3], strides: [2]}, {shape: [3, 11], dtype: fp16, range: [-3, 3]},
     {shape: [2, 3, 5], dtype: fp16, range: [-3, 3]}],
     x2: [{shape: [129], dtype: fp16, range: [-3, 3], strides: [2]}, {shape: [3, 11], dtype: fp16, range: [-3, 3]},
     {shape: [2, 3, 5], dtype: fp16, range: [-3, 3]}],
     x3: [{shape: [129], dtype: fp16, range: [1, 4], strides: [2]}, {shape: [3, 11], dtype: fp16, range: [1, 4]},
     {shape: [2, 3, 5], dtype: fp16, range: [1, 4]}], scalars: {shape: [3], dtype: fp16, strides: [2]}}}
  - {name: large_foreach_neg, op: ForeachNeg, dtype: int32, seed: edges,
     inputs: {x: {shapes: [[37], [3, 11], [2, 3, 5]], range: [-33554432, 33554432]}}}
  - {name: large_foreach_copy, matrix: {op: [ForeachCopy, ForeachZeroInplace]}, dtype: int32, seed: edges,
     tags: [degenerate], inputs: {x: {shapes: [[37], [3, 11], [2, 3, 5]], range: [-33554432, 33554432]}}}
  - {name: large_foreach_mul_list, matrix: {op: [ForeachMulList, ForeachMulListInplace]}, dtype: int32, seed: edges,
     inputs: {x1: {shapes: [[37], [3, 11], [2, 3, 5]], range: [-33554432, 33554432]},
     x2: {shapes: [[37], [3, 11], [2, 3, 5]], range: [1, 4]}}}
  - {name: large_foreach_maximum_list, matrix: {op: [ForeachMaximumList, ForeachMinimumList]}, dtype: int32,
     seed: edges, inputs: {x1: {shapes: [[37], [3, 11], [2, 3, 5]], range: [-33554432, 33554432]},
     x2: {shapes: [[37], [3, 11], [2, 3, 5]], range: [-33554432, 33554432]}}}
  - {name: large_foreach_add_list,
     matrix: {op: [ForeachAddList, ForeachSubList, ForeachAddListInplace, ForeachSubListInplace]}, dtype: int32,
     seed: edges, inputs: {x1: {shapes: [[37], [3, 11], [2, 3, 5]], range: [-33554432, 33554432]},
     x2: {shapes: [[37], [3, 11], [2, 3, 5]], range: [-3, 3]}, alpha: {shape: [1], range: [2, 3]}}}
  - {name: large_foreach_add_list_v2, matrix: {op: [ForeachAddListV2, ForeachSubListV2]}, dtype: int32, seed: edges,
     inputs: {x1: {shapes: [[37], [3, 11], [2, 3, 5]], range: [-33554432, 33554432]},
     x2: {shapes: [[37], [3, 11], [2, 3, 5]], range: [-33554432, 33554432]}}, params: {alpha: 1}}
  - {name: large_foreach_add_scalar, matrix: {op: [ForeachAddScalar, ForeachSubScalar, ForeachMaximumScalar,
     ForeachMinimumScalar, ForeachSubScalarInplace]}, dtype: int32, seed: edges,
     inputs: {x: {shapes: [[37], [3, 11], [2, 3, 5]], range: [-33554432, 33554432]}, scalar: {shape: [1],
     range: [-33554432, 33554432]}}}
  - {name: large_foreach_mul_scalar, matrix: {op: [ForeachMulScalar, ForeachMulScalarInplace]}, dtype: int32,
     seed: edges, inputs: {x: {shapes: [[37], [3, 11], [2, 3, 5]], range: [-33554432, 33554432]}, scalar: {shape: [1],
     range: [2, 3]}}}
  - {name: large_foreach_addcmul_scalar, op: ForeachAddcmulScalar, dtype: int32, seed: edges,
     inputs: {x1: {shapes: [[37], [3, 11], [2, 3, 5]], range: [-33554432, 33554432]},
     x2: {shapes: [[37], [3, 11], [2, 3, 5]], range: [-3, 3]}, x3: {shapes: [[37], [3, 11], [2, 3, 5]], range: [1, 4]},
     scalar: {shape: [1], range: [2, 3]}}}
  - {name: large_foreach_addcmul_list, matrix: {op: [ForeachAddcmulList, ForeachAddcmulScalarList]}, dtype: int32,
     seed: edges, inputs: {x1: {shapes: [[37], [3, 11], [2, 3, 5]], range: [-33554432, 33554432]},
     x2: {shapes: [[37], [3, 11], [2, 3, 5]], range: [-3, 3]}, x3: {shapes: [[37], [3, 11], [2, 3, 5]], range: [1, 4]},
     scalars: {shape: [3]}}}
  - {name: not_finite_foreach_abs, matrix: {op: [ForeachAbs, ForeachAtan, ForeachCos]}, seed: edges,
     inputs: {x: [{shape: [37], dtype: fp16, range: [-3, 3],
     specials: [nan, inf, -inf]}, {shape: [3, 11], dtype: fp16, range: [-3, 3]}, {shape: [2, 3, 5], dtype: fp16, range: [-3, 3]}]}}
  - {name: zero_d_foreach_abs, matrix: {op: [ForeachAbs, ForeachAtan, ForeachCos]}, dtype: fp16, tags: [degenerate],
     inputs: {x: {shapes: [[], [], []], range: [-3, 3]}}}
  - {name: one_foreach_abs, matrix: {op: [ForeachAbs, ForeachAtan, ForeachCos]}, dtype: fp16, tags: [degenerate],
     inputs: {x: {shapes: [[1], [1, 1], [1, 1, 1]], range: [-3, 3]}}}
  - {name: empty_foreach_abs, matrix: {op: [ForeachAbs, ForeachAtan, ForeachCos]}, dtype: fp16, tags: [degenerate],
     inputs: {x: {shapes: [[0], [3, 11], [2, 3, 5]], range: [-3, 3]}}}

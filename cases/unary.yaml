# Elementwise functions of one tensor. Ranges keep to each function's domain.
defaults: {shape: [3, 37]}
cases:
  - name: anywhere
    matrix:
      op: [Cosh, Erf, Erfc, Exp, Exp2, Expm1, Sin, Sinc, Sinh, Tan, Tanh]
      dtype: [fp16, bf16, fp32]
    inputs: {self: {range: [-3, 3], specials: [nan, 0]}}
  - name: above_one
    matrix:
      op: [Acosh, Log, Log10, Log1p, Log2, Reciprocal, Rsqrt, Sqrt]
      dtype: [fp16, bf16, fp32]
    inputs: {self: {range: [1, 40], specials: [nan, inf, -2]}}
  - name: within_one
    matrix: {op: [Acos, Asinh, Atan, Atanh, Cos], dtype: &floats [fp16, bf16, fp32]}
    inputs: {input: {range: [-0.99, 0.99], specials: [nan]}}
  - name: arcsine
    op: Asin
    matrix: {dtype: *floats}
    inputs: {self: {range: [-1, 1]}}
  - name: gamma
    matrix: {op: [Digamma, Lgamma], dtype: [fp16, fp32, fp64]}
    inputs: {self: {range: [0.1, 9]}}
  - name: other_dtypes
    op: Sin
    matrix: {dtype: [fp64, int8, int16, int32, int64, uint8, bool, complex64, complex128]}
    inputs: {self: {}}

  - name: in_place
    matrix:
      op: [InplaceAcosh, InplaceCosh, InplaceErf, InplaceErfc, InplaceExp, InplaceExp2, InplaceExpm1, InplaceLog,
           InplaceLog10, InplaceLog1p, InplaceLog2, InplaceNeg, InplaceReciprocal, InplaceRsqrt, InplaceSin, InplaceSinc,
           InplaceSinh, InplaceTan, InplaceTanh, InplaceCeil, InplaceFloor, InplaceRound, InplaceTrunc]
      dtype: [fp32]
    inputs: {selfRef: {range: [1, 4]}}
  - name: in_place_within_one
    matrix: {op: [InplaceAcos, InplaceAsinh, InplaceAtan, InplaceAtanh, InplaceCos], dtype: [fp16]}
    inputs: {inputRef: {range: [-0.99, 0.99]}}
  - {name: in_place_asin, op: InplaceAsin, inputs: {selfRef: {range: [-1, 1]}}}
  - {name: in_place_sqrt, op: InplaceSqrt, inputs: {self: {range: [0, 9]}}}
  - {name: in_place_frac, op: InplaceFrac, inputs: {inputRef: {}}}

  - name: exact
    standard: equal
    matrix: {op: [Abs, Ceil, Floor, Neg, Round, Sign, Trunc], dtype: *floats}
    inputs: {self: {specials: [0.5, 1.5, 2.5, -2.5, 0, inf]}}
  - name: whole
    matrix: {op: [Abs, Neg, Sign, Square], dtype: [int32, int64]}
    inputs: {self: {range: [-900, 900]}}
  - {name: square, op: Square, matrix: {dtype: *floats}, inputs: {self: {}}}
  - {name: frac, op: Frac, matrix: {dtype: *floats}, inputs: {input: {}}}
  - name: decimals
    op: RoundDecimals
    matrix: {params.decimals: [-1, 0, 2]}
    inputs: {self: {range: [-90, 90]}}
  - name: decimals_in_place
    op: InplaceRoundDecimals
    matrix: {params.decimals: [-1, 1]}
    inputs: {selfRef: {range: [-90, 90]}}
  - name: nan_to_num
    op: NanToNum
    matrix: &replacements
      with:
        small: {dtype: fp16, params.nan: 0, params.posinf: 100, params.neginf: -100}
        large: {dtype: fp32, params.nan: 7.5, params.posinf: 3000, params.neginf: -2000}
    inputs: {self: {specials: [nan, inf, -inf]}}
  - name: nan_to_num_in_place
    op: InplaceNanToNum
    matrix: *replacements
    inputs: {selfRef: {specials: [nan, inf, -inf]}}

  - {name: modulus, op: Abs, dtype: complex64, inputs: {self: {}}}
  - {name: real_part, op: Real, matrix: {dtype: [complex64, complex128]}, inputs: {self: {}}}
  - {name: angle, op: AngleV2, matrix: {dtype: [fp16, fp32, int32, complex64]}, inputs: {x: {}}}
  - name: cast
    op: Cast
    standard: equal
    matrix:
      between:
        fp32_fp16: {dtype: fp32, params.dtype.value: fp16}
        fp32_bf16: {dtype: fp32, params.dtype.value: bf16}
        fp32_fp8: {dtype: fp32, params.dtype.value: fp8_e4m3}
        fp64_int8: {dtype: fp64, params.dtype.value: int8}
        fp16_int32: {dtype: fp16, params.dtype.value: int32, inputs.self.specials: [nan]}
        int64_bf16: {dtype: int64, params.dtype.value: bf16, inputs.self.range: [-9000, 9000]}
        int16_bool: {dtype: int16, params.dtype.value: bool, inputs.self.range: [-1, 1]}
        e4m3_fp16: {dtype: fp8_e4m3, params.dtype.value: fp16}
        e5m2_bf16: {dtype: fp8_e5m2, params.dtype.value: bf16}
        uint16_int32: {dtype: uint16, params.dtype.value: int32}
        uint32_fp64: {dtype: uint32, params.dtype.value: fp64}
        uint64_int64: {dtype: uint64, params.dtype.value: int64}
        complex32_complex64: {dtype: complex32, params.dtype.value: complex64}
        complex_fp32: {dtype: complex64, params.dtype.value: fp32}
    inputs: {self: {range: [-100, 100]}}
    params: {dtype: {type: dtype}}

  - name: whole_output
    op: Sin
    inputs: {self: {}}
    outputs: {out: {dtype: int32}}
    expect: {status: 161002}
  - name: unsupported_dtype
    op: Ceil
    inputs: {self: {dtype: int32}}
    expect: {status: 161002}

  # Edges: long rows in views, integers beyond fp32, NaN and infinities, and the smallest shapes.
  - {name: long_cosh, matrix: {op: [Cosh, Erf, Erfc, Exp, Exp2, Expm1, Sin, Sinc, Sinh, Tan, Tanh]}, dtype: fp16,
     strided: true, seed: edges, inputs: {self: {shape: [3, 129], range: [-3, 3], specials: [nan, 0]}}}
  - {name: long_acosh, matrix: {op: [Acosh, Log, Log10, Log1p, Log2, Reciprocal, Rsqrt, Sqrt]}, dtype: fp16,
     strided: true, seed: edges, inputs: {self: {shape: [3, 129], range: [1, 40], specials: [nan, inf, -2]}}}
  - {name: long_acos, matrix: {op: [Acos, Asinh, Atan, Atanh, Cos]}, dtype: fp16, strided: true, seed: edges,
     inputs: {input: {shape: [3, 129], range: [-0.99, 0.99], specials: [nan]}}}
  - {name: long_asin, op: Asin, dtype: fp16, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [3, 129], range: [-1, 1]}}}
  - {name: long_digamma, matrix: {op: [Digamma, Lgamma]}, dtype: fp16, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [3, 129], range: [0.1, 9]}}}
  - {name: long_inplace_acosh, matrix: {op: [InplaceAcosh, InplaceCosh, InplaceErf, InplaceErfc, InplaceExp,
     InplaceExp2, InplaceExpm1, InplaceLog, InplaceLog10, InplaceLog1p, InplaceLog2, InplaceNeg, InplaceReciprocal,
     InplaceRsqrt, InplaceSin, InplaceSinc, InplaceSinh, InplaceTan, InplaceTanh, InplaceCeil, InplaceFloor,
     InplaceRound, InplaceTrunc]}, strided: true, seed: edges,
     inputs: {selfRef: {specials: [nan, inf, -inf], shape: [3, 129], range: [1, 4]}}}
  - {name: long_inplace_acos, matrix: {op: [InplaceAcos, InplaceAsinh, InplaceAtan, InplaceAtanh, InplaceCos]},
     dtype: fp16, strided: true, seed: edges, inputs: {inputRef: {specials: [nan, inf, -inf], shape: [3, 129],
     range: [-0.99, 0.99]}}}
  - {name: long_inplace_asin, op: InplaceAsin, strided: true, seed: edges,
     inputs: {selfRef: {specials: [nan, inf, -inf], shape: [3, 129], range: [-1, 1]}}}
  - {name: long_inplace_sqrt, op: InplaceSqrt, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [3, 129], range: [0, 9]}}}
  - {name: long_inplace_frac, op: InplaceFrac, strided: true, seed: edges,
     inputs: {inputRef: {specials: [nan, inf, -inf], shape: [3, 129]}}}
  - {name: long_abs, matrix: {op: [Abs, Ceil, Floor, Neg, Round, Sign, Trunc]}, dtype: fp16, strided: true,
     standard: equal, seed: edges, inputs: {self: {shape: [3, 129], specials: [0.5, 1.5, 2.5, -2.5, 0, inf]}}}
  - {name: long_square, op: Square, dtype: fp16, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [3, 129]}}}
  - {name: long_frac, op: Frac, dtype: fp16, strided: true, seed: edges,
     inputs: {input: {specials: [nan, inf, -inf], shape: [3, 129]}}}
  - {name: long_round_decimals, op: RoundDecimals, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [3, 129], range: [-90, 90]}}, params: {decimals: -1}}
  - {name: long_inplace_round_decimals, op: InplaceRoundDecimals, strided: true, seed: edges,
     inputs: {selfRef: {specials: [nan, inf, -inf], shape: [3, 129], range: [-90, 90]}}, params: {decimals: -1}}
  - {name: long_nan_to_num, op: NanToNum, dtype: fp16, strided: true, seed: edges,
     inputs: {self: {shape: [3, 129], specials: [nan, inf, -inf]}}, params: {"nan": 0, posinf: 100, neginf: -100}}
  - {name: long_inplace_nan_to_num, op: InplaceNanToNum, dtype: fp16, strided: true, seed: edges,
     inputs: {selfRef: {shape: [3, 129], specials: [nan, inf, -inf]}}, params: {"nan": 0, posinf: 100, neginf: -100}}
  - {name: long_real, op: Real, dtype: complex64, strided: true, seed: edges, inputs: {self: {shape: [3, 129]}}}
  - {name: long_angle_v2, op: AngleV2, dtype: fp16, strided: true, seed: edges,
     inputs: {x: {specials: [nan, inf, -inf], shape: [3, 129]}}}
  - {name: long_cast, op: Cast, strided: true, standard: equal, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [3, 129], range: [-100, 100]}},
     params: {dtype: {value: fp16, type: dtype}}}
  - {name: large_sin, matrix: {op: [Sin, Abs, Neg, Sign]}, dtype: int32, seed: edges,
     inputs: {self: {range: [-33554432, 33554432]}}}
  - {name: large_inplace_neg, matrix: {op: [InplaceNeg, InplaceFloor, InplaceRound]}, dtype: int32, seed: edges,
     inputs: {selfRef: {range: [-33554432, 33554432]}}}
  - {name: large_floor, matrix: {op: [Floor, Round, Trunc]}, dtype: int32, standard: equal, seed: edges,
     inputs: {self: {range: [-33554432, 33554432]}}}
  - {name: large_square, op: Square, dtype: int64, seed: edges, inputs: {self: {range: [-33554432, 33554432]}}}
  - {name: large_round_decimals, op: RoundDecimals, dtype: int32, seed: edges,
     inputs: {self: {range: [-33554432, 33554432]}}, params: {decimals: 2}}
  - {name: large_inplace_round_decimals, op: InplaceRoundDecimals, dtype: int32, seed: edges,
     inputs: {selfRef: {range: [-33554432, 33554432]}}, params: {decimals: 1}}
  - {name: large_nan_to_num, op: NanToNum, dtype: int32, seed: edges, inputs: {self: {range: [-33554432, 33554432]}},
     params: {"nan": 0, posinf: 100, neginf: -100}}
  - {name: large_inplace_nan_to_num, op: InplaceNanToNum, dtype: int32, seed: edges,
     inputs: {selfRef: {range: [-33554432, 33554432]}}, params: {"nan": 0, posinf: 100, neginf: -100}}
  - {name: large_angle_v2, op: AngleV2, dtype: int32, seed: edges, inputs: {x: {range: [-33554432, 33554432]}}}
  - {name: large_cast, op: Cast, dtype: int64, standard: equal, seed: edges,
     inputs: {self: {range: [-33554432, 33554432]}}, params: {dtype: {value: bf16, type: dtype}}}
  - {name: not_finite_asin, op: Asin, dtype: fp16, seed: edges,
     inputs: {self: {range: [-1, 1], specials: [nan, inf, -inf]}}}
  - {name: not_finite_digamma, matrix: {op: [Digamma, Lgamma]}, dtype: fp16, seed: edges,
     inputs: {self: {range: [0.1, 9], specials: [nan, inf, -inf]}}}
  - {name: zero_d_cosh, matrix: {op: [Cosh, Erf, Erfc, Exp, Exp2, Expm1, Sin, Sinc, Sinh, Tan, Tanh]}, dtype: fp16,
     tags: [degenerate], inputs: {self: {shape: [], range: [-3, 3]}}}
  - {name: zero_d_acosh, matrix: {op: [Acosh, Log, Log10, Log1p, Log2, Reciprocal, Rsqrt, Sqrt]}, dtype: fp16,
     tags: [degenerate], inputs: {self: {shape: [], range: [1, 40]}}}
  - {name: zero_d_acos, matrix: {op: [Acos, Asinh, Atan, Atanh, Cos]}, dtype: fp16, tags: [degenerate],
     inputs: {input: {shape: [], range: [-0.99, 0.99]}}}
  - {name: zero_d_asin, op: Asin, dtype: fp16, tags: [degenerate], inputs: {self: {shape: [], range: [-1, 1]}}}
  - {name: zero_d_digamma, matrix: {op: [Digamma, Lgamma]}, dtype: fp16, tags: [degenerate],
     inputs: {self: {shape: [], range: [0.1, 9]}}}
  - {name: zero_d_inplace_acosh, matrix: {op: [InplaceAcosh, InplaceCosh, InplaceErf, InplaceErfc, InplaceExp,
     InplaceExp2, InplaceExpm1, InplaceLog, InplaceLog10, InplaceLog1p, InplaceLog2, InplaceNeg, InplaceReciprocal,
     InplaceRsqrt, InplaceSin, InplaceSinc, InplaceSinh, InplaceTan, InplaceTanh, InplaceCeil, InplaceFloor,
     InplaceRound, InplaceTrunc]}, tags: [degenerate], inputs: {selfRef: {shape: [], range: [1, 4]}}}
  - {name: zero_d_inplace_acos, matrix: {op: [InplaceAcos, InplaceAsinh, InplaceAtan, InplaceAtanh, InplaceCos]},
     dtype: fp16, tags: [degenerate], inputs: {inputRef: {shape: [], range: [-0.99, 0.99]}}}
  - {name: zero_d_inplace_asin, op: InplaceAsin, tags: [degenerate], inputs: {selfRef: {shape: [], range: [-1, 1]}}}
  - {name: zero_d_inplace_sqrt, op: InplaceSqrt, tags: [degenerate], inputs: {self: {shape: [], range: [0, 9]}}}
  - {name: zero_d_inplace_frac, op: InplaceFrac, tags: [degenerate], inputs: {inputRef: {shape: []}}}
  - {name: zero_d_abs, matrix: {op: [Abs, Ceil, Floor, Neg, Round, Sign, Trunc]}, dtype: fp16, standard: equal,
     tags: [degenerate], inputs: {self: {shape: []}}}
  - {name: zero_d_square, op: Square, dtype: fp16, tags: [degenerate], inputs: {self: {shape: []}}}
  - {name: zero_d_frac, op: Frac, dtype: fp16, tags: [degenerate], inputs: {input: {shape: []}}}
  - {name: zero_d_round_decimals, op: RoundDecimals, tags: [degenerate], inputs: {self: {shape: [], range: [-90, 90]}},
     params: {decimals: -1}}
  - {name: zero_d_inplace_round_decimals, op: InplaceRoundDecimals, tags: [degenerate],
     inputs: {selfRef: {shape: [], range: [-90, 90]}}, params: {decimals: -1}}
  - {name: zero_d_nan_to_num, op: NanToNum, dtype: fp16, tags: [degenerate], inputs: {self: {shape: []}},
     params: {"nan": 0, posinf: 100, neginf: -100}}
  - {name: zero_d_inplace_nan_to_num, op: InplaceNanToNum, dtype: fp16, tags: [degenerate],
     inputs: {selfRef: {shape: []}}, params: {"nan": 0, posinf: 100, neginf: -100}}
  - {name: zero_d_real, op: Real, dtype: complex64, tags: [degenerate], inputs: {self: {shape: []}}}
  - {name: zero_d_angle_v2, op: AngleV2, dtype: fp16, tags: [degenerate], inputs: {x: {shape: []}}}
  - {name: zero_d_cast, op: Cast, standard: equal, tags: [degenerate], inputs: {self: {shape: [], range: [-100, 100]}},
     params: {dtype: {value: fp16, type: dtype}}}
  - {name: one_cosh, matrix: {op: [Cosh, Erf, Erfc]}, dtype: fp16, tags: [degenerate],
     inputs: {self: {shape: [1, 1], range: [-3, 3]}}}
  - {name: empty_cosh, matrix: {op: [Cosh, Erf, Erfc]}, dtype: fp16, tags: [degenerate],
     inputs: {self: {shape: [0, 37], range: [-3, 3]}}}
  - name: beside_a_step  # the nearest fp32 values to whole numbers and halves
    matrix: {op: [Ceil, Floor, Round, Trunc]}
    inputs: {self: {shape: [3, 37], specials: [0.99999994, 1.0000001, -0.99999994, -1.0000001, 0.49999997, 8388609]}}
  - {name: output_is_input, matrix: {op: [Abs, Neg, Exp, Sin, Tanh]}, inputs: {self: {shape: [64, 64], dtype: fp16}},
     outputs: {out: {same_as: self}}}

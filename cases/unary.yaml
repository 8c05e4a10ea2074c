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

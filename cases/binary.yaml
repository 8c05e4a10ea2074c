# Arithmetic on two operands.
defaults: {shape: [3, 37]}
cases:
  - name: scaled
    matrix:
      op: [Add, Sub, Rsub]
      with: &alphas
        fp16: {dtype: fp16, params.alpha: 1}
        bf16: {dtype: bf16, params.alpha: -0.5}
        fp32: {dtype: fp32, params.alpha: 2.25}
        int32: {dtype: int32, params.alpha: 3}
    inputs: &broadcast {self: {}, other: {shape: [37]}}
  - name: scaled_in_place
    matrix: {op: [InplaceAdd, InplaceSub], params.alpha: [1, -2.5]}
    inputs: {selfRef: {}, other: {shape: [3, 1]}}
  - name: scaled_scalar
    matrix:
      op: [Adds, Subs, Rsubs]
      with: &scalars
        fp16: {dtype: fp16, params.other: 1.5, params.alpha: 2}
        int8: {dtype: int8, params.other: 7, params.alpha: -3}
    inputs: {self: {}}
  - name: scaled_scalar_in_place
    matrix: {op: [InplaceAdds, InplaceSubs], with: *scalars}
    inputs: {selfRef: {}}
  - name: scalar_first
    op: AddV3
    matrix:
      with:
        bf16: {dtype: bf16, params.self: 1.5, params.alpha: 2}
        int32: {dtype: int32, params.self: -4, params.alpha: 3}
    inputs: {other: {}}
  - name: other_dtypes
    op: Mul
    matrix: {dtype: [fp64, int8, int16, int64, uint8, bool, complex64, complex128]}
    inputs: {self: {}, other: {}}
  - name: promotion
    op: Add
    matrix: {inputs.self.dtype: [fp16, uint8], inputs.other.dtype: [bf16, int8]}
    inputs: {self: {shape: [3, 1, 7]}, other: {shape: [5, 1]}}
    params: {alpha: 1}

  - name: tensors
    matrix:
      op: [Mul, Div, FloorDivide, RemainderTensorTensor, FmodTensor, Maximum, Minimum, Atan2, LogAddExp, LogAddExp2,
           XLogYTensor]
      dtype: [fp16, bf16, fp32, int32]
    inputs: {self: {range: [-9, 9]}, other: {shape: [37], range: [1, 6]}}
  - name: tensors_in_place
    matrix:
      op: [InplaceMul, InplaceDiv, InplaceFloorDivide, InplaceRemainderTensorTensor, InplaceFmodTensor, InplaceAtan2,
           InplaceXLogYTensor]
    inputs: {selfRef: {range: [-9, 9]}, other: {range: [1, 6]}}
  - name: scalar
    matrix:
      op: [Muls, Divs, FloorDivides, RemainderTensorScalar, FmodScalar, XLogYScalarOther]
      with:
        fp16: {dtype: fp16, params.other: 2.5}
        fp32: {dtype: fp32, params.other: 0.75}
        int64: {dtype: int64, params.other: 4}
    inputs: {self: {range: [-20, 20]}}
  - name: scalar_in_place
    matrix:
      op: [InplaceMuls, InplaceDivs, InplaceFloorDivides, InplaceRemainderTensorScalar, InplaceFmodScalar,
           InplaceXLogYScalarOther]
      params.other: [0.75, 3]
    inputs: {selfRef: {}}
  - name: of_scalar
    matrix: {op: [RemainderScalarTensor, XLogYScalarSelf], params.self: [-7.5, 11]}
    inputs: {other: {range: [1, 6]}}
  - name: negative_divisor
    matrix: {op: [FloorDivide, RemainderTensorTensor, FmodTensor], dtype: [fp32, int64]}
    inputs: {self: {range: [-40, 40]}, other: {range: [-7, -1]}}
  - name: remainder_of_zero
    op: RemainderTensorTensor
    dtype: int32
    inputs: {self: {range: [-40, 40]}, other: {range: [-3, 3]}}

  - name: rounded
    op: DivMod
    matrix: {dtype: [fp32, int32], params.mode: [0, 1, 2]}
    inputs: {self: {range: [-40, 40]}, other: {range: [1, 7]}}
  - name: rounded_in_place
    op: InplaceDivMod
    matrix: {params.mode: [1, 2]}
    inputs: {selfRef: {range: [-40, 40]}, other: {range: [1, 7]}}
  - name: rounded_scalar
    op: DivMods
    matrix: &modes {params.mode: [1, 2], params.other: [-3, 0.5]}
    inputs: {self: {range: [-40, 40]}}
  - {name: rounded_scalar_in_place, op: InplaceDivMods, matrix: *modes, inputs: {selfRef: {range: [-40, 40]}}}

  - name: power
    matrix: {op: [PowTensorTensor, InplacePowTensorTensor], dtype: [fp16, fp32, int32]}
    inputs: {self: {range: [1, 6]}, exponent: {range: [0, 4]}}
  - name: fixed_exponent
    matrix: {op: [PowTensorScalar, InplacePowTensorScalar], params.exponent: [-1, 0.5, 3]}
    inputs: {self: {range: [0.5, 6]}}
  - {name: fixed_base, op: PowScalarTensor, matrix: {params.self: [0.5, 2]}, inputs: {exponent: {}}}

  - name: gcd
    op: Gcd
    matrix: {dtype: [int16, int64]}
    range: [-60, 60]
    inputs: *broadcast
  - name: left
    op: LeftShift
    matrix: {dtype: &shifted [int8, int32, uint16, uint32, uint64]}
    inputs: {self: {range: full}, shiftBits: {range: [0, 7]}}
  - name: right
    op: RightShift
    matrix: {dtype: *shifted}
    inputs: {input: {range: full}, shiftBits: {range: [0, 7]}}
  - {name: left_scalar, op: LeftShifts, dtype: int32, matrix: {params.shiftBits: [1, 9]}, inputs: {self: {}}}

  - {name: polar, op: Polar, inputs: {input: {range: [0, 5]}, angle: {}}}
  - {name: complex, op: Complex, matrix: {dtype: [fp32, fp64]}, inputs: {real: {}, imag: {shape: [37]}}}
  - name: tanh_gradient
    op: TanhBackward
    matrix: {dtype: [fp16, bf16, fp32, fp64]}
    inputs: {gradOutput: {}, output: {range: [-1, 1]}}
  - name: gradient
    matrix: {op: [SqrtBackward, AcosGradV2], dtype: [fp16, bf16, fp32]}
    inputs: {y: {range: [0.1, 0.9]}, dy: {}}

  - name: no_broadcast
    op: Mul
    inputs: {self: {}, other: {shape: [36]}}
    expect: {status: 161002}
  - name: fractional_alpha
    op: Add
    dtype: int32
    inputs: *broadcast
    params: {alpha: 0.5}
    expect: {status: 161002}
  - {name: no_such_mode, op: DivMod, inputs: *broadcast, params: {mode: 3}, expect: {status: 161002}}

  # Edges: long rows in views, integers beyond fp32, NaN and infinities, and the smallest shapes.
  - {name: long_add, matrix: {op: [Add, Sub, Rsub]}, dtype: fp16, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [3, 129]}, other: {shape: [129]}}, params: {alpha: 1}}
  - {name: long_inplace_add, matrix: {op: [InplaceAdd, InplaceSub]}, strided: true, seed: edges,
     inputs: {selfRef: {specials: [nan, inf, -inf], shape: [3, 129]}, other: {shape: [3, 1]}}, params: {alpha: 1}}
  - {name: long_adds, matrix: {op: [Adds, Subs, Rsubs]}, dtype: fp16, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [3, 129]}}, params: {other: 1.5, alpha: 2}}
  - {name: long_inplace_adds, matrix: {op: [InplaceAdds, InplaceSubs]}, dtype: fp16, strided: true, seed: edges,
     inputs: {selfRef: {specials: [nan, inf, -inf], shape: [3, 129]}}, params: {other: 1.5, alpha: 2}}
  - {name: long_add_v3, op: AddV3, dtype: bf16, strided: true, seed: edges,
     inputs: {other: {specials: [nan, inf, -inf], shape: [3, 129]}}, params: {self: 1.5, alpha: 2}}
  - {name: long_mul, matrix: {op: [Mul, Div, FloorDivide, RemainderTensorTensor, FmodTensor, Maximum, Minimum, Atan2,
     LogAddExp, LogAddExp2, XLogYTensor]}, dtype: fp16, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [3, 129], range: [-9, 9]},
     other: {shape: [129], range: [1, 6]}}}
  - {name: long_inplace_mul, matrix: {op: [InplaceMul, InplaceDiv, InplaceFloorDivide, InplaceRemainderTensorTensor,
     InplaceFmodTensor, InplaceAtan2, InplaceXLogYTensor]}, shape: [3, 129], strided: true, seed: edges,
     inputs: {selfRef: {specials: [nan, inf, -inf], range: [-9, 9]}, other: {range: [1, 6]}}}
  - {name: long_muls, matrix: {op: [Muls, Divs, FloorDivides, RemainderTensorScalar, FmodScalar, XLogYScalarOther]},
     dtype: fp16, strided: true, seed: edges, inputs: {self: {specials: [nan, inf, -inf], shape: [3, 129],
     range: [-20, 20]}}, params: {other: 2.5}}
  - {name: long_inplace_muls, matrix: {op: [InplaceMuls, InplaceDivs, InplaceFloorDivides, InplaceRemainderTensorScalar,
     InplaceFmodScalar, InplaceXLogYScalarOther]}, strided: true, seed: edges,
     inputs: {selfRef: {specials: [nan, inf, -inf], shape: [3, 129]}}, params: {other: 0.75}}
  - {name: long_remainder_scalar_tensor, matrix: {op: [RemainderScalarTensor, XLogYScalarSelf]}, strided: true,
     seed: edges, inputs: {other: {specials: [nan, inf, -inf], shape: [3, 129], range: [1, 6]}}, params: {self: -7.5}}
  - {name: long_div_mod, op: DivMod, shape: [3, 129], strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], range: [-40, 40]}, other: {range: [1, 7]}}, params: {mode: 0}}
  - {name: long_inplace_div_mod, op: InplaceDivMod, shape: [3, 129], strided: true, seed: edges,
     inputs: {selfRef: {specials: [nan, inf, -inf], range: [-40, 40]}, other: {range: [1, 7]}}, params: {mode: 1}}
  - {name: long_div_mods, op: DivMods, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [3, 129], range: [-40, 40]}}, params: {mode: 1, other: -3}}
  - {name: long_inplace_div_mods, op: InplaceDivMods, strided: true, seed: edges,
     inputs: {selfRef: {specials: [nan, inf, -inf], shape: [3, 129], range: [-40, 40]}}, params: {mode: 1, other: -3}}
  - {name: long_pow_tensor_tensor, matrix: {op: [PowTensorTensor, InplacePowTensorTensor]}, shape: [3, 129],
     dtype: fp16, strided: true, seed: edges, inputs: {self: {specials: [nan, inf, -inf], range: [1, 6]},
     exponent: {range: [0, 4]}}}
  - {name: long_pow_tensor_scalar, matrix: {op: [PowTensorScalar, InplacePowTensorScalar]}, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [3, 129], range: [0.5, 6]}}, params: {exponent: -1}}
  - {name: long_pow_scalar_tensor, op: PowScalarTensor, strided: true, seed: edges,
     inputs: {exponent: {specials: [nan, inf, -inf], shape: [3, 129]}}, params: {self: 0.5}}
  - {name: long_gcd, op: Gcd, dtype: int16, strided: true, seed: edges,
     inputs: {self: {shape: [3, 129], range: [-60, 60]}, other: {shape: [129], range: [-60, 60]}}}
  - {name: long_left_shift, op: LeftShift, shape: [3, 129], dtype: int8, strided: true, seed: edges,
     inputs: {self: {range: full}, shiftBits: {range: [0, 7]}}}
  - {name: long_right_shift, op: RightShift, shape: [3, 129], dtype: int8, strided: true, seed: edges,
     inputs: {input: {range: full}, shiftBits: {range: [0, 7]}}}
  - {name: long_left_shifts, op: LeftShifts, dtype: int32, strided: true, seed: edges,
     inputs: {self: {shape: [3, 129]}}, params: {shiftBits: 1}}
  - {name: long_polar, op: Polar, shape: [3, 129], strided: true, seed: edges,
     inputs: {input: {specials: [nan, inf, -inf], range: [0, 5]}, angle: {}}}
  - {name: long_complex, op: Complex, strided: true, seed: edges,
     inputs: {real: {shape: [3, 129]}, imag: {shape: [129]}}}
  - {name: long_tanh_backward, op: TanhBackward, shape: [3, 129], dtype: fp16, strided: true, seed: edges,
     inputs: {gradOutput: {specials: [nan, inf, -inf]}, output: {range: [-1, 1]}}}
  - {name: long_sqrt_backward, matrix: {op: [SqrtBackward, AcosGradV2]}, shape: [3, 129], dtype: fp16, strided: true,
     seed: edges, inputs: {y: {specials: [nan, inf, -inf], range: [0.1, 0.9]}, dy: {}}}
  - {name: large_add, matrix: {op: [Add, Sub, Rsub]}, dtype: int32, seed: edges, inputs: {self: {shape: [3, 37],
     range: [-33554432, 33554432]}, other: {shape: [37], range: [-33554432, 33554432]}}, params: {alpha: 3}}
  - {name: large_inplace_add, matrix: {op: [InplaceAdd, InplaceSub]}, dtype: int32, seed: edges,
     inputs: {selfRef: {shape: [3, 37], range: [-33554432, 33554432]}, other: {shape: [3, 1],
     range: [-33554432, 33554432]}}, params: {alpha: 1}}
  - {name: large_adds, matrix: {op: [Adds, Subs, Rsubs]}, dtype: int32, seed: edges,
     inputs: {self: {range: [-33554432, 33554432]}}, params: {other: 7, alpha: -3}}
  - {name: large_inplace_adds, matrix: {op: [InplaceAdds, InplaceSubs]}, dtype: int32, seed: edges,
     inputs: {selfRef: {range: [-33554432, 33554432]}}, params: {other: 7, alpha: -3}}
  - {name: large_add_v3, op: AddV3, dtype: int32, seed: edges, inputs: {other: {range: [-33554432, 33554432]}},
     params: {self: -4, alpha: 3}}
  - {name: large_mul, op: Mul, dtype: int64, seed: edges,
     inputs: {self: {range: [-33554432, 33554432]}, other: {range: [-33554432, 33554432]}}}
  - {name: large_div, matrix: {op: [Div, RemainderTensorTensor, FmodTensor, Maximum, Minimum, Atan2, LogAddExp,
     LogAddExp2, XLogYTensor]}, dtype: int32, seed: edges, inputs: {self: {shape: [3, 37],
     range: [-33554432, 33554432]}, other: {shape: [37], range: [-33554432, 33554432]}}}
  - {name: large_floor_divide, op: FloorDivide, dtype: int32, seed: edges,
     inputs: {self: {shape: [3, 37], range: [-33554432, 33554432]}, other: {shape: [37], range: [1, 6]}}}
  - {name: large_inplace_mul, matrix: {op: [InplaceMul, InplaceFloorDivide]}, dtype: int32, seed: edges,
     inputs: {selfRef: {range: [-33554432, 33554432]}, other: {range: [1, 6]}}}
  - {name: large_inplace_remainder_tensor_tensor, matrix: {op: [InplaceRemainderTensorTensor, InplaceFmodTensor]},
     dtype: int32, seed: edges,
     inputs: {selfRef: {range: [-33554432, 33554432]}, other: {range: [-33554432, 33554432]}}}
  - {name: large_muls, matrix: {op: [Muls, Divs, FloorDivides, RemainderTensorScalar, FmodScalar, XLogYScalarOther]},
     dtype: int64, seed: edges, inputs: {self: {range: [-33554432, 33554432]}}, params: {other: 4}}
  - {name: large_inplace_muls,
     matrix: {op: [InplaceMuls, InplaceFloorDivides, InplaceRemainderTensorScalar, InplaceFmodScalar]}, dtype: int32,
     seed: edges, inputs: {selfRef: {range: [-33554432, 33554432]}}, params: {other: 3}}
  - {name: large_remainder_scalar_tensor, op: RemainderScalarTensor, dtype: int32, seed: edges,
     inputs: {other: {range: [-33554432, 33554432]}}, params: {self: 11}}
  - {name: large_div_mod, op: DivMod, dtype: int32, seed: edges,
     inputs: {self: {range: [-33554432, 33554432]}, other: {range: [1, 7]}}, params: {mode: 1}}
  - {name: large_inplace_div_mod, op: InplaceDivMod, dtype: int32, seed: edges,
     inputs: {selfRef: {range: [-33554432, 33554432]}, other: {range: [1, 7]}}, params: {mode: 1}}
  - {name: large_div_mods, op: DivMods, dtype: int32, seed: edges, inputs: {self: {range: [-33554432, 33554432]}},
     params: {mode: 1, other: -3}}
  - {name: large_inplace_div_mods, op: InplaceDivMods, dtype: int32, seed: edges,
     inputs: {selfRef: {range: [-33554432, 33554432]}}, params: {mode: 1, other: -3}}
  - {name: large_gcd, op: Gcd, dtype: int64, seed: edges, inputs: {self: {shape: [3, 37], range: [-33554432, 33554432]},
     other: {shape: [37], range: [-33554432, 33554432]}}}
  - {name: large_left_shifts, op: LeftShifts, dtype: int32, seed: edges, inputs: {self: {range: [-33554432, 33554432]}},
     params: {shiftBits: 1}}
  - {name: not_finite_add, matrix: {op: [Add, Sub, Rsub]}, dtype: fp16, seed: edges,
     inputs: {self: {shape: [3, 37], specials: [nan, inf, -inf]}, other: {shape: [37]}}, params: {alpha: 1}}
  - {name: zero_d_add, matrix: {op: [Add, Sub, Rsub]}, shape: [], dtype: fp16, tags: [degenerate],
     inputs: {self: {}, other: {}}, params: {alpha: 1}}
  - {name: zero_d_inplace_add, matrix: {op: [InplaceAdd, InplaceSub]}, shape: [], tags: [degenerate],
     inputs: {selfRef: {}, other: {}}, params: {alpha: 1}}
  - {name: zero_d_adds, matrix: {op: [Adds, Subs, Rsubs]}, dtype: fp16, tags: [degenerate], inputs: {self: {shape: []}},
     params: {other: 1.5, alpha: 2}}
  - {name: zero_d_inplace_adds, matrix: {op: [InplaceAdds, InplaceSubs]}, dtype: fp16, tags: [degenerate],
     inputs: {selfRef: {shape: []}}, params: {other: 1.5, alpha: 2}}
  - {name: zero_d_add_v3, op: AddV3, dtype: bf16, tags: [degenerate], inputs: {other: {shape: []}},
     params: {self: 1.5, alpha: 2}}
  - {name: zero_d_mul, matrix: {op: [Mul, Div, FloorDivide, RemainderTensorTensor, FmodTensor, Maximum, Minimum, Atan2,
     LogAddExp, LogAddExp2, XLogYTensor]}, shape: [], dtype: fp16, tags: [degenerate],
     inputs: {self: {range: [-9, 9]}, other: {range: [1, 6]}}}
  - {name: zero_d_inplace_mul, matrix: {op: [InplaceMul, InplaceDiv, InplaceFloorDivide, InplaceRemainderTensorTensor,
     InplaceFmodTensor, InplaceAtan2, InplaceXLogYTensor]}, shape: [], tags: [degenerate],
     inputs: {selfRef: {range: [-9, 9]}, other: {range: [1, 6]}}}
  - {name: zero_d_muls, matrix: {op: [Muls, Divs, FloorDivides, RemainderTensorScalar, FmodScalar, XLogYScalarOther]},
     dtype: fp16, tags: [degenerate], inputs: {self: {shape: [], range: [-20, 20]}}, params: {other: 2.5}}
  - {name: zero_d_inplace_muls, matrix: {op: [InplaceMuls, InplaceDivs, InplaceFloorDivides,
     InplaceRemainderTensorScalar, InplaceFmodScalar, InplaceXLogYScalarOther]}, tags: [degenerate],
     inputs: {selfRef: {shape: []}}, params: {other: 0.75}}
  - {name: zero_d_remainder_scalar_tensor, matrix: {op: [RemainderScalarTensor, XLogYScalarSelf]}, tags: [degenerate],
     inputs: {other: {shape: [], range: [1, 6]}}, params: {self: -7.5}}
  - {name: zero_d_div_mod, op: DivMod, shape: [], tags: [degenerate],
     inputs: {self: {range: [-40, 40]}, other: {range: [1, 7]}}, params: {mode: 0}}
  - {name: zero_d_inplace_div_mod, op: InplaceDivMod, shape: [], tags: [degenerate],
     inputs: {selfRef: {range: [-40, 40]}, other: {range: [1, 7]}}, params: {mode: 1}}
  - {name: zero_d_div_mods, op: DivMods, tags: [degenerate], inputs: {self: {shape: [], range: [-40, 40]}},
     params: {mode: 1, other: -3}}
  - {name: zero_d_inplace_div_mods, op: InplaceDivMods, tags: [degenerate],
     inputs: {selfRef: {shape: [], range: [-40, 40]}}, params: {mode: 1, other: -3}}
  - {name: zero_d_pow_tensor_tensor, matrix: {op: [PowTensorTensor, InplacePowTensorTensor]}, shape: [], dtype: fp16,
     tags: [degenerate], inputs: {self: {range: [1, 6]}, exponent: {range: [0, 4]}}}
  - {name: zero_d_pow_tensor_scalar, matrix: {op: [PowTensorScalar, InplacePowTensorScalar]}, tags: [degenerate],
     inputs: {self: {shape: [], range: [0.5, 6]}}, params: {exponent: -1}}
  - {name: zero_d_pow_scalar_tensor, op: PowScalarTensor, tags: [degenerate], inputs: {exponent: {shape: []}},
     params: {self: 0.5}}
  - {name: zero_d_gcd, op: Gcd, shape: [], dtype: int16, tags: [degenerate],
     inputs: {self: {range: [-60, 60]}, other: {range: [-60, 60]}}}
  - {name: zero_d_left_shift, op: LeftShift, shape: [], dtype: int8, tags: [degenerate],
     inputs: {self: {range: full}, shiftBits: {range: [0, 7]}}}
  - {name: zero_d_right_shift, op: RightShift, shape: [], dtype: int8, tags: [degenerate],
     inputs: {input: {range: full}, shiftBits: {range: [0, 7]}}}
  - {name: zero_d_left_shifts, op: LeftShifts, dtype: int32, tags: [degenerate], inputs: {self: {shape: []}},
     params: {shiftBits: 1}}
  - {name: zero_d_polar, op: Polar, shape: [], tags: [degenerate], inputs: {input: {range: [0, 5]}, angle: {}}}
  - {name: zero_d_complex, op: Complex, shape: [], tags: [degenerate], inputs: {real: {}, imag: {}}}
  - {name: zero_d_tanh_backward, op: TanhBackward, shape: [], dtype: fp16, tags: [degenerate],
     inputs: {gradOutput: {}, output: {range: [-1, 1]}}}
  - {name: zero_d_sqrt_backward, matrix: {op: [SqrtBackward, AcosGradV2]}, shape: [], dtype: fp16, tags: [degenerate],
     inputs: {y: {range: [0.1, 0.9]}, dy: {}}}
  - {name: one_add, matrix: {op: [Add, Sub, Rsub]}, dtype: fp16, tags: [degenerate],
     inputs: {self: {shape: [1, 1]}, other: {shape: [1]}}, params: {alpha: 1}}
  - {name: empty_add, matrix: {op: [Add, Sub, Rsub]}, dtype: fp16, tags: [degenerate],
     inputs: {self: {shape: [0, 37]}, other: {shape: [37]}}, params: {alpha: 1}}
  - {name: large_power, matrix: {op: [PowTensorTensor, InplacePowTensorTensor]}, dtype: int32,
     inputs: {self: {range: [16777217, 33554432]}, exponent: {range: [0, 1]}}}
  - name: output_is_input
    matrix: {op: [Mul, Div, Maximum], outputs.out.same_as: [self, other]}
    inputs: {self: {}, other: {range: [1, 4]}}

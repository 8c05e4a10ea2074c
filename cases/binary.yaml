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

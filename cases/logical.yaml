# Logical and bitwise operators.
defaults: {shape: [3, 37]}
cases:
  - name: logical
    range: [0, 1]
    matrix: {op: [LogicalAnd, LogicalOr, LogicalXor], dtype: [bool, int8, int64]}
    inputs: {self: {}, other: {shape: [37]}}
  - name: logical_floats
    op: LogicalAnd
    matrix: {dtype: [fp16, bf16, fp32, fp64, complex64, complex128]}
    inputs: {self: {values: [0, 1.5, -2, 0, nan, 3, 1]}, other: {values: [0, 0, 0.25, 4, 1, -0.0, inf]}}
  - name: logical_in_place
    range: [-1, 1]
    dtype: int16
    matrix: {op: [InplaceLogicalAnd, InplaceLogicalOr]}
    inputs: {selfRef: {}, other: {}}
  - {name: not, op: LogicalNot, matrix: {dtype: [bool, int32, uint8]}, inputs: {self: {range: [0, 1]}}}
  - {name: not_in_place, op: InplaceLogicalNot, dtype: bool, inputs: {selfRef: {}}}

  - name: bitwise
    range: full
    matrix: {op: [BitwiseAndTensor, BitwiseOrTensor, BitwiseXorTensor], dtype: [bool, int8, int64, uint16]}
    inputs: {self: {}, other: {shape: [37]}}
  - {name: wide, op: BitwiseXorTensor, range: full, matrix: {dtype: [uint32, uint64]}, inputs: {self: {}, other: {}}}
  - name: bitwise_scalar
    dtype: int32
    matrix: {op: [BitwiseAndScalar, BitwiseOrScalar, BitwiseXorScalar], params.other: &masks [0xff0, -6]}
    inputs: {self: {range: full}}
  - name: bitwise_in_place
    dtype: int16
    range: full
    matrix: {op: [InplaceBitwiseAndTensor, InplaceBitwiseOrTensor, InplaceBitwiseXorTensor]}
    inputs: {selfRef: {}, other: {}}
  - name: bitwise_scalar_in_place
    dtype: int32
    matrix: {op: [InplaceBitwiseAndScalar, InplaceBitwiseOrScalar, InplaceBitwiseXorScalar], params.other: *masks}
    inputs: {selfRef: {range: full}}
  - {name: invert, op: BitwiseNot, matrix: {dtype: [bool, int32, uint8]}, inputs: {self: {range: full}}}
  - name: signs
    op: SignBitsPack
    matrix: {dtype: [fp16, fp32], params.size: [1, 3]}
    inputs: {self: {shape: [117], specials: [0]}}

  - name: bits_of_floats
    op: BitwiseAndTensor
    inputs: {self: {}, other: {}}
    expect: {status: 161002}

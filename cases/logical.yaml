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

  # Edges: long rows in views, integers beyond fp32, NaN and infinities, and the smallest shapes.
  - {name: long_logical_and, matrix: {op: [LogicalAnd, LogicalOr, LogicalXor]}, dtype: bool, strided: true, seed: edges,
     inputs: {self: {shape: [3, 129], range: [0, 1]}, other: {shape: [129], range: [0, 1]}}}
  - {name: long_inplace_logical_and, matrix: {op: [InplaceLogicalAnd, InplaceLogicalOr]}, shape: [3, 129], dtype: int16,
     strided: true, seed: edges, inputs: {selfRef: {range: [-1, 1]}, other: {range: [-1, 1]}}}
  - {name: long_logical_not, op: LogicalNot, dtype: bool, strided: true, seed: edges,
     inputs: {self: {shape: [3, 129], range: [0, 1]}}}
  - {name: long_inplace_logical_not, op: InplaceLogicalNot, dtype: bool, strided: true, seed: edges,
     inputs: {selfRef: {shape: [3, 129]}}}
  - {name: long_bitwise_and_tensor, matrix: {op: [BitwiseAndTensor, BitwiseOrTensor, BitwiseXorTensor]}, dtype: bool,
     strided: true, seed: edges, inputs: {self: {shape: [3, 129], range: full}, other: {shape: [129], range: full}}}
  - {name: long_bitwise_and_scalar, matrix: {op: [BitwiseAndScalar, BitwiseOrScalar, BitwiseXorScalar]}, dtype: int32,
     strided: true, seed: edges, inputs: {self: {shape: [3, 129], range: full}}, params: {other: 4080}}
  - {name: long_inplace_bitwise_and_tensor,
     matrix: {op: [InplaceBitwiseAndTensor, InplaceBitwiseOrTensor, InplaceBitwiseXorTensor]}, shape: [3, 129],
     dtype: int16, strided: true, seed: edges, inputs: {selfRef: {range: full}, other: {range: full}}}
  - {name: long_inplace_bitwise_and_scalar,
     matrix: {op: [InplaceBitwiseAndScalar, InplaceBitwiseOrScalar, InplaceBitwiseXorScalar]}, dtype: int32,
     strided: true, seed: edges, inputs: {selfRef: {shape: [3, 129], range: full}}, params: {other: 4080}}
  - {name: long_bitwise_not, op: BitwiseNot, dtype: bool, strided: true, seed: edges,
     inputs: {self: {shape: [3, 129], range: full}}}
  - {name: long_sign_bits_pack, op: SignBitsPack, dtype: fp16, strided: true, seed: edges,
     inputs: {self: {shape: [129], specials: [0]}}, params: {size: 1}}
  - {name: large_logical_and, matrix: {op: [LogicalAnd, LogicalXor]}, dtype: int64, seed: edges,
     inputs: {self: {shape: [3, 37], range: [-33554432, 33554432]}, other: {shape: [37], range: [0, 1]}}}
  - {name: large_inplace_bitwise_and_tensor,
     matrix: {op: [InplaceBitwiseAndTensor, InplaceBitwiseOrTensor, InplaceBitwiseXorTensor]}, dtype: int32,
     seed: edges, inputs: {selfRef: {range: [-33554432, 33554432]}, other: {range: [-33554432, 33554432]}}}
  - {name: not_finite_sign_bits_pack, op: SignBitsPack, dtype: fp16, seed: edges,
     inputs: {self: {shape: [117], specials: [nan, inf, -inf]}}, params: {size: 1}}
  - {name: zero_d_logical_and, matrix: {op: [LogicalAnd, LogicalOr, LogicalXor]}, shape: [], dtype: bool,
     tags: [degenerate], inputs: {self: {range: [0, 1]}, other: {range: [0, 1]}}}
  - {name: zero_d_inplace_logical_and, matrix: {op: [InplaceLogicalAnd, InplaceLogicalOr]}, shape: [], dtype: int16,
     tags: [degenerate], inputs: {selfRef: {range: [-1, 1]}, other: {range: [-1, 1]}}}
  - {name: zero_d_logical_not, op: LogicalNot, dtype: bool, tags: [degenerate],
     inputs: {self: {shape: [], range: [0, 1]}}}
  - {name: zero_d_inplace_logical_not, op: InplaceLogicalNot, dtype: bool, tags: [degenerate],
     inputs: {selfRef: {shape: []}}}
  - {name: zero_d_bitwise_and_tensor, matrix: {op: [BitwiseAndTensor, BitwiseOrTensor, BitwiseXorTensor]}, shape: [],
     dtype: bool, tags: [degenerate], inputs: {self: {range: full}, other: {range: full}}}
  - {name: zero_d_bitwise_and_scalar, matrix: {op: [BitwiseAndScalar, BitwiseOrScalar, BitwiseXorScalar]}, dtype: int32,
     tags: [degenerate], inputs: {self: {shape: [], range: full}}, params: {other: 4080}}
  - {name: zero_d_inplace_bitwise_and_tensor,
     matrix: {op: [InplaceBitwiseAndTensor, InplaceBitwiseOrTensor, InplaceBitwiseXorTensor]}, shape: [], dtype: int16,
     tags: [degenerate], inputs: {selfRef: {range: full}, other: {range: full}}}
  - {name: zero_d_inplace_bitwise_and_scalar,
     matrix: {op: [InplaceBitwiseAndScalar, InplaceBitwiseOrScalar, InplaceBitwiseXorScalar]}, dtype: int32,
     tags: [degenerate], inputs: {selfRef: {shape: [], range: full}}, params: {other: 4080}}
  - {name: zero_d_bitwise_not, op: BitwiseNot, dtype: bool, tags: [degenerate],
     inputs: {self: {shape: [], range: full}}}
  - {name: one_logical_and, matrix: {op: [LogicalAnd, LogicalOr, LogicalXor]}, dtype: bool, tags: [degenerate],
     inputs: {self: {shape: [1, 1], range: [0, 1]}, other: {shape: [1], range: [0, 1]}}}
  - {name: empty_logical_and, matrix: {op: [LogicalAnd, LogicalOr, LogicalXor]}, dtype: bool, tags: [degenerate],
     inputs: {self: {shape: [0, 37], range: [0, 1]}, other: {shape: [37], range: [0, 1]}}}
  - {name: large_or, op: LogicalOr, dtype: int32, range: [0, 1], inputs: {self: {specials: [16777217, min]}, other: {}}}
  - {name: large_not, op: LogicalNot, dtype: int32, inputs: {self: {range: [0, 1], specials: [16777217, min]}}}

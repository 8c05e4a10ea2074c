# Products and distances of vectors, and functions of whole matrices.
cases:
  - name: dot
    op: Dot
    matrix: {dtype: [fp16, bf16, fp32, int32]}
    shape: [37]
    inputs: {self: {range: [1, 5]}, tensor: {range: [-2, 5]}}
  - name: outer
    op: Ger
    matrix: {dtype: [fp16, int16, bool]}
    inputs: {self: {shape: [9]}, vec2: {shape: [37]}}
  - name: cross
    op: LinalgCross
    matrix: {dtype: [bf16, fp32, int8], params.dim: [0, -1]}
    inputs: {self: {shape: [3, 7, 3]}, other: {shape: [3, 1, 3]}}
  - name: trace
    op: Trace
    matrix: {dtype: [fp16, int64, uint8, complex128]}
    inputs: {self: {shape: [7, 9], range: [1, 9]}}
  - name: determinant
    op: Slogdet
    matrix: {dtype: [fp32, fp64, complex64]}
    inputs: {self: {shape: [11, 3, 3]}}
  - name: distances
    op: Pdist
    matrix: {params.p: [1, 2, inf]}
    inputs: {self: {shape: [7, 9]}}
  - name: distances_scalar
    op: PdistForward
    matrix: {dtype: [fp16, fp32], params.pScalar: [0.5, 3]}
    inputs: {self: {shape: [7, 9]}}
  - name: spectrum
    op: aclStft
    inputs: {self: {shape: [2, 67]}, windowOptional: {shape: [11], range: [0, 1]}}
    params: {nFft: 16, hopLength: 5, winLength: 11, normalized: false, onesided: true, returnComplex: true}
  - name: whole_spectrum
    op: aclStft
    matrix: {dtype: [fp64, complex64]}
    inputs: {self: {shape: [41]}, windowOptional: null}
    params: {nFft: 9, hopLength: 3, winLength: 9, normalized: true, onesided: false, returnComplex: false}

  - name: not_three_long
    op: LinalgCross
    shape: [4, 5]
    inputs: {self: {}, other: {}}
    params: {dim: 0}
    expect: {status: 161002}

  # Edges: long rows in views, integers beyond fp32, NaN and infinities, and the smallest shapes.
  - {name: long_dot, op: Dot, shape: [129], dtype: fp16, seed: edges,
     inputs: {self: {range: [1, 5], strides: [2]}, tensor: {range: [-2, 5], strides: [2]}}}
  - {name: long_ger, op: Ger, dtype: fp16, strided: true, seed: edges,
     inputs: {self: {shape: [129]}, vec2: {shape: [37]}}}
  - {name: long_linalg_cross, op: LinalgCross, strided: true, seed: edges,
     inputs: {self: {shape: [3, 7, 129]}, other: {shape: [3, 1, 129]}}, params: {dim: 0}}
  - {name: long_trace, op: Trace, dtype: fp16, seed: edges,
     inputs: {self: {shape: [7, 129], range: [1, 9], strides: [1, 7]}}}
  - {name: long_slogdet, op: Slogdet, strided: true, seed: edges, inputs: {self: {shape: [129, 3, 3]}}}
  - {name: long_pdist, op: Pdist, strided: true, seed: edges, inputs: {self: {shape: [7, 129]}}, params: {p: 1}}
  - {name: long_pdist_forward, op: PdistForward, dtype: fp16, strided: true, seed: edges,
     inputs: {self: {shape: [7, 129]}}, params: {pScalar: 0.5}}
  - {name: long_acl_stft, op: aclStft, strided: true, seed: edges,
     inputs: {self: {shape: [2, 129]}, windowOptional: {shape: [11], range: [0, 1]}},
     params: {nFft: 16, hopLength: 5, winLength: 11, normalized: false, onesided: true, returnComplex: true}}
  - {name: large_dot, op: Dot, shape: [37], dtype: int32, seed: edges,
     inputs: {self: {range: [-33554432, 33554432]}, tensor: {range: [-2, 5]}}}
  - {name: large_ger, op: Ger, dtype: int32, seed: edges,
     inputs: {self: {shape: [9], range: [-33554432, 33554432]}, vec2: {shape: [37]}}}
  - {name: large_linalg_cross, op: LinalgCross, dtype: int32, seed: edges,
     inputs: {self: {shape: [3, 7, 3], range: [-33554432, 33554432]}, other: {shape: [3, 1, 3]}}, params: {dim: 0}}
  - {name: large_trace, op: Trace, dtype: int64, seed: edges,
     inputs: {self: {shape: [7, 9], range: [-33554432, 33554432]}}}
  - {name: not_finite_ger, op: Ger, dtype: fp16, seed: edges,
     inputs: {self: {shape: [9], specials: [nan, inf, -inf]}, vec2: {shape: [37]}}}
  - {name: not_finite_linalg_cross, op: LinalgCross, seed: edges,
     inputs: {self: {shape: [3, 7, 3], specials: [nan, inf, -inf]}, other: {shape: [3, 1, 3]}}, params: {dim: 0}}
  - {name: not_finite_trace, op: Trace, dtype: fp16, seed: edges,
     inputs: {self: {shape: [7, 9], range: [1, 9], specials: [nan, inf, -inf]}}}
  - {name: one_dot, op: Dot, shape: [1], dtype: fp16, tags: [degenerate],
     inputs: {self: {range: [1, 5]}, tensor: {range: [-2, 5]}}}
  - {name: one_ger, op: Ger, shape: [1], dtype: fp16, tags: [degenerate], inputs: {self: {}, vec2: {}}}
  - {name: one_trace, op: Trace, dtype: fp16, tags: [degenerate], inputs: {self: {shape: [1, 1], range: [1, 9]}}}
  - {name: empty_dot, op: Dot, shape: [0], dtype: fp16, tags: [degenerate],
     inputs: {self: {range: [1, 5]}, tensor: {range: [-2, 5]}}}
  - {name: empty_ger, op: Ger, dtype: fp16, tags: [degenerate], inputs: {self: {shape: [9]}, vec2: {shape: [0]}}}
  - {name: empty_trace, op: Trace, dtype: fp16, tags: [degenerate], inputs: {self: {shape: [0, 9], range: [1, 9]}}}
  - {name: no_axes, op: Dot, inputs: {self: {shape: []}, tensor: {shape: []}}, expect: {status: 161002}}

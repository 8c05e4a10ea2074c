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

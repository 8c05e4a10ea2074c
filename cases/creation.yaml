# Operators that fill a tensor from a rule, or by repeating another.
cases:
  - name: constant
    tags: degenerate  # the result is one value throughout
    matrix: {op: [InplaceZero, InplaceOne], dtype: [fp16, int16, uint16, bool]}
    inputs: {selfRef: {shape: [3, 37]}}
  - name: zero_fp8
    op: InplaceZero
    tags: degenerate
    matrix: {dtype: [fp8_e4m3, fp8_e5m2]}
    inputs: {selfRef: {shape: [3, 37]}}
  - name: eye
    op: Eye
    matrix:
      size:
        square: {params.n: 5, params.m: 5, outputs.out.dtype: fp32}
        wide: {params.n: 3, params.m: 7, outputs.out.dtype: bf16}
        tall: {params.n: 9, params.m: 2, outputs.out.dtype: int32}
  - name: steps
    matrix:
      op: [Arange, Range]
      bounds:
        rising: {params.start: 1, params.end: 37, params.step: 2}
        falling: {params.start: 10, params.end: -21, params.step: -3}
        fractional: {params.start: -1.5, params.end: 4.0, params.step: 0.25}
  - name: linear
    op: Linspace
    matrix:
      bounds:
        rising: {params.start: -1, params.end: 3, params.steps: 37}
        falling: {params.start: 2.5, params.end: -7, params.steps: 10}
  - name: geometric
    op: LogSpace
    matrix:
      bounds:
        binary: {params.start: -1, params.end: 3, params.steps: 37, params.base: 2}
        decimal: {params.start: 1.5, params.end: -0.5, params.steps: 10, params.base: 10}

  - name: expand
    op: Expand
    matrix: {dtype: [bf16, int8, int64], params.size: [[3, 5, 7], [2, -1, 3, 7]]}
    inputs: {self: {shape: [3, 1, 7]}}
  - name: repeat
    op: Repeat
    matrix: {dtype: [fp64, uint8, uint32, uint64, complex64, complex128], params.repeats: [[1, 3], [2, 2, 1]]}
    inputs: {self: {shape: [3, 7]}}
  - name: one_hot
    op: OneHot
    matrix:
      with:
        last: {inputs.self.dtype: int64, params.numClasses: 5, params.axis: -1}
        first: {inputs.self.dtype: int32, params.numClasses: 7, params.axis: 0}
        middle: {inputs.self.dtype: uint8, params.numClasses: 3, params.axis: 1}
    inputs: {self: {shape: [3, 11], range: [0, 5]}, onValue: {values: [2.5]}, offValue: {values: [-1]}}
  - name: grid
    op: AffineGrid
    matrix:
      params.alignCorners: [true, false]
      space:
        plane: {dtype: fp16, inputs.theta.shape: [2, 2, 3], params.size: [2, 1, 5, 7]}
        volume: {dtype: fp32, inputs.theta.shape: [1, 3, 4], params.size: [1, 2, 3, 2, 5]}
    inputs: {theta: {}}

  - name: away_from_the_end
    op: Arange
    params: {start: 0, end: 5, step: -1}
    outputs: {out: {shape: [5]}}
    expect: {status: 161002}

  # Edges: long rows in views, integers beyond fp32, NaN and infinities, and the smallest shapes.
  - {name: long_inplace_zero, matrix: {op: [InplaceZero, InplaceOne]}, dtype: fp16, strided: true, seed: edges,
     tags: [degenerate], inputs: {selfRef: {shape: [3, 129]}}}
  - {name: long_expand, op: Expand, dtype: bf16, strided: true, seed: edges, inputs: {self: {shape: [3, 1, 129]}},
     params: {size: [3, 5, 129]}}
  - {name: long_repeat, op: Repeat, dtype: fp64, strided: true, seed: edges, inputs: {self: {shape: [3, 129]}},
     params: {repeats: [1, 3]}}
  - {name: long_one_hot, op: OneHot, dtype: int64, strided: true, seed: edges, inputs: {self: {shape: [3, 129],
     range: [0, 5]}, onValue: {shape: [1], dtype: fp32, values: [2.5]},
     offValue: {shape: [1], dtype: fp32, values: [-1]}}, params: {numClasses: 5, axis: -1}}
  - {name: long_affine_grid, op: AffineGrid, dtype: fp16, strided: true, seed: edges,
     inputs: {theta: {shape: [129, 2, 3]}}, params: {alignCorners: true, size: [129, 1, 5, 7]}}
  - {name: large_expand, op: Expand, dtype: int64, seed: edges,
     inputs: {self: {shape: [3, 1, 7], range: [-33554432, 33554432]}}, params: {size: [3, 5, 7]}}
  - {name: large_repeat, op: Repeat, dtype: int32, seed: edges,
     inputs: {self: {shape: [3, 7], range: [-33554432, 33554432]}}, params: {repeats: [1, 3]}}
  - {name: not_finite_inplace_zero, matrix: {op: [InplaceZero, InplaceOne]}, dtype: fp16, seed: edges,
     tags: [degenerate], inputs: {selfRef: {shape: [3, 37], specials: [nan, inf, -inf]}}}
  - {name: not_finite_expand, op: Expand, dtype: bf16, seed: edges,
     inputs: {self: {shape: [3, 1, 7], specials: [nan, inf, -inf]}}, params: {size: [3, 5, 7]}}
  - {name: zero_d_expand, op: Expand, dtype: bf16, tags: [degenerate], inputs: {self: {shape: []}},
     params: {size: [3, 5, 7]}}
  - {name: zero_d_repeat, op: Repeat, dtype: fp64, tags: [degenerate], inputs: {self: {shape: []}},
     params: {repeats: [1, 3]}}
  - {name: one_expand, op: Expand, dtype: bf16, tags: [degenerate], inputs: {self: {shape: [1, 1, 1]}},
     params: {size: [3, 5, 7]}}
  - {name: one_repeat, op: Repeat, dtype: fp64, tags: [degenerate], inputs: {self: {shape: [1, 1]}},
     params: {repeats: [1, 3]}}
  - {name: one_one_hot, op: OneHot, dtype: int64, tags: [degenerate], inputs: {self: {shape: [1, 1], range: [0, 5]},
     onValue: {shape: [1], dtype: fp32, values: [2.5]}, offValue: {shape: [1], dtype: fp32, values: [-1]}},
     params: {numClasses: 5, axis: -1}}
  - {name: empty_repeat, op: Repeat, dtype: fp64, tags: [degenerate], inputs: {self: {shape: [0, 7]}},
     params: {repeats: [1, 3]}}
  - {name: empty_one_hot, op: OneHot, dtype: int64, tags: [degenerate], inputs: {self: {shape: [0, 11], range: [0, 5]},
     onValue: {shape: [1], dtype: fp32, values: [2.5]}, offValue: {shape: [1], dtype: fp32, values: [-1]}},
     params: {numClasses: 5, axis: -1}}
  - {name: few_classes, op: OneHot, tags: "fixed:magnitude", params: {numClasses: 2, axis: -1},
     inputs: {self: {shape: [37], dtype: int32, range: [0, 1]}, onValue: {values: [2.5]}, offValue: {values: [-1]}}}

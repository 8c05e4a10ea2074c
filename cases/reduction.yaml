# Sums, products, means and extremes.
defaults: {shape: [3, 5, 37]}
cases:
  - name: sum
    op: ReduceSum
    matrix:
      over:
        last: {dtype: fp16, params.dims: [-1], params.keepDims: false, params.dtype.value: fp16}
        outer: {dtype: bf16, params.dims: [2, 0], params.keepDims: true, params.dtype.value: fp32}
        middle: {dtype: int8, params.dims: [1], params.keepDims: false, params.dtype.value: int64}
        count: {dtype: bool, params.dims: [0], params.keepDims: true, params.dtype.value: int32}
        complex: {dtype: complex64, params.dims: [1], params.keepDims: true, params.dtype.value: complex64}
        precise: {dtype: complex128, params.dims: [0], params.keepDims: false, params.dtype.value: complex128}
    inputs: {self: {}}
    params: &typed {dtype: {type: dtype}}
  - name: mean
    op: Mean
    matrix: &typed_axes
      over:
        last: {dtype: fp16, params.dim: [-1], params.keepDim: false, params.dtype.value: fp16}
        outer: {dtype: bf16, params.dim: [2, 0], params.keepDim: true, params.dtype.value: fp32}
        middle: {dtype: fp32, params.dim: [1], params.keepDim: false, params.dtype.value: fp32}
    inputs: {self: {}}
    params: *typed
  - {name: nansum, op: ReduceNansum, matrix: *typed_axes, inputs: {self: {specials: [nan, nan]}}, params: *typed}
  - name: mean_v2
    op: MeanV2
    matrix:
      over:
        last: {params.dim: [2], params.keepDim: false, params.noopWithEmptyAxes: false}
        first: {params.dim: [0], params.keepDim: true, params.noopWithEmptyAxes: true}
    inputs: {self: {}}
  - name: product
    op: Prod
    matrix: {params.dtype.value: [fp32, fp64]}
    inputs: {self: {shape: [37], range: [0.5, 1.6]}}
    params: *typed
  - name: product_along
    op: ProdDim
    matrix:
      over:
        first: {dtype: fp16, params.dim: 0, params.keepDim: true, params.dtype.value: fp16}
        middle: {dtype: int16, params.dim: -2, params.keepDim: false, params.dtype.value: int32}
    inputs: {self: {}}
    params: *typed

  - name: axes
    matrix:
      op: [Amax, Amin, Aminmax, LogSumExp]
      over:
        last: {dtype: fp16, params.dim: [-1], params.keepDim: false}
        outer: {dtype: fp32, params.dim: [2, 0], params.keepDim: true}
        middle: {dtype: uint8, params.dim: [1], params.keepDim: false}
    inputs: {self: {}}
  - name: axis
    matrix:
      op: [ArgMax, ArgMin, MaxDim, MinDim]
      over:
        last: {dtype: bf16, params.dim: -1, params.keepdim: false}
        first: {dtype: fp32, params.dim: 0, params.keepdim: true, inputs.self.specials: [nan]}
        ties: {dtype: int64, params.dim: 1, params.keepdim: false}
    inputs: {self: {}}
  - name: both_along
    op: AminmaxDim
    matrix: {params.dim: [0, -1], params.keepDim: [true, false]}
    inputs: {self: {}}
  - name: max_v2
    op: MaxV2
    matrix:
      over:
        last: {params.dims: [2], params.keepDims: false, params.noopWithEmptyDims: false}
        first: {params.dims: [0], params.keepDims: true, params.noopWithEmptyDims: true}
    inputs: {self: {}}
  - name: overall
    matrix: {op: [Max, Min, AminmaxAll], dtype: [fp16, fp64, int32]}
    inputs: {self: {range: [-900, 900]}}
  - name: truth
    matrix:
      op: [All, Any]
      over:
        first: {dtype: bool, params.dim: [0], params.keepdim: false}
        kept: {dtype: int32, params.dim: [-3], params.keepdim: true}
    inputs: {self: {shape: [2, 5, 37], range: [0, 1]}}
  - name: global_pool
    matrix:
      op: [GlobalMaxPool, GlobalAveragePool]
      of:
        planes: {dtype: fp16, shape: [2, 3, 5, 7]}
        volumes: {dtype: fp32, shape: [3, 3, 2, 3, 5]}
    inputs: {self: {}}

  - name: bad_axes
    op: Amax
    matrix: {params.dim: [[3], [1, -2]]}
    inputs: {self: {}}
    params: {keepDim: false}
    expect: {status: 161002}

  # Edges: long rows in views, integers beyond fp32, NaN and infinities, and the smallest shapes.
  - {name: long_reduce_sum, op: ReduceSum, dtype: fp16, strided: true, seed: edges,
     inputs: {self: {shape: [3, 5, 129]}}, params: {dtype: {value: fp16, type: dtype}, dims: [-1], keepDims: false}}
  - {name: long_mean, op: Mean, dtype: fp16, strided: true, seed: edges, inputs: {self: {shape: [3, 5, 129]}},
     params: {dtype: {value: fp16, type: dtype}, dim: [-1], keepDim: false}}
  - {name: long_reduce_nansum, op: ReduceNansum, dtype: fp16, strided: true, seed: edges,
     inputs: {self: {shape: [3, 5, 129], specials: [nan, nan]}},
     params: {dtype: {value: fp16, type: dtype}, dim: [-1], keepDim: false}}
  - {name: long_mean_v2, op: MeanV2, strided: true, seed: edges, inputs: {self: {shape: [3, 5, 129]}},
     params: {dim: [2], keepDim: false, noopWithEmptyAxes: false}}
  - {name: long_prod, op: Prod, seed: edges, inputs: {self: {shape: [129], range: [0.5, 1.6], strides: [2]}},
     params: {dtype: {value: fp32, type: dtype}}}
  - {name: long_prod_dim, op: ProdDim, dtype: fp16, strided: true, seed: edges, inputs: {self: {shape: [3, 5, 129]}},
     params: {dtype: {value: fp16, type: dtype}, dim: 0, keepDim: true}}
  - {name: long_amax, matrix: {op: [Amax, Amin, Aminmax, LogSumExp]}, dtype: fp16, strided: true, seed: edges,
     inputs: {self: {shape: [3, 5, 129]}}, params: {dim: [-1], keepDim: false}}
  - {name: long_arg_max, matrix: {op: [ArgMax, ArgMin, MaxDim, MinDim]}, strided: true, seed: edges,
     inputs: {self: {shape: [3, 5, 129], specials: [nan]}}, params: {dim: 0, keepdim: true}}
  - {name: long_aminmax_dim, op: AminmaxDim, strided: true, seed: edges, inputs: {self: {shape: [3, 5, 129]}},
     params: {dim: 0, keepDim: true}}
  - {name: long_max_v2, op: MaxV2, strided: true, seed: edges, inputs: {self: {shape: [3, 5, 129]}},
     params: {dims: [2], keepDims: false, noopWithEmptyDims: false}}
  - {name: long_max, matrix: {op: [Max, Min, AminmaxAll]}, dtype: fp16, seed: edges,
     inputs: {self: {shape: [3, 5, 129], range: [-900, 900], strides: [1, 3, 15]}}}
  - {name: long_all, matrix: {op: [All, Any]}, dtype: bool, strided: true, seed: edges,
     inputs: {self: {shape: [2, 5, 129], range: [0, 1]}}, params: {dim: [0], keepdim: false}}
  - {name: long_global_max_pool, matrix: {op: [GlobalMaxPool, GlobalAveragePool]}, dtype: fp16, strided: true,
     seed: edges, inputs: {self: {shape: [2, 3, 5, 129]}}}
  - {name: large_reduce_sum, op: ReduceSum, dtype: int32, seed: edges, inputs: {self: {range: [-33554432, 33554432]}},
     params: {dtype: {value: int64, type: dtype}, dims: [1], keepDims: false}}
  - {name: large_prod, op: Prod, dtype: int32, seed: edges, inputs: {self: {shape: [37], range: [-33554432, 33554432]}},
     params: {dtype: {value: fp64, type: dtype}}}
  - {name: large_prod_dim, op: ProdDim, dtype: int32, seed: edges, inputs: {self: {range: [-33554432, 33554432]}},
     params: {dtype: {value: int32, type: dtype}, dim: -2, keepDim: false}}
  - {name: large_amax, matrix: {op: [Amax, Amin, Aminmax]}, dtype: int32, seed: edges,
     inputs: {self: {range: [-33554432, 33554432]}}, params: {dim: [-1], keepDim: false}}
  - {name: large_arg_max, matrix: {op: [ArgMax, ArgMin]}, dtype: int64, seed: edges,
     inputs: {self: {range: [16777217, 16777225]}}, params: {dim: 1, keepdim: false}}
  - {name: large_max_dim, matrix: {op: [MaxDim, MinDim]}, dtype: int64, seed: edges,
     inputs: {self: {range: [-33554432, 33554432]}}, params: {dim: 1, keepdim: false}}
  - {name: large_aminmax_dim, op: AminmaxDim, dtype: int32, seed: edges, inputs: {self: {range: [-33554432, 33554432]}},
     params: {dim: 0, keepDim: true}}
  - {name: large_max_v2, op: MaxV2, dtype: int32, seed: edges, inputs: {self: {range: [-33554432, 33554432]}},
     params: {dims: [2], keepDims: false, noopWithEmptyDims: false}}
  - {name: large_max, matrix: {op: [Max, Min, AminmaxAll]}, dtype: int32, seed: edges,
     inputs: {self: {range: [16777217, 16777225]}}}
  - {name: not_finite_reduce_sum, op: ReduceSum, dtype: fp16, seed: edges, inputs: {self: {specials: [nan, inf, -inf]}},
     params: {dtype: {value: fp16, type: dtype}, dims: [-1], keepDims: false}}
  - {name: not_finite_mean, op: Mean, dtype: fp16, seed: edges, inputs: {self: {specials: [nan, inf, -inf]}},
     params: {dtype: {value: fp16, type: dtype}, dim: [-1], keepDim: false}}
  - {name: not_finite_mean_v2, op: MeanV2, seed: edges, inputs: {self: {specials: [nan, inf, -inf]}},
     params: {dim: [2], keepDim: false, noopWithEmptyAxes: false}}
  - {name: zero_d_reduce_sum, op: ReduceSum, dtype: fp16, tags: [degenerate], inputs: {self: {shape: []}},
     params: {dtype: {value: fp16, type: dtype}, dims: [-1], keepDims: false}}
  - {name: zero_d_mean, matrix: {op: [Mean, ReduceNansum]}, dtype: fp16, tags: [degenerate],
     inputs: {self: {shape: []}}, params: {dtype: {value: fp16, type: dtype}, dim: [-1], keepDim: false}}
  - {name: zero_d_prod, op: Prod, tags: [degenerate], inputs: {self: {shape: [], range: [0.5, 1.6]}},
     params: {dtype: {value: fp32, type: dtype}}}
  - {name: zero_d_prod_dim, op: ProdDim, dtype: fp16, tags: [degenerate], inputs: {self: {shape: []}},
     params: {dtype: {value: fp16, type: dtype}, dim: 0, keepDim: true}}
  - {name: zero_d_amax, matrix: {op: [Amax, Amin, Aminmax, LogSumExp]}, dtype: fp16, tags: [degenerate],
     inputs: {self: {shape: []}}, params: {dim: [-1], keepDim: false}}
  - {name: zero_d_arg_max, matrix: {op: [ArgMax, ArgMin, MaxDim, MinDim]}, tags: [degenerate],
     inputs: {self: {shape: []}}, params: {dim: 0, keepdim: true}}
  - {name: zero_d_aminmax_dim, op: AminmaxDim, tags: [degenerate], inputs: {self: {shape: []}},
     params: {dim: 0, keepDim: true}}
  - {name: zero_d_max, matrix: {op: [Max, Min, AminmaxAll]}, dtype: fp16, tags: [degenerate],
     inputs: {self: {shape: [], range: [-900, 900]}}}
  - {name: zero_d_all, matrix: {op: [All, Any]}, dtype: bool, tags: [degenerate],
     inputs: {self: {shape: [], range: [0, 1]}}, params: {dim: [0], keepdim: false}}
  - {name: one_reduce_sum, op: ReduceSum, dtype: fp16, tags: [degenerate], inputs: {self: {shape: [1, 1, 1]}},
     params: {dtype: {value: fp16, type: dtype}, dims: [-1], keepDims: false}}
  - {name: one_mean, matrix: {op: [Mean, ReduceNansum]}, dtype: fp16, tags: [degenerate],
     inputs: {self: {shape: [1, 1, 1]}}, params: {dtype: {value: fp16, type: dtype}, dim: [-1], keepDim: false}}
  - {name: empty_reduce_sum, op: ReduceSum, dtype: fp16, tags: [degenerate], inputs: {self: {shape: [0, 5, 37]}},
     params: {dtype: {value: fp16, type: dtype}, dims: [-1], keepDims: false}}
  - {name: empty_mean, matrix: {op: [Mean, ReduceNansum]}, dtype: fp16, tags: [degenerate],
     inputs: {self: {shape: [0, 5, 37]}}, params: {dtype: {value: fp16, type: dtype}, dim: [-1], keepDim: false}}
  - {name: large_truths, matrix: {op: [All, Any]}, params: {dim: [0], keepdim: false},
     inputs: {self: {shape: [2, 5, 37], dtype: int32, range: [0, 1], specials: [16777217, min]}}}
  - name: many_terms_sum  # an fp16 sum stalls at 2048, and a result of one element a row is a short copy
    op: ReduceSum
    inputs: &many_terms {self: {shape: [5, 4099], dtype: fp16, range: [0.5, 1.5]}}
    params: {dims: [-1], keepDims: true, dtype: &half {value: fp16, type: dtype}}
  - {name: many_terms_mean, matrix: {op: [Mean, ReduceNansum]}, inputs: *many_terms,
     params: {dim: [-1], keepDim: true, dtype: *half}}
  - {name: many_rows_sum, op: ReduceSum, inputs: {self: {shape: [4099, 5], dtype: fp16, range: [0.5, 1.5]}},
     params: {dims: [0], keepDims: false, dtype: *half}}
  - {name: large_mean_v2, op: MeanV2, inputs: {self: {dtype: int32, range: [16777217, 1073741824]}},
     params: {dim: [0], keepDim: false, noopWithEmptyAxes: false}}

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

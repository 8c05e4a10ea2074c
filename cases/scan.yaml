# Running sums, products and extremes.
defaults: {shape: [3, 5, 37]}
cases:
  - name: sum
    op: Cumsum
    matrix:
      along:
        last: {dtype: fp16, params.dim: -1, params.dtype.value: fp16}
        first: {dtype: bf16, params.dim: 0, params.dtype.value: fp32}
        middle: {dtype: int8, params.dim: 1, params.dtype.value: int64}
        count: {dtype: bool, params.dim: 2, params.dtype.value: int32}
    inputs: {self: {}}
    params: &typed {dtype: {type: dtype}}
  - name: sum_v2
    op: CumsumV2
    matrix: {params.dim: [0, -1], params.exclusive: [false, true], params.reverse: [false, true]}
    inputs: {self: {}}
  - name: other_dtypes
    op: CumsumV2
    matrix: {dtype: [fp64, int16, int64, uint8, complex64, complex128]}
    inputs: {self: {}}
    params: {dim: 1, exclusive: true, reverse: false}
  - name: product
    op: Cumprod
    matrix:
      along:
        first: {dtype: fp16, params.dim: 0, params.dtype.value: fp32}
        middle: {dtype: int32, params.dim: 1, params.dtype.value: int32}
    inputs: {input: {}}
    params: *typed
  - {name: product_in_own_dtype, op: Cumprod, inputs: {input: {}}, params: {dim: -2, dtype: -1}}
  - name: product_in_place
    op: InplaceCumprod
    matrix: {dtype: [uint16, uint32, uint64], params.dim: [0, 1]}
    inputs: {input: {range: [1, 5]}}
  - name: extreme
    matrix:
      op: [Cummax, Cummin]
      along:
        last: {dtype: fp32, params.dim: -1, inputs.self.specials: [nan]}
        ties: {dtype: int32, params.dim: 1}
    inputs: {self: {}}

  - name: no_such_axis
    op: CumsumV2
    inputs: {self: {}}
    params: {dim: 3, exclusive: false, reverse: false}
    expect: {status: 161002}

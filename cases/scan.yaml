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

  # Edges: long rows in views, integers beyond fp32, NaN and infinities, and the smallest shapes.
  - {name: long_cumsum, op: Cumsum, dtype: fp16, strided: true, seed: edges, inputs: {self: {shape: [3, 5, 129]}},
     params: {dtype: {value: fp16, type: dtype}, dim: -1}}
  - {name: long_cumsum_v2, op: CumsumV2, strided: true, seed: edges, inputs: {self: {shape: [3, 5, 129]}},
     params: {dim: 0, exclusive: false, reverse: false}}
  - {name: long_cumprod, op: Cumprod, dtype: fp16, strided: true, seed: edges, inputs: {input: {shape: [3, 5, 129]}},
     params: {dtype: {value: fp32, type: dtype}, dim: 0}}
  - {name: long_inplace_cumprod, op: InplaceCumprod, dtype: uint16, strided: true, seed: edges,
     inputs: {input: {shape: [3, 5, 129], range: [1, 5]}}, params: {dim: 0}}
  - {name: long_cummax, matrix: {op: [Cummax, Cummin]}, strided: true, seed: edges,
     inputs: {self: {shape: [3, 5, 129], specials: [nan]}}, params: {dim: -1}}
  - {name: large_cumsum, op: Cumsum, dtype: int32, seed: edges, inputs: {self: {range: [-33554432, 33554432]}},
     params: {dtype: {value: int64, type: dtype}, dim: 1}}
  - {name: large_cumsum_v2, op: CumsumV2, dtype: int64, seed: edges, inputs: {self: {range: [-33554432, 33554432]}},
     params: {dim: 1, exclusive: true, reverse: false}}
  - {name: large_cumprod, op: Cumprod, dtype: int32, seed: edges, inputs: {input: {range: [-33554432, 33554432]}},
     params: {dtype: {value: int32, type: dtype}, dim: 1}}
  - {name: large_cummax, matrix: {op: [Cummax, Cummin]}, dtype: int32, seed: edges,
     inputs: {self: {range: [-33554432, 33554432]}}, params: {dim: 1}}
  - {name: not_finite_cumsum, op: Cumsum, dtype: fp16, seed: edges, inputs: {self: {specials: [nan, inf, -inf]}},
     params: {dtype: {value: fp16, type: dtype}, dim: -1}}
  - {name: not_finite_cumsum_v2, op: CumsumV2, seed: edges, inputs: {self: {specials: [nan, inf, -inf]}},
     params: {dim: 0, exclusive: false, reverse: false}}
  - {name: not_finite_cumprod, op: Cumprod, dtype: fp16, seed: edges, inputs: {input: {specials: [nan, inf, -inf]}},
     params: {dtype: {value: fp32, type: dtype}, dim: 0}}
  - {name: zero_d_cumsum, op: Cumsum, dtype: fp16, tags: [degenerate], inputs: {self: {shape: []}},
     params: {dtype: {value: fp16, type: dtype}, dim: -1}}
  - {name: zero_d_cumsum_v2, op: CumsumV2, tags: [degenerate], inputs: {self: {shape: []}},
     params: {dim: 0, exclusive: false, reverse: false}}
  - {name: zero_d_cumprod, op: Cumprod, dtype: fp16, tags: [degenerate], inputs: {input: {shape: []}},
     params: {dtype: {value: fp32, type: dtype}, dim: 0}}
  - {name: one_cumsum, op: Cumsum, dtype: fp16, tags: [degenerate], inputs: {self: {shape: [1, 1, 1]}},
     params: {dtype: {value: fp16, type: dtype}, dim: -1}}
  - {name: one_cumsum_v2, op: CumsumV2, tags: [degenerate], inputs: {self: {shape: [1, 1, 1]}},
     params: {dim: 0, exclusive: false, reverse: false}}
  - {name: one_cumprod, op: Cumprod, dtype: fp16, tags: [degenerate], inputs: {input: {shape: [1, 1, 1]}},
     params: {dtype: {value: fp32, type: dtype}, dim: 0}}
  - {name: empty_cumsum, op: Cumsum, dtype: fp16, tags: [degenerate], inputs: {self: {shape: [0, 5, 37]}},
     params: {dtype: {value: fp16, type: dtype}, dim: -1}}
  - {name: empty_cumsum_v2, op: CumsumV2, tags: [degenerate], inputs: {self: {shape: [0, 5, 37]}},
     params: {dim: 0, exclusive: false, reverse: false}}
  - {name: empty_cumprod, op: Cumprod, dtype: fp16, tags: [degenerate], inputs: {input: {shape: [0, 5, 37]}},
     params: {dtype: {value: fp32, type: dtype}, dim: 0}}
  - {name: large_product_in_place, op: InplaceCumprod, params: {dim: 0},
     inputs: {input: {shape: [2, 37], dtype: uint64, range: [16777217, 16777299]}}}
  - {name: many_terms, op: Cumsum, inputs: {self: {shape: [2, 4099], dtype: fp16, range: [0.5, 1.5]}},
     params: {dim: -1, dtype: {value: fp16, type: dtype}}}
  - {name: zero_d_product_in_place, op: InplaceCumprod, matrix: {dtype: [fp32, uint16]}, tags: [degenerate],
     inputs: {input: {shape: [], range: [1, 5]}}, params: {dim: 0}}

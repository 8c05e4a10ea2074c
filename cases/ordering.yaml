# Medians, k-th values and unique elements. Where indices are compared the values are distinct.
defaults: {shape: [9, 14], standard: equal}
cases:
  - {name: kth, op: Kthvalue, matrix: {params: [{k: 1, dim: 0, keepdim: true}, {k: 6, dim: -1, keepdim: false}]}, inputs: {self: {}}}
  - {name: median, op: Median, matrix: {dtype: [fp16, bf16, int32]}, inputs: {self: {range: [1, 90]}}}
  - {name: nan_median, op: NanMedian, inputs: {self: {specials: [nan, nan, nan]}}}
  - name: median_along_axis
    matrix: {op: [MedianDim, NanMedianDim], params: [{dim: 0, keepDim: true}, {dim: -1, keepDim: false}]}
    inputs: {self: {specials: [nan]}}
  - name: unique
    op: Unique2
    matrix: {dtype: [fp16, int8, int16, int64, uint8, uint16, uint32, uint64]}
    inputs: {self: {range: [0, 60]}}
    params: {sorted: true, returnInverse: true, returnCounts: true}
    outputs: {valueOut: &room {shape: [126], dynamic: true}, inverseOut: {}, countsOut: *room}
  - name: unique_doubles
    op: Unique
    inputs: {self: {dtype: fp64, specials: [2, 2, 2, -0.5, -0.5]}}
    params: {sorted: true, returnInverse: true}
    outputs: {valueOut: *room, inverseOut: {}}
  - name: unique_flags
    op: Unique
    inputs: {self: {dtype: bool}}
    params: {sorted: true, returnInverse: true}
    outputs: {valueOut: *room, inverseOut: {}}
  # An output that the operator needs but does not fill goes under inputs. One value is in order however it is sorted.
  - name: unique_alone
    op: Unique
    tags: degenerate
    inputs: &one_value {self: {value: 3}, inverseOut: {dtype: int64}}
    params: {sorted: false, returnInverse: false}
    outputs: {valueOut: *room}
  - name: unique_without_counts
    op: Unique2
    tags: degenerate
    inputs: {<<: *one_value, countsOut: {shape: [126], dtype: int64}}
    params: {sorted: false, returnInverse: false, returnCounts: false}
    outputs: {valueOut: *room}
  - name: unique_rows
    op: UniqueDim
    inputs: {self: {shape: [21, 2], dtype: int32, range: [0, 2]}}
    params: {sorted: true, returnInverse: true, dim: 0}
    outputs: {valueOut: {shape: [21, 2], dynamic: true}, inverseOut: {}, countsOut: {shape: [21], dynamic: true}}
  - name: unique_columns
    op: UniqueDim
    tags: degenerate
    inputs: {self: {values: [[1, 1, 1], [4, 4, 4]]}, inverseOut: {shape: [3], dtype: int64}}
    params: {sorted: false, returnInverse: false, dim: -1}
    outputs: {valueOut: {shape: [2, 3], dynamic: true}, countsOut: {shape: [3], dynamic: true}}

  # Edges: long rows in views, integers beyond fp32, NaN and infinities, and the smallest shapes.
  - {name: long_kthvalue, op: Kthvalue, strided: true, seed: edges, inputs: {self: {shape: [9, 129]}},
     params: {k: 1, dim: 0, keepdim: true}}
  - {name: long_median, op: Median, dtype: fp16, seed: edges,
     inputs: {self: {shape: [9, 129], range: [1, 90], strides: [1, 9]}}}
  - {name: long_nan_median, op: NanMedian, seed: edges,
     inputs: {self: {shape: [9, 129], specials: [nan, nan, nan], strides: [1, 9]}}}
  - {name: long_median_dim, matrix: {op: [MedianDim, NanMedianDim]}, strided: true, seed: edges,
     inputs: {self: {shape: [9, 129], specials: [nan]}}, params: {dim: 0, keepDim: true}}
  - {name: long_unique2, op: Unique2, dtype: int8, seed: edges,
     inputs: {self: {shape: [9, 129], range: [0, 60], strides: [1, 9]}},
     params: {sorted: true, returnInverse: true, returnCounts: true},
     outputs: {valueOut: {shape: [126], dynamic: true}, inverseOut: {}, countsOut: {shape: [126], dynamic: true}}}
  - {name: long_unique, op: Unique, dtype: bool, seed: edges, inputs: {self: {shape: [9, 129], strides: [1, 9]}},
     params: {sorted: true, returnInverse: true}, outputs: {valueOut: {shape: [126], dynamic: true}, inverseOut: {}}}
  - {name: long_unique_dim, op: UniqueDim, dtype: int32, seed: edges,
     inputs: {self: {shape: [129, 2], range: [0, 2], strides: [1, 129]}},
     params: {sorted: true, returnInverse: true, dim: 0},
     outputs: {valueOut: {shape: [129, 2], dynamic: true}, inverseOut: {}, countsOut: {shape: [21], dynamic: true}}}
  - {name: large_kthvalue, op: Kthvalue, dtype: int32, seed: edges, inputs: {self: {range: [-33554432, 33554432]}},
     params: {k: 1, dim: 0, keepdim: true}}
  - {name: large_median, matrix: {op: [Median, NanMedian]}, dtype: int32, seed: edges,
     inputs: {self: {range: [16777217, 16777225]}}}
  - {name: large_median_dim, matrix: {op: [MedianDim, NanMedianDim]}, dtype: int32, seed: edges,
     inputs: {self: {range: [-33554432, 33554432]}}, params: {dim: 0, keepDim: true}}
  - {name: large_unique2, op: Unique2, dtype: int64, seed: edges, inputs: {self: {range: [16777217, 16777225]}},
     params: {sorted: true, returnInverse: true, returnCounts: true},
     outputs: {valueOut: {shape: [126], dynamic: true}, inverseOut: {}, countsOut: {shape: [126], dynamic: true}}}
  - {name: large_unique, op: Unique, dtype: int32, seed: edges, inputs: {self: {range: [-33554432, 33554432]}},
     params: {sorted: true, returnInverse: true}, outputs: {valueOut: {shape: [126], dynamic: true}, inverseOut: {}}}
  - {name: large_unique_dim, op: UniqueDim, dtype: int32, seed: edges,
     inputs: {self: {shape: [21, 2], range: [16777217, 16777225]}}, params: {sorted: true, returnInverse: true, dim: 0},
     outputs: {valueOut: {shape: [21, 2], dynamic: true}, inverseOut: {}, countsOut: {shape: [21], dynamic: true}}}
  - {name: not_finite_kthvalue, op: Kthvalue, seed: edges, inputs: {self: {specials: [nan, inf, -inf]}},
     params: {k: 1, dim: 0, keepdim: true}}
  - {name: not_finite_unique2, op: Unique2, dtype: fp16, seed: edges,
     inputs: {self: {range: [0, 60], specials: [nan, inf, -inf]}},
     params: {sorted: true, returnInverse: true, returnCounts: true},
     outputs: {valueOut: {shape: [126], dynamic: true}, inverseOut: {}, countsOut: {shape: [126], dynamic: true}}}
  - {name: not_finite_unique, op: Unique, dtype: fp64, seed: edges, inputs: {self: {specials: [nan, inf, -inf]}},
     params: {sorted: true, returnInverse: true}, outputs: {valueOut: {shape: [126], dynamic: true}, inverseOut: {}}}
  - {name: zero_d_median, op: Median, dtype: fp16, tags: [degenerate], inputs: {self: {shape: [], range: [1, 90]}}}
  - {name: zero_d_nan_median, op: NanMedian, tags: [degenerate], inputs: {self: {shape: []}}}
  - {name: zero_d_median_dim, op: MedianDim, tags: [degenerate], inputs: {self: {shape: []}},
     params: {dim: 0, keepDim: true}}
  - {name: one_kthvalue, op: Kthvalue, tags: [degenerate], inputs: {self: {shape: [1, 1]}},
     params: {k: 1, dim: 0, keepdim: true}}
  - {name: one_median, op: Median, dtype: fp16, tags: [degenerate], inputs: {self: {shape: [1, 1], range: [1, 90]}}}
  - {name: one_nan_median, op: NanMedian, tags: [degenerate], inputs: {self: {shape: [1, 1]}}}
  - {name: empty_median, op: Median, dtype: fp16, tags: [degenerate], inputs: {self: {shape: [0, 14], range: [1, 90]}}}
  - {name: empty_nan_median, op: NanMedian, tags: [degenerate], inputs: {self: {shape: [0, 14]}}}
  - {name: empty_unique2, op: Unique2, dtype: fp16, tags: [degenerate],
     inputs: {self: {shape: [0, 14], range: [0, 60]}}, params: {sorted: true, returnInverse: true, returnCounts: true},
     outputs: {valueOut: {dynamic: true}, inverseOut: {}, countsOut: {dynamic: true}}}
  - {name: no_input, op: Median, inputs: {self: null}, expect: {status: 161001}}

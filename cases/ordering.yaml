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

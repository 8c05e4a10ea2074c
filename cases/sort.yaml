# Sorting and searching. Only a stable sort is given equal values: elsewhere their order is open.
defaults: {shape: [3, 37], range: full}
cases:
  - name: stable
    op: Sort
    matrix: {dtype: [fp16, bf16, int8, int16, uint8, uint16, bool]}
    inputs: {self: {range: [0, 9]}}
    params: {stable: true, dim: -1, descending: true}
  - name: unstable
    op: Sort
    matrix: {dtype: [int64, uint32, uint64]}
    inputs: {self: {}}
    params: {stable: false, dim: 0, descending: false}
  - name: order
    op: Argsort
    dtype: int32
    matrix: {params.dim: [0, -1], params.descending: [false, true]}
    inputs: {self: {}}
  - name: top
    op: Topk
    matrix:
      of:
        largest: {dtype: fp32, params.k: 5, params.dim: -1, params.largest: true, params.sorted: true}
        smallest: {dtype: fp64, params.k: 2, params.dim: 0, params.largest: false, params.sorted: true}
        one: {dtype: int64, params.k: 1, params.dim: 1, params.largest: true, params.sorted: false}
    inputs: {self: {range: [-1e6, 1e6]}}

  - name: search
    op: SearchSorted
    dtype: int32
    matrix: {params.outInt32: [false, true], params.right: [false, true]}
    inputs:
      sortedSequence: &sequence {shape: [7], values: [-3, -1, 0, 0, 2, 3, 3]}
      self: {range: [-4, 4]}
      sorter: null
  - name: search_through_sorter
    op: SearchSorted
    inputs:
      sortedSequence: &shuffled {shape: [5], values: [2.5, -1, 0.5, -3, 4]}
      self: {range: [-4, 5]}
      sorter: &sorter {shape: [5], dtype: int64, values: [3, 1, 2, 0, 4]}
    params: {outInt32: false, right: false}
  - name: search_scalar
    op: SearchSorteds
    inputs: {sortedSequence: *sequence, sorter: null}
    params: {self: 0, outInt32: true, right: true}
  - name: search_scalar_through_sorter
    op: SearchSorteds
    inputs: {sortedSequence: *shuffled, sorter: *sorter}
    params: {self: 2.5, outInt32: false, right: false}

  - name: too_many
    op: Topk
    inputs: {self: {}}
    params: {k: 4, dim: 0, largest: true, sorted: true}
    outputs: {valuesOut: {}, indicesOut: {dtype: int64}}
    expect: {status: 161002}

  # Edges: long rows in views, integers beyond fp32, NaN and infinities, and the smallest shapes.
  - {name: long_sort, op: Sort, dtype: fp16, strided: true, seed: edges,
     inputs: {self: {shape: [3, 129], range: [0, 9]}}, params: {stable: true, dim: -1, descending: true}}
  - {name: long_argsort, op: Argsort, dtype: int32, strided: true, seed: edges,
     inputs: {self: {shape: [3, 129], range: full}}, params: {dim: 0, descending: false}}
  - {name: long_topk, op: Topk, strided: true, seed: edges,
     inputs: {self: {shape: [3, 129], range: [-1000000.0, 1000000.0]}},
     params: {k: 5, dim: -1, largest: true, sorted: true}}
  - {name: long_search_sorted, op: SearchSorted, strided: true, seed: edges, inputs: {sortedSequence: {shape: [5],
     values: [2.5, -1, 0.5, -3, 4]}, self: {shape: [3, 129], range: [-4, 5]},
     sorter: {shape: [5], dtype: int64, values: [3, 1, 2, 0, 4]}}, params: {outInt32: false, right: false}}
  - {name: views_search_sorteds, op: SearchSorteds, seed: edges,
     inputs: {sortedSequence: {shape: [7], values: [-3, -1, 0, 0, 2, 3, 3], strides: [2]}, sorter: null},
     params: {self: 0, outInt32: true, right: true}}
  - {name: large_topk, op: Topk, dtype: int64, seed: edges, inputs: {self: {range: [-33554432, 33554432]}},
     params: {k: 1, dim: 1, largest: true, sorted: false}}
  - {name: not_finite_topk, op: Topk, seed: edges,
     inputs: {self: {range: [-1000000.0, 1000000.0], specials: [nan, inf, -inf]}},
     params: {k: 5, dim: -1, largest: true, sorted: true}}
  - {name: zero_d_sort, op: Sort, dtype: fp16, tags: [degenerate], inputs: {self: {shape: [], range: [0, 9]}},
     params: {stable: true, dim: -1, descending: true}}
  - {name: zero_d_argsort, op: Argsort, dtype: int32, tags: [degenerate], inputs: {self: {shape: [], range: full}},
     params: {dim: 0, descending: false}}
  - {name: one_sort, op: Sort, dtype: fp16, tags: [degenerate], inputs: {self: {shape: [1, 1], range: [0, 9]}},
     params: {stable: true, dim: -1, descending: true}}
  - {name: one_argsort, op: Argsort, dtype: int32, tags: [degenerate], inputs: {self: {shape: [1, 1], range: full}},
     params: {dim: 0, descending: false}}
  - {name: empty_sort, op: Sort, dtype: fp16, tags: [degenerate], inputs: {self: {shape: [0, 37], range: [0, 9]}},
     params: {stable: true, dim: -1, descending: true}}
  - {name: empty_argsort, op: Argsort, dtype: int32, tags: [degenerate], inputs: {self: {shape: [0, 37], range: full}},
     params: {dim: 0, descending: false}}
  - {name: empty_topk, op: Topk, tags: [degenerate], inputs: {self: {shape: [0, 37], range: [-1000000.0, 1000000.0]}},
     params: {k: 5, dim: -1, largest: true, sorted: true}}
  - name: large_search
    op: SearchSorted
    dtype: int32
    range: [16777217, 16777299]
    inputs: {sortedSequence: {shape: [129], sorted: true}, self: {}, sorter: null}
    params: {outInt32: false, right: false}
  - {name: long_search_scalar, op: SearchSorteds, inputs: {sortedSequence: {shape: [129], sorted: true}, sorter: null},
     params: {self: 4.5, outInt32: false, right: false}}

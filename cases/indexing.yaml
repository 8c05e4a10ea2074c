# Operators that read or write through indices or masks. Plain writes use distinct indices, since a device may order them freely.
defaults: {shape: [5, 6, 7], standard: equal}
cases:
  - name: index_select
    op: IndexSelect
    matrix:
      dtype: [fp16, bf16, fp64, int8, int16, int32, int64, uint8, uint16, uint32, uint64, bool, complex64, complex128]
    inputs: &by_list {self: {}, index: {dtype: int32, values: [4, 0, 4, 2]}}
    params: {dim: 1}
  - {name: index_select_last, op: IndexSelect, inputs: *by_list, params: {dim: -1}}
  - {name: embedding, op: Embedding, inputs: {weight: {shape: [9, 7]}, indices: {shape: [2, 5], dtype: int64, range: [0, 8]}}}
  - name: gather
    matrix: {op: [Gather, GatherV2], params.dim: [0, -1]}
    inputs: &by_tensor {self: {}, index: &index {shape: [5, 3, 4], dtype: int64, range: [0, 4]}}
  - name: gather_batches
    op: GatherV3
    matrix: {params: [{dim: 1, batchDims: 0, mode: 1}, {dim: 2, batchDims: 1, mode: 0}]}
    inputs: *by_tensor
  - name: gather_coordinates
    op: GatherNd
    matrix:
      signs:
        positive: {inputs.indices.range: [0, 4], params.negativeIndexSupport: false}
        any: {inputs.indices.range: [-5, 4], params.negativeIndexSupport: true}
    inputs: {self: {}, indices: {shape: [9, 2], dtype: int32}}
  - {name: take, op: Take, inputs: {self: {}, index: {shape: [3, 11], dtype: int64, range: [-210, 209]}}}
  - name: index
    op: Index
    matrix:
      inputs.indices:
        broadcast: [{shape: [3, 1], dtype: int64, range: [-5, 4]}, {shape: [4], dtype: int32, range: [0, 5]}]
        mask: [{shape: [5, 6], dtype: bool}]
        second_axis: [{shape: [0], dtype: int64}, {dtype: int64, values: [5, 1, 1]}]
    inputs: {self: {}}
  # An output whose size depends on the data gets room for the worst case.
  - name: masked_select
    op: MaskedSelect
    inputs: {self: {}, mask: {shape: [6, 7], dtype: bool}}
    outputs: {out: {shape: [210], dynamic: true}}
  - {name: nonzero, op: Nonzero, inputs: &sparse {self: {dtype: int32, range: [-1, 1]}}, outputs: {out: {shape: [210, 3], dynamic: true}}}
  - {name: nonzero_by_axis, op: NonzeroV2, inputs: *sparse, outputs: {out: {shape: [3, 210], dynamic: true}}}
  - name: repeat_each
    op: RepeatInterleave
    matrix: &counts
      counts:
        uneven: {inputs.repeats.values: [2, 0, 1, 5, 3], params.outputSize: 11}
        longer: {inputs.repeats.values: [1, 4, 4, 2, 6], params.outputSize: 17}
    inputs: {self: {shape: [5]}, repeats: {dtype: int64}}
  - {name: repeat_positions, op: RepeatInterleaveTensor, matrix: *counts, inputs: {repeats: {dtype: int32}}}
  - name: repeat_along_axis
    op: RepeatInterleaveWithDim
    matrix:
      counts:
        uneven: {inputs.repeats.values: [2, 0, 1, 5, 3], params: {dim: 0, outputSize: 11}}
        even: {inputs.repeats.values: [2], params: {dim: -1, outputSize: 14}}
    inputs: {self: {}, repeats: {dtype: int64}}
  - name: repeat_evenly
    op: RepeatInterleaveInt
    matrix: {params: [{repeats: 2, outputSize: 420}, {repeats: 3, outputSize: 630}]}
    inputs: {self: {}}
  - name: repeat_evenly_along_axis
    op: RepeatInterleaveIntWithDim
    matrix: {params: [{repeats: 2, dim: 0, outputSize: 10}, {repeats: 3, dim: -1, outputSize: 21}]}
    inputs: {self: {}}
  - name: jagged
    op: ExpandIntoJaggedPermute
    dtype: int32
    matrix:
      tables:
        three: {inputs: {permute: {values: [2, 0, 1]}, inputOffset: {values: [0, 3, 5, 9]}, outputOffset: {values: [0, 4, 7, 9]}}, params.outputSize: 9}
        two: {inputs: {permute: {values: [1, 0]}, inputOffset: {values: [0, 6, 11]}, outputOffset: {values: [0, 5, 11]}}, params.outputSize: 11}

  - name: scatter
    op: Scatter
    standard: strict
    matrix: &reductions {params: [{dim: 0, reduce: 0}, {dim: -1, reduce: 1}, {dim: 1, reduce: 2}]}
    inputs: {self: &square {shape: [5, 5]}, index: &distinct {dtype: int64, values: [[3, 0, 1], [0, 4, 2], [1, 2, 4]]}, src: *square}
  - {name: scatter_in_place, op: InplaceScatter, standard: strict, matrix: *reductions, inputs: {selfRef: *square, index: *distinct, src: *square}}
  - name: scatter_value
    op: ScatterValue
    standard: strict
    matrix: &scattered_values {params: [{dim: 0, value: 9.0, reduce: 0}, {dim: -1, value: 1.5, reduce: 2}]}
    inputs: {self: *square, index: *distinct}
  - {name: scatter_value_in_place, op: InplaceScatterValue, standard: strict, matrix: *scattered_values, inputs: {selfRef: *square, index: *distinct}}
  - {name: scatter_add, op: ScatterAdd, standard: strict, dtype: fp16, matrix: {params.dim: [0, 2]}, inputs: {<<: *by_tensor, src: {}}}
  - name: scatter_reduce
    op: ScatterReduce
    standard: strict
    matrix: &other_reductions
      params: [{dim: 0, reduce: 3, includeSelf: true}, {dim: 1, reduce: 4, includeSelf: false}, {dim: 2, reduce: 5, includeSelf: true}]
    inputs: {<<: *by_tensor, src: {}}
  - {name: scatter_reduce_in_place, op: InplaceScatterReduce, standard: strict, matrix: *other_reductions, inputs: {selfRef: {}, index: *index, src: {}}}
  - name: index_add
    op: IndexAdd
    standard: strict
    matrix: {params: [{dim: 0, alpha: 1}, {dim: -1, alpha: -0.5}]}
    inputs: &added {self: *square, index: {dtype: int64, values: [4, 0, 4, 2, 0]}, source: *square}
  - name: index_add_modes
    op: IndexAddV2
    standard: strict
    matrix: {params: [{dim: 0, alpha: 1, mode: 0}, {dim: -1, alpha: 2, mode: 1}]}
    inputs: *added
  - {name: index_fill, op: IndexFill, matrix: &fills {params: [{dim: 0, value: 9}, {dim: -1, value: -0.5}]}, inputs: *by_list}
  - {name: index_fill_in_place, op: InplaceIndexFill, matrix: *fills, inputs: {selfRef: {}, index: {dtype: int64, values: [-1, 2, 40]}}}
  - name: index_fill_listed
    op: IndexFillTensor
    matrix: &listed {params: [{dim: 0, index: [1, 4], value: 9}, {dim: -1, index: [6], value: -0.5}]}
    inputs: {self: {}}
  - {name: index_fill_listed_in_place, op: InplaceIndexFillTensor, matrix: *listed, inputs: {selfRef: {}}}
  - name: index_put
    op: IndexPutImpl
    standard: strict
    matrix: {params: [{accumulate: false, unsafe: true}, {accumulate: true, unsafe: false}]}
    inputs: {selfRef: {}, indices: [{dtype: int64, values: [4, 0, 2]}, {dtype: int64, values: [1, 1, 5]}], values: {shape: [3, 7]}}
  - name: update_coordinates
    op: ScatterNdUpdate
    inputs: {varRef: {}, indices: {dtype: int32, values: [[4, 1], [0, 5], [2, 2]]}, updates: {shape: [3, 7]}}
  - name: add_rows_or_coordinates
    op: TfScatterAdd
    standard: strict
    matrix: {inputs.updates.shape: [[3, 2, 6, 7], [3, 7]]}
    inputs: {varRef: {}, indices: {dtype: int32, values: [[4, 1], [0, 3], [4, 1]]}, updates: {}}
  - name: update_at_offsets
    op: InplaceScatterUpdate
    matrix:
      form:
        offsets: {inputs.indices.values: [4, 0, 2, 1, 3], inputs.updates.shape: [5, 2, 7], params.axis: 1}
        pairs: {inputs.indices.values: [[3, 1], [0, 4]], inputs.updates.shape: [2, 6, 3], params.axis: -1}
    inputs: {data: {}, indices: {dtype: int64}, updates: {}}
  - name: update_list
    op: ScatterList
    matrix:
      form:
        offsets: {inputs.indice.values: [4, 0, 2], inputs.updates.shape: [3, 2, 7], params.axis: -2}
        lengths:
          inputs.indice.values: [[3, 1], [0, 4], [5, 2]]
          inputs.updates.shape: [3, 6, 4]
          inputs.maskOptional: {dtype: uint8, values: [1, 1, 0]}
          tags: degenerate  # the masked tensor stays as it was
          params: {reduceOptional: update, axis: 2}
    inputs: {varRef: {shape: [6, 7], count: 3}, indice: {dtype: int32}, updates: {}}
  - {name: masked_scatter, op: InplaceMaskedScatter, inputs: {selfRef: {}, mask: {shape: [6, 7], dtype: bool}, source: {}}}
  - name: embedding_gradient
    op: EmbeddingDenseBackward
    standard: strict
    matrix:
      params: [{numWeights: 5, paddingIdx: 2, scaleGradByFreq: false}, {numWeights: 9, paddingIdx: 99, scaleGradByFreq: true}]
    inputs: {grad: {}, indices: {shape: [5, 6], dtype: int64, range: [0, 4]}}

  # Edges: long rows in views, integers beyond fp32, NaN and infinities, and the smallest shapes.
  - {name: long_index_select, op: IndexSelect, dtype: fp16, strided: true, seed: edges,
     inputs: {self: {shape: [5, 6, 129]}, index: {shape: [4], dtype: int32, values: [4, 0, 4, 2]}}, params: {dim: 1}}
  - {name: long_embedding, op: Embedding, strided: true, seed: edges,
     inputs: {weight: {shape: [9, 129]}, indices: {shape: [2, 5], dtype: int64, range: [0, 8]}}}
  - {name: long_gather, matrix: {op: [Gather, GatherV2]}, strided: true, seed: edges,
     inputs: {self: {shape: [5, 6, 129]}, index: {shape: [5, 3, 4], dtype: int64, range: [0, 4]}}, params: {dim: 0}}
  - {name: long_gather_v3, op: GatherV3, strided: true, seed: edges,
     inputs: {self: {shape: [5, 6, 129]}, index: {shape: [5, 3, 4], dtype: int64, range: [0, 4]}},
     params: {dim: 1, batchDims: 0, mode: 1}}
  - {name: long_gather_nd, op: GatherNd, strided: true, seed: edges,
     inputs: {self: {shape: [5, 6, 129]}, indices: {shape: [9, 2], dtype: int32, range: [0, 4]}},
     params: {negativeIndexSupport: false}}
  - {name: long_take, op: Take, strided: true, seed: edges,
     inputs: {self: {shape: [5, 6, 129]}, index: {shape: [3, 11], dtype: int64, range: [-210, 209]}}}
  - {name: long_index, op: Index, strided: true, seed: edges, inputs: {self: {shape: [5, 6, 129], dtype: fp32},
     indices: [{shape: [3, 1], dtype: int64, range: [-5, 4]}, {shape: [4], dtype: int32, range: [0, 5]}]}}
  - {name: long_repeat_interleave_with_dim, op: RepeatInterleaveWithDim, strided: true, seed: edges,
     inputs: {self: {shape: [5, 6, 129]}, repeats: {shape: [5], dtype: int64, values: [2, 0, 1, 5, 3]}},
     params: {dim: 0, outputSize: 11}}
  - {name: long_repeat_interleave_int, op: RepeatInterleaveInt, strided: true, seed: edges,
     inputs: {self: {shape: [5, 6, 129]}}, params: {repeats: 2, outputSize: 420}}
  - {name: long_repeat_interleave_int_with_dim, op: RepeatInterleaveIntWithDim, strided: true, seed: edges,
     inputs: {self: {shape: [5, 6, 129]}}, params: {repeats: 2, dim: 0, outputSize: 10}}
  - {name: long_scatter, op: Scatter, strided: true, seed: edges, standard: strict, inputs: {self: {shape: [5, 129]},
     index: {shape: [3, 3], dtype: int64, values: [[3, 0, 1], [0, 4, 2], [1, 2, 4]]}, src: {shape: [5, 129]}},
     params: {dim: 0, reduce: 0}}
  - {name: long_inplace_scatter, op: InplaceScatter, strided: true, seed: edges, standard: strict,
     inputs: {selfRef: {shape: [5, 129]},
     index: {shape: [3, 3], dtype: int64, values: [[3, 0, 1], [0, 4, 2], [1, 2, 4]]}, src: {shape: [5, 129]}},
     params: {dim: 0, reduce: 0}}
  - {name: long_scatter_value, op: ScatterValue, strided: true, seed: edges, standard: strict,
     inputs: {self: {shape: [5, 129]}, index: {shape: [3, 3], dtype: int64, values: [[3, 0, 1], [0, 4, 2], [1, 2, 4]]}},
     params: {dim: 0, value: 9.0, reduce: 0}}
  - {name: long_inplace_scatter_value, op: InplaceScatterValue, strided: true, seed: edges, standard: strict,
     inputs: {selfRef: {shape: [5, 129]},
     index: {shape: [3, 3], dtype: int64, values: [[3, 0, 1], [0, 4, 2], [1, 2, 4]]}},
     params: {dim: 0, value: 9.0, reduce: 0}}
  - {name: long_scatter_add, op: ScatterAdd, dtype: fp16, strided: true, seed: edges, standard: strict,
     inputs: {self: {shape: [5, 6, 129]}, index: {shape: [5, 3, 4], dtype: int64, range: [0, 4]},
     src: {shape: [5, 6, 129]}}, params: {dim: 0}}
  - {name: long_scatter_reduce, op: ScatterReduce, strided: true, seed: edges, standard: strict,
     inputs: {self: {shape: [5, 6, 129]}, index: {shape: [5, 3, 4], dtype: int64, range: [0, 4]},
     src: {shape: [5, 6, 129]}}, params: {dim: 0, reduce: 3, includeSelf: true}}
  - {name: long_inplace_scatter_reduce, op: InplaceScatterReduce, strided: true, seed: edges, standard: strict,
     inputs: {selfRef: {shape: [5, 6, 129]}, index: {shape: [5, 3, 4], dtype: int64, range: [0, 4]},
     src: {shape: [5, 6, 129]}}, params: {dim: 0, reduce: 3, includeSelf: true}}
  - {name: long_index_add, op: IndexAdd, strided: true, seed: edges, standard: strict, inputs: {self: {shape: [5, 129]},
     index: {shape: [5], dtype: int64, values: [4, 0, 4, 2, 0]}, source: {shape: [5, 129]}}, params: {dim: 0, alpha: 1}}
  - {name: long_index_add_v2, op: IndexAddV2, strided: true, seed: edges, standard: strict,
     inputs: {self: {shape: [5, 129]}, index: {shape: [5], dtype: int64, values: [4, 0, 4, 2, 0]},
     source: {shape: [5, 129]}}, params: {dim: 0, alpha: 1, mode: 0}}
  - {name: long_index_fill, op: IndexFill, strided: true, seed: edges,
     inputs: {self: {shape: [5, 6, 129]}, index: {shape: [4], dtype: int32, values: [4, 0, 4, 2]}},
     params: {dim: 0, value: 9}}
  - {name: long_inplace_index_fill, op: InplaceIndexFill, strided: true, seed: edges,
     inputs: {selfRef: {shape: [5, 6, 129]}, index: {shape: [3], dtype: int64, values: [-1, 2, 40]}},
     params: {dim: 0, value: 9}}
  - {name: long_index_fill_tensor, op: IndexFillTensor, strided: true, seed: edges,
     inputs: {self: {shape: [5, 6, 129]}}, params: {dim: 0, index: [1, 4], value: 9}}
  - {name: long_inplace_index_fill_tensor, op: InplaceIndexFillTensor, strided: true, seed: edges,
     inputs: {selfRef: {shape: [5, 6, 129]}}, params: {dim: 0, index: [1, 4], value: 9}}
  - {name: long_index_put_impl, op: IndexPutImpl, seed: edges, standard: strict,
     inputs: {selfRef: {shape: [5, 6, 129], dtype: fp32, strides: [1, 5, 30]},
     indices: [{shape: [3], dtype: int64, values: [4, 0, 2],
     strides: [2]}, {shape: [3], dtype: int64, values: [1, 1, 5], strides: [2]}],
     values: {shape: [3, 129], dtype: fp32, strides: [258, 2]}}, params: {accumulate: false, unsafe: true}}
  - {name: long_scatter_nd_update, op: ScatterNdUpdate, seed: edges, inputs: {varRef: {shape: [5, 6, 129],
     strides: [1, 5, 30]}, indices: {shape: [3, 2], dtype: int32, values: [[4, 1], [0, 5], [2, 2]], strides: [4, 2]},
     updates: {shape: [3, 129], strides: [1, 3]}}}
  - {name: long_tf_scatter_add, op: TfScatterAdd, seed: edges, standard: strict, inputs: {varRef: {shape: [5, 6, 129],
     strides: [1, 5, 30]}, indices: {shape: [3, 2], dtype: int32, values: [[4, 1], [0, 3], [4, 1]], strides: [4, 2]},
     updates: {shape: [3, 2, 6, 129], strides: [1, 3, 6, 36]}}}
  - {name: long_inplace_scatter_update, op: InplaceScatterUpdate, strided: true, seed: edges,
     inputs: {data: {shape: [5, 6, 129]}, indices: {shape: [5], dtype: int64, values: [4, 0, 2, 1, 3]},
     updates: {shape: [5, 2, 129]}}, params: {axis: 1}}
  - {name: long_scatter_list, op: ScatterList, seed: edges, inputs: {varRef: {shapes: [[6, 129], [6, 129], [6, 129]],
     strides: [1, 6]}, indice: {shape: [3], dtype: int32, values: [4, 0, 2], strides: [2]},
     updates: {shape: [3, 2, 129], strides: [516, 258, 2]}}, params: {axis: -2}}
  - {name: long_inplace_masked_scatter, op: InplaceMaskedScatter, strided: true, seed: edges,
     inputs: {selfRef: {shape: [5, 6, 129]}, mask: {shape: [6, 129], dtype: bool}, source: {shape: [5, 6, 129]}}}
  - {name: long_embedding_dense_backward, op: EmbeddingDenseBackward, strided: true, seed: edges, standard: strict,
     inputs: {grad: {shape: [5, 6, 129]}, indices: {shape: [5, 6], dtype: int64, range: [0, 4]}},
     params: {numWeights: 5, paddingIdx: 2, scaleGradByFreq: false}}
  - {name: views_masked_select, op: MaskedSelect, seed: edges,
     inputs: {self: {shape: [5, 6, 7], strides: [1, 5, 30]}, mask: {shape: [6, 7], dtype: bool, strides: [14, 2]}},
     outputs: {out: {shape: [210], dynamic: true}}}
  - {name: views_nonzero, op: Nonzero, dtype: int32, seed: edges, inputs: {self: {range: [-1, 1], strides: [1, 5, 30]}},
     outputs: {out: {shape: [210, 3], dynamic: true}}}
  - {name: views_nonzero_v2, op: NonzeroV2, dtype: int32, seed: edges,
     inputs: {self: {range: [-1, 1], strides: [1, 5, 30]}}, outputs: {out: {shape: [3, 210], dynamic: true}}}
  - {name: views_repeat_interleave, op: RepeatInterleave, strided: true, seed: edges,
     inputs: {self: {shape: [5]}, repeats: {shape: [5], dtype: int64, values: [2, 0, 1, 5, 3]}},
     params: {outputSize: 11}}
  - {name: views_repeat_interleave_tensor, op: RepeatInterleaveTensor, dtype: int32, strided: true, seed: edges,
     inputs: {repeats: {shape: [5], values: [2, 0, 1, 5, 3]}}, params: {outputSize: 11}}
  - {name: views_expand_into_jagged_permute, op: ExpandIntoJaggedPermute, dtype: int32, strided: true, seed: edges,
     inputs: {permute: {shape: [3], values: [2, 0, 1]}, inputOffset: {shape: [4], values: [0, 3, 5, 9]},
     outputOffset: {shape: [4], values: [0, 4, 7, 9]}}, params: {outputSize: 9}}
  - {name: large_index_select, op: IndexSelect, dtype: int32, seed: edges,
     inputs: {self: {shape: [5, 6, 7], range: [-33554432, 33554432]}, index: {shape: [4], values: [4, 0, 4, 2]}},
     params: {dim: 1}}
  - {name: large_embedding, op: Embedding, dtype: int32, seed: edges, inputs: {weight: {shape: [9, 7],
     range: [-33554432, 33554432]}, indices: {shape: [2, 5], dtype: int64, range: [0, 8]}}}
  - {name: large_gather, matrix: {op: [Gather, GatherV2]}, dtype: int32, seed: edges, inputs: {self: {shape: [5, 6, 7],
     range: [-33554432, 33554432]}, index: {shape: [5, 3, 4], dtype: int64, range: [0, 4]}}, params: {dim: 0}}
  - {name: large_gather_v3, op: GatherV3, dtype: int32, seed: edges, inputs: {self: {shape: [5, 6, 7],
     range: [-33554432, 33554432]}, index: {shape: [5, 3, 4], dtype: int64, range: [0, 4]}},
     params: {dim: 1, batchDims: 0, mode: 1}}
  - {name: large_gather_nd, op: GatherNd, dtype: int32, seed: edges,
     inputs: {self: {shape: [5, 6, 7], range: [-33554432, 33554432]}, indices: {shape: [9, 2], range: [0, 4]}},
     params: {negativeIndexSupport: false}}
  - {name: large_take, op: Take, dtype: int32, seed: edges, inputs: {self: {shape: [5, 6, 7],
     range: [-33554432, 33554432]}, index: {shape: [3, 11], dtype: int64, range: [-210, 209]}}}
  - {name: large_index, op: Index, seed: edges,
     inputs: {self: {shape: [5, 6, 7], dtype: int32, range: [-33554432, 33554432]},
     indices: [{shape: [3, 1], dtype: int64, range: [-5, 4]}, {shape: [4], dtype: int32, range: [0, 5]}]}}
  - {name: large_masked_select, op: MaskedSelect, dtype: int32, seed: edges,
     inputs: {self: {shape: [5, 6, 7], range: [-33554432, 33554432]}, mask: {shape: [6, 7], dtype: bool}},
     outputs: {out: {shape: [210], dynamic: true}}}
  - {name: large_nonzero, op: Nonzero, dtype: int32, seed: edges, inputs: {self: {range: [-33554432, 33554432]}},
     outputs: {out: {shape: [210, 3], dynamic: true}}}
  - {name: large_nonzero_v2, op: NonzeroV2, dtype: int32, seed: edges, inputs: {self: {range: [-33554432, 33554432]}},
     outputs: {out: {shape: [3, 210], dynamic: true}}}
  - {name: large_repeat_interleave, op: RepeatInterleave, dtype: int32, seed: edges, inputs: {self: {shape: [5],
     range: [16777217, 16777225]}, repeats: {shape: [5], dtype: int64, values: [2, 0, 1, 5, 3]}},
     params: {outputSize: 11}}
  - {name: large_repeat_interleave_with_dim, op: RepeatInterleaveWithDim, dtype: int32, seed: edges,
     inputs: {self: {shape: [5, 6, 7], range: [-33554432, 33554432]},
     repeats: {shape: [5], dtype: int64, values: [2, 0, 1, 5, 3]}}, params: {dim: 0, outputSize: 11}}
  - {name: large_repeat_interleave_int, op: RepeatInterleaveInt, dtype: int32, seed: edges,
     inputs: {self: {range: [-33554432, 33554432]}}, params: {repeats: 2, outputSize: 420}}
  - {name: large_repeat_interleave_int_with_dim, op: RepeatInterleaveIntWithDim, dtype: int32, seed: edges,
     inputs: {self: {range: [-33554432, 33554432]}}, params: {repeats: 2, dim: 0, outputSize: 10}}
  - {name: large_scatter, op: Scatter, dtype: int32, seed: edges, standard: strict, inputs: {self: {shape: [5, 5],
     range: [-33554432, 33554432]}, index: {shape: [3, 3], dtype: int64, values: [[3, 0, 1], [0, 4, 2], [1, 2, 4]]},
     src: {shape: [5, 5], range: [-33554432, 33554432]}}, params: {dim: 0, reduce: 0}}
  - {name: large_inplace_scatter, op: InplaceScatter, dtype: int32, seed: edges, standard: strict,
     inputs: {selfRef: {shape: [5, 5], range: [-33554432, 33554432]},
     index: {shape: [3, 3], dtype: int64, values: [[3, 0, 1], [0, 4, 2], [1, 2, 4]]}, src: {shape: [5, 5],
     range: [-33554432, 33554432]}}, params: {dim: 0, reduce: 0}}
  - {name: large_scatter_value, op: ScatterValue, dtype: int32, seed: edges, standard: strict,
     inputs: {self: {shape: [5, 5], range: [-33554432, 33554432]},
     index: {shape: [3, 3], dtype: int64, values: [[3, 0, 1], [0, 4, 2], [1, 2, 4]]}},
     params: {dim: 0, value: 9.0, reduce: 0}}
  - {name: large_inplace_scatter_value, op: InplaceScatterValue, dtype: int32, seed: edges, standard: strict,
     inputs: {selfRef: {shape: [5, 5], range: [-33554432, 33554432]},
     index: {shape: [3, 3], dtype: int64, values: [[3, 0, 1], [0, 4, 2], [1, 2, 4]]}},
     params: {dim: 0, value: 9.0, reduce: 0}}
  - {name: large_scatter_add, op: ScatterAdd, dtype: int32, seed: edges, standard: strict,
     inputs: {self: {shape: [5, 6, 7], range: [-33554432, 33554432]},
     index: {shape: [5, 3, 4], dtype: int64, range: [0, 4]}, src: {shape: [5, 6, 7], range: [-33554432, 33554432]}},
     params: {dim: 0}}
  - {name: large_scatter_reduce, op: ScatterReduce, dtype: int32, seed: edges, standard: strict,
     inputs: {self: {shape: [5, 6, 7], range: [-33554432, 33554432]},
     index: {shape: [5, 3, 4], dtype: int64, range: [0, 4]}, src: {shape: [5, 6, 7], range: [-33554432, 33554432]}},
     params: {dim: 0, reduce: 3, includeSelf: true}}
  - {name: large_inplace_scatter_reduce, op: InplaceScatterReduce, dtype: int32, seed: edges, standard: strict,
     inputs: {selfRef: {shape: [5, 6, 7], range: [-33554432, 33554432]},
     index: {shape: [5, 3, 4], dtype: int64, range: [0, 4]}, src: {shape: [5, 6, 7], range: [-33554432, 33554432]}},
     params: {dim: 0, reduce: 3, includeSelf: true}}
  - {name: large_index_add, op: IndexAdd, dtype: int32, seed: edges, standard: strict, inputs: {self: {shape: [5, 5],
     range: [-33554432, 33554432]}, index: {shape: [5], dtype: int64, values: [4, 0, 4, 2, 0]}, source: {shape: [5, 5],
     range: [-33554432, 33554432]}}, params: {dim: 0, alpha: 1}}
  - {name: large_index_add_v2, op: IndexAddV2, dtype: int32, seed: edges, standard: strict,
     inputs: {self: {shape: [5, 5], range: [-33554432, 33554432]},
     index: {shape: [5], dtype: int64, values: [4, 0, 4, 2, 0]}, source: {shape: [5, 5], range: [-33554432, 33554432]}},
     params: {dim: 0, alpha: 1, mode: 0}}
  - {name: large_index_fill, op: IndexFill, dtype: int32, seed: edges,
     inputs: {self: {shape: [5, 6, 7], range: [-33554432, 33554432]}, index: {shape: [4], values: [4, 0, 4, 2]}},
     params: {dim: 0, value: 9}}
  - {name: large_inplace_index_fill, op: InplaceIndexFill, dtype: int32, seed: edges,
     inputs: {selfRef: {shape: [5, 6, 7], range: [-33554432, 33554432]},
     index: {shape: [3], dtype: int64, values: [-1, 2, 40]}}, params: {dim: 0, value: 9}}
  - {name: large_index_fill_tensor, op: IndexFillTensor, dtype: int32, seed: edges,
     inputs: {self: {range: [-33554432, 33554432]}}, params: {dim: 0, index: [1, 4], value: 9}}
  - {name: large_inplace_index_fill_tensor, op: InplaceIndexFillTensor, dtype: int32, seed: edges,
     inputs: {selfRef: {range: [-33554432, 33554432]}}, params: {dim: 0, index: [1, 4], value: 9}}
  - {name: large_index_put_impl, op: IndexPutImpl, seed: edges, standard: strict,
     inputs: {selfRef: {shape: [5, 6, 7], dtype: int32, range: [-33554432, 33554432]},
     indices: [{shape: [3], dtype: int64, values: [4, 0, 2]}, {shape: [3], dtype: int64, values: [1, 1, 5]}],
     values: {shape: [3, 7], dtype: int32, range: [-33554432, 33554432]}}, params: {accumulate: false, unsafe: true}}
  - {name: large_scatter_nd_update, op: ScatterNdUpdate, dtype: int32, seed: edges, inputs: {varRef: {shape: [5, 6, 7],
     range: [-33554432, 33554432]}, indices: {shape: [3, 2], values: [[4, 1], [0, 5], [2, 2]]}, updates: {shape: [3, 7],
     range: [-33554432, 33554432]}}}
  - {name: large_tf_scatter_add, op: TfScatterAdd, dtype: int32, seed: edges, standard: strict,
     inputs: {varRef: {shape: [5, 6, 7], range: [-33554432, 33554432]}, indices: {shape: [3, 2],
     values: [[4, 1], [0, 3], [4, 1]]}, updates: {shape: [3, 2, 6, 7], range: [-33554432, 33554432]}}}
  - {name: large_inplace_scatter_update, op: InplaceScatterUpdate, dtype: int32, seed: edges,
     inputs: {data: {shape: [5, 6, 7], range: [-33554432, 33554432]},
     indices: {shape: [5], dtype: int64, values: [4, 0, 2, 1, 3]}, updates: {shape: [5, 2, 7],
     range: [-33554432, 33554432]}}, params: {axis: 1}}
  - {name: large_scatter_list, op: ScatterList, dtype: int32, seed: edges,
     inputs: {varRef: {shapes: [[6, 7], [6, 7], [6, 7]], range: [-33554432, 33554432]}, indice: {shape: [3],
     values: [4, 0, 2]}, updates: {shape: [3, 2, 7], range: [-33554432, 33554432]}}, params: {axis: -2}}
  - {name: large_inplace_masked_scatter, op: InplaceMaskedScatter, dtype: int32, seed: edges,
     inputs: {selfRef: {shape: [5, 6, 7], range: [-33554432, 33554432]}, mask: {shape: [6, 7], dtype: bool},
     source: {shape: [5, 6, 7], range: [-33554432, 33554432]}}}
  - {name: not_finite_index_select, op: IndexSelect, dtype: fp16, seed: edges, inputs: {self: {shape: [5, 6, 7],
     specials: [nan, inf, -inf]}, index: {shape: [4], dtype: int32, values: [4, 0, 4, 2]}}, params: {dim: 1}}
  - {name: not_finite_embedding, op: Embedding, seed: edges, inputs: {weight: {shape: [9, 7],
     specials: [nan, inf, -inf]}, indices: {shape: [2, 5], dtype: int64, range: [0, 8]}}}
  - {name: not_finite_gather, op: Gather, seed: edges, inputs: {self: {shape: [5, 6, 7], specials: [nan, inf, -inf]},
     index: {shape: [5, 3, 4], dtype: int64, range: [0, 4]}}, params: {dim: 0}}
  - {name: zero_d_masked_select, op: MaskedSelect, shape: [], tags: [degenerate],
     inputs: {self: {}, mask: {dtype: bool}}, outputs: {out: {dynamic: true}}}
  - {name: zero_d_nonzero, matrix: {op: [Nonzero, NonzeroV2]}, dtype: int32, tags: [degenerate],
     inputs: {self: {shape: [], range: [-1, 1]}}, outputs: {out: {dynamic: true}}}
  - {name: one_masked_select, op: MaskedSelect, tags: [degenerate],
     inputs: {self: {shape: [1, 1, 1]}, mask: {shape: [1, 1], dtype: bool}}, outputs: {out: {dynamic: true}}}
  - {name: one_nonzero, matrix: {op: [Nonzero, NonzeroV2]}, dtype: int32, tags: [degenerate],
     inputs: {self: {shape: [1, 1, 1], range: [-1, 1]}}, outputs: {out: {dynamic: true}}}
  - {name: empty_index_select, op: IndexSelect, dtype: fp16, tags: [degenerate],
     inputs: {self: {shape: [0, 6, 7]}, index: {shape: [4], dtype: int32, values: [4, 0, 4, 2]}}, params: {dim: 1}}
  - {name: empty_gather, matrix: {op: [Gather, GatherV2]}, tags: [degenerate],
     inputs: {self: {shape: [0, 6, 7]}, index: {shape: [0, 3, 4], dtype: int64, range: [0, 4]}}, params: {dim: 0}}
  - {name: long_select, op: MaskedSelect, shape: [3, 129], inputs: {self: {}, mask: {dtype: bool}},
     outputs: {out: {shape: [387], dynamic: true}}}
  - {name: long_nonzero, op: Nonzero, inputs: &long_sparse {self: {shape: [3, 129], dtype: int32, range: [-1, 1]}},
     outputs: {out: {shape: [387, 2], dynamic: true}}}
  - {name: long_nonzero_by_axis, op: NonzeroV2, inputs: *long_sparse, outputs: {out: {shape: [2, 387], dynamic: true}}}
  - {name: long_repeats, op: RepeatInterleave, params: {outputSize: 300},
     inputs: {self: {shape: [129]}, repeats: &long_counts {shape: [129], dtype: int64, lengths: 300}}}
  - {name: long_repeat_positions, op: RepeatInterleaveTensor, tags: "fixed:magnitude", inputs: {repeats: *long_counts},
     params: {outputSize: 300}}
  - name: long_jagged
    op: ExpandIntoJaggedPermute
    tags: "fixed:magnitude"
    dtype: int32
    inputs:
      permute: {shape: [129], permutation: true}
      inputOffset: &threes {shape: [130], offsets: 387, each: [3, 3]}
      outputOffset: *threes
    params: {outputSize: 387}
  - name: many_into_one_cell  # an fp16 sum stalls at 2048
    op: IndexPutImpl
    standard: strict
    tags: degenerate
    dtype: fp16
    inputs: {selfRef: {shape: [3]}, indices: [{shape: [2500], dtype: int64, value: 1}], values: {shape: [2500], value: 1}}
    params: {accumulate: true, unsafe: false}
  - {name: no_input, op: Nonzero, inputs: {self: null}, expect: {status: 161001}}

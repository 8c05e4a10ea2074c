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

# Steps of particular models that CANN's math library fuses into one operator.
defaults:
  matrix: {dtype: [fp16, bf16, fp32]}
cases:
  - name: even_groups
    op: GroupedBiasAddGrad
    inputs: {gradY: {shape: [3, 5, 37]}, groupIdxOptional: null}
  - name: uneven_groups
    op: GroupedBiasAddGrad
    inputs: {gradY: {shape: [11, 37]}, groupIdxOptional: {dtype: int32, values: [2, 2, 7, 11]}}
  - name: segment_sums
    op: ExpSegsum
    inputs: {self: {shape: [2, 3, 7], range: [-1, 0.5]}}
  - name: segment_sums_gradient
    op: ExpSegsumBackward
    shape: [2, 3, 7, 7]
    inputs: {gradOutput: {}, gradSelf: {range: [0, 2]}}
  - name: transport
    op: Sinkhorn
    matrix: {params.tol: [null, 1e-3]}
    inputs: {cost: {shape: [9, 5], range: [0, 1]}}
  - name: heads
    op: TransformBiasRescaleQkv
    matrix: {params.numHeads: [1, 3]}
    inputs: {qkv: {shape: [2, 5, 63]}, qkvBias: {shape: [63]}}
  - name: adapters
    op: AddLora
    tags: fixed:shape  # the operator takes only rows of a multiple of 16 elements
    dtype: fp16
    range: [-1, 1]
    inputs:
      y: {shape: [7, 48]}
      x: {shape: [7, 32]}
      weightB: {shape: [3, 2, 32, 16]}
      indices: &adapter_of_row {dtype: int32, values: [2, 0, 1, 1, 0, 2, 2]}
      weightAOptional: {shape: [3, 2, 16, 32]}
    params: {layerIdx: 1, scale: 0.5, yOffset: 16, ySliceSize: 32}
  - name: adapters_without_a
    op: AddLora
    dtype: fp16
    range: [-1, 1]
    inputs:
      y: {shape: [7, 32]}
      x: {shape: [7, 16]}
      weightB: {shape: [3, 2, 16, 16]}
      indices: *adapter_of_row
      weightAOptional: null
    params: {layerIdx: 0, scale: 2, yOffset: 0, ySliceSize: 16}

  - name: heads_do_not_divide
    op: TransformBiasRescaleQkv
    matrix: null
    inputs: {qkv: {shape: [2, 5, 63]}, qkvBias: {shape: [63]}}
    params: {numHeads: 2}
    expect: {status: 161002}

  # Edges: long rows in views, integers beyond fp32, NaN and infinities, and the smallest shapes.
  - {name: long_grouped_bias_add_grad, op: GroupedBiasAddGrad, dtype: fp16, strided: true, seed: edges, matrix: null,
     inputs: {gradY: {shape: [3, 5, 129]}, groupIdxOptional: null}}
  - {name: long_exp_segsum, op: ExpSegsum, dtype: fp16, strided: true, seed: edges, matrix: null,
     inputs: {self: {shape: [2, 3, 129], range: [-1, 0.5]}}}
  - {name: long_sinkhorn, op: Sinkhorn, dtype: fp16, strided: true, seed: edges, matrix: null,
     inputs: {cost: {shape: [9, 129], range: [0, 1]}, tol: null}}
  - {name: long_transform_bias_rescale_qkv, op: TransformBiasRescaleQkv, dtype: fp16, strided: true, seed: edges,
     matrix: null, inputs: {qkv: {shape: [2, 5, 129]}, qkvBias: {shape: [129]}}, params: {numHeads: 1}}
  - {name: long_exp_segsum_backward, op: ExpSegsumBackward, shape: [2, 129, 7, 7], dtype: fp16, seed: edges,
     matrix: null, inputs: {gradOutput: {}, gradSelf: {range: [0, 2]}}}
  - {name: views_exp_segsum_backward, op: ExpSegsumBackward, shape: [2, 3, 7, 7], dtype: fp16, strided: true,
     seed: edges, matrix: null, inputs: {gradOutput: {}, gradSelf: {range: [0, 2]}}}
  - {name: views_add_lora, op: AddLora, dtype: fp16, seed: edges, matrix: null, inputs: {y: {shape: [7, 48],
     range: [-1, 1], strides: [1, 7]}, x: {shape: [7, 32], range: [-1, 1], strides: [64, 2]},
     weightB: {shape: [3, 2, 32, 16], range: [-1, 1], strides: [1, 3, 6, 192]},
     indices: {shape: [7], dtype: int32, values: [2, 0, 1, 1, 0, 2, 2], strides: [2]},
     weightAOptional: {shape: [3, 2, 16, 32], range: [-1, 1], strides: [1, 3, 6, 96]}},
     params: {layerIdx: 1, scale: 0.5, yOffset: 16, ySliceSize: 32}}
  - {name: not_finite_grouped_bias_add_grad, op: GroupedBiasAddGrad, dtype: fp16, seed: edges, matrix: null,
     inputs: {gradY: {shape: [3, 5, 37], specials: [nan, inf, -inf]}, groupIdxOptional: null}}
  - {name: not_finite_exp_segsum_backward, op: ExpSegsumBackward, shape: [2, 3, 7, 7], dtype: fp16, seed: edges,
     matrix: null, inputs: {gradOutput: {specials: [nan, inf, -inf]}, gradSelf: {range: [0, 2]}}}
  - {name: not_finite_transform_bias_rescale_qkv, op: TransformBiasRescaleQkv, dtype: fp16, seed: edges, matrix: null,
     inputs: {qkv: {shape: [2, 5, 63], specials: [nan, inf, -inf]}, qkvBias: {shape: [63]}}, params: {numHeads: 1}}
  - {name: one_grouped_bias_add_grad, op: GroupedBiasAddGrad, dtype: fp16, tags: [degenerate], matrix: null,
     inputs: {gradY: {shape: [1, 1, 1]}, groupIdxOptional: null}}
  - {name: one_exp_segsum, op: ExpSegsum, dtype: fp16, tags: [degenerate], matrix: null,
     inputs: {self: {shape: [1, 1, 1], range: [-1, 0.5]}}}
  - {name: one_exp_segsum_backward, op: ExpSegsumBackward, shape: [1, 1, 1, 1], dtype: fp16, tags: [degenerate],
     matrix: null, inputs: {gradOutput: {}, gradSelf: {range: [0, 2]}}}
  - {name: empty_exp_segsum, op: ExpSegsum, dtype: fp16, tags: [degenerate], matrix: null,
     inputs: {self: {shape: [0, 3, 7], range: [-1, 0.5]}}}
  - {name: empty_exp_segsum_backward, op: ExpSegsumBackward, shape: [0, 3, 7, 7], dtype: fp16, tags: [degenerate],
     matrix: null, inputs: {gradOutput: {}, gradSelf: {range: [0, 2]}}}
  - {name: empty_transform_bias_rescale_qkv, op: TransformBiasRescaleQkv, dtype: fp16, tags: [degenerate], matrix: null,
     inputs: {qkv: {shape: [0, 5, 63]}, qkvBias: {shape: [63]}}, params: {numHeads: 1}}
  - name: long_add_lora_batch
    op: AddLora
    dtype: fp16
    range: [-1, 1]
    inputs: {y: {shape: [129, 32]}, x: {shape: [129, 16]}, weightB: {shape: [3, 2, 16, 16]},
             indices: {shape: [129], dtype: int32, range: [0, 2]}, weightAOptional: null}
    params: {layerIdx: 0, scale: 2, yOffset: 0, ySliceSize: 16}
  - {name: no_axes, op: GroupedBiasAddGrad, inputs: {gradY: {shape: []}, groupIdxOptional: null}, expect: {status: 161002}}
  - {name: not_finite_exp_segsum, op: ExpSegsum, matrix: null,
     inputs: {self: {shape: [2, 3, 7], dtype: fp16, range: [-1, 0.5], specials: [nan, inf, -inf]}}}

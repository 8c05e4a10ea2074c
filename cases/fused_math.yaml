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

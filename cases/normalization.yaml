# Layer, RMS, batch and group normalisation, vector norms, and their gradients.
defaults: {shape: [3, 6, 17], range: [-3, 3]}
cases:
  - name: layer
    op: LayerNorm
    matrix: {dtype: [fp16, bf16, fp32]}
    inputs: &affine {input: {}, weightOptional: &row {shape: [17]}, biasOptional: *row}
    params: {normalizedShape: [17], eps: 1e-5}
  - name: layer_alone
    op: LayerNorm
    inputs: {input: {}}
    params: {normalizedShape: [6, 17], eps: 0.1}
    outputs: {out: {}, meanOutOptional: null, rstdOutOptional: null}
  - {name: layer_precise, op: LayerNormWithImplMode, inputs: {input: {}}, params: {normalizedShape: [6, 17], eps: 0.1, implMode: 0}}
  - {name: layer_fast, op: LayerNormWithImplMode, dtype: fp16, inputs: *affine, params: {normalizedShape: [17], eps: 1e-5, implMode: 1}}
  - name: layer_gradient
    op: LayerNormBackward
    inputs: {gradOut: {}, <<: *affine, mean: &mean {shape: [3, 6, 1], dtype: fp32}, rstd: &rstd {<<: *mean, range: [0.5, 2]}}
    params: {normalizedShape: [17], outputMask: [true, true, true]}
  - name: layer_input_gradient
    op: LayerNormBackward
    inputs: {gradOut: {}, input: {}, mean: {shape: [3, 1, 1]}, rstd: {shape: [3, 1, 1], range: [0.5, 2]}}
    params: {normalizedShape: [6, 17], outputMask: [true, false, false]}
    outputs: {gradInputOut: {}, gradWeightOut: null, gradBiasOut: null}
  - name: add_layer
    op: AddLayerNorm
    dtype: fp16
    inputs: {<<: &summed {x1: {}, x2: {}, gamma: *row}, beta: *row, biasOptional: *row}
    params: {epsilon: 1e-5, additionalOutput: true}
  # An output that the operator needs but does not fill goes under inputs.
  - name: add_layer_without_sum
    op: AddLayerNorm
    inputs: {<<: *summed, beta: *row, xOut: {}}
    params: {epsilon: 0.1, additionalOutput: false}
    outputs: [yOut, meanOut, rstdOut]
  - name: add_layer_gradient
    op: AddLayerNormGrad
    matrix: {inputs.dsumOptional: {absent: null, given: {}}}
    inputs: {dy: {}, <<: *summed, rstd: *rstd, mean: *mean}
  - name: deep
    op: DeepNorm
    matrix: {params: [{alpha: 0.3, epsilon: 1e-6}, {alpha: 2.0, epsilon: 0.1}]}
    inputs: {x: {}, gx: {}, beta: *row, gamma: *row}
  - name: deep_gradient
    op: DeepNormGrad
    matrix: {params.alpha: [0.3, 2.0]}
    inputs: {dy: {}, x: {}, gx: {}, gamma: *row, mean: *mean, rstd: *rstd}
  - name: adaptive_layer
    op: AdaLayerNorm
    matrix:
      form:
        plain: {params.epsilon: 1e-5}
        affine: {params.epsilon: 0.1, inputs.weightOptional: *row, inputs.biasOptional: *row}
    inputs: {x: {}, scale: {shape: [3, 17]}, shift: {shape: [3, 1, 17]}}
  - name: rms
    matrix:
      op: [RmsNorm, GemmaRmsNorm]
      form: &precisions [{dtype: bf16, params.epsilon: 1e-6}, {dtype: fp32, params.epsilon: 0.1}]
    inputs: {x: {}, gamma: *row}
  - {name: add_rms, op: AddRmsNorm, matrix: {form: *precisions}, inputs: *summed}
  - {name: rms_gradient, op: RmsNormGrad, matrix: {dtype: [fp16, fp32]}, inputs: {dy: {}, x: {}, rstd: *rstd, gamma: *row}}

  - name: batch_training
    op: BatchNorm
    matrix: {params: [{training: true, momentum: 0.1, eps: 1e-5}, {training: true, momentum: 0.5, eps: 0.1}]}
    inputs: {input: {}, weight: &channels {shape: [6]}, bias: *channels, runningMean: *channels, runningVar: &positive {shape: [6], range: [0.5, 2]}}
  - {name: batch_untracked, op: BatchNorm, inputs: {input: {}}, params: {training: true, momentum: 0.1, eps: 1e-3}}
  - name: batch_inference
    op: BatchNorm
    dtype: fp16
    inputs: {input: {}, runningMean: *channels, runningVar: *positive}
    params: {training: false, momentum: 0.1, eps: 1e-3}
    outputs: {output: {}, saveMean: null, saveInvstd: null}
  - name: batch_training_gradient
    op: BatchNormBackward
    inputs: {gradOut: {}, input: {}, weight: *channels, saveMean: *channels, saveInvstd: *positive}
    params: {training: true, eps: 1e-5, outputMask: [true, true, true]}
  - name: batch_inference_gradient
    op: BatchNormBackward
    inputs: {gradOut: {}, input: {}, runningMean: *channels, runningVar: *positive}
    params: {training: false, eps: 0.1, outputMask: [true, false, true]}
    outputs: {gradInput: {}, gradWeight: null, gradBias: {}}
  - name: batch_elementwise
    op: BatchNormElemt
    matrix: {form: [{params.eps: 1e-5}, {params.eps: 0.1, inputs.weight: *channels, inputs.bias: *channels}]}
    inputs: &standardized {input: {}, mean: *channels, invstd: *positive}
  - name: batch_sums
    op: BatchNormReduceBackward
    matrix:
      form:
        all: {inputs.weight: *channels, params: {inputG: true, weightG: true, biasG: true}}
        input: {params: {inputG: true, weightG: false, biasG: false}, outputs: {sumDy: {}, sumDyXmu: {}, gradWeight: null, gradBias: null}}
        affine: {params: {inputG: false, weightG: true, biasG: true}, outputs: {sumDy: null, sumDyXmu: null, gradWeight: {}, gradBias: {}}}
    inputs: {gradOut: {}, <<: *standardized}
  - name: batch_elementwise_gradient
    op: BatchNormElemtBackward
    matrix: {inputs.weight: {absent: null, given: *channels}}
    inputs: {gradOut: {}, <<: *standardized, sumDy: *channels, sumDyXmu: *channels, counter: {dtype: int32, values: [4, 7]}}
  - name: batch_statistics
    op: BatchNormGatherStatsWithCounts
    matrix:
      form:
        untracked: {params: {momentum: 0.1, eps: 1e-5}}
        tracked: {params: {momentum: 0.5, eps: 0.1}, inputs.runningMean: *positive, inputs.runningVar: *positive}
    inputs: {input: {}, mean: {shape: [3, 6]}, invstd: {shape: [3, 6], range: [0.5, 2]}, counts: {values: [4, 7, 2]}}

  - name: group
    op: GroupNorm
    matrix:
      form:
        plain: {shape: [5, 4, 3, 3], params: {N: 5, C: 4, HxW: 9, group: 2, eps: 1e-5}}
        affine: {params: {N: 3, C: 6, HxW: 17, group: 3, eps: 0.1}, inputs.gamma: *channels, inputs.beta: *channels}
    inputs: {self: {}}
  - name: group_silu
    op: GroupNormSilu
    matrix: {form: [{params: {group: 2, eps: 1e-5}}, {params: {group: 6, eps: 0.1}, inputs.gamma: *channels, inputs.beta: *channels}]}
    inputs: {self: {}}
  - name: group_optional_silu
    op: GroupNormSiluV2
    dtype: fp16
    matrix:
      form:
        - {params: {group: 2, eps: 1e-5, activateSilu: false}}
        - {params: {group: 3, eps: 0.1, activateSilu: true}, inputs.gamma: *channels, inputs.beta: *channels}
    inputs: {self: {}}
  - name: group_swish
    op: GroupNormSwish
    matrix:
      params:
        - {numGroups: 2, eps: 1e-5, activateSwish: false, swishScale: 1.0}
        - {numGroups: 3, dataFormatOptional: NCHW, eps: 0.1, activateSwish: true, swishScale: 1.5}
    inputs: &grouped {x: {}, gamma: *channels, beta: *channels}
  - name: group_gradient
    op: GroupNormBackward
    inputs: {gradOut: {}, input: {}, <<: &of_groups {mean: {shape: [3, 2]}, rstd: {shape: [3, 2], range: [0.5, 2]}}, gamma: *channels}
    params: {N: 3, C: 6, HxW: 17, group: 2, outputMask: [true, true, true]}
  - name: group_input_gradient
    op: GroupNormBackward
    shape: [2, 9, 5]
    inputs: {gradOut: {}, input: {}, <<: &of_thirds {mean: {shape: [2, 3]}, rstd: {shape: [2, 3], range: [0.5, 2]}}}
    params: {N: 2, C: 9, HxW: 5, group: 3, outputMask: [true, false, false]}
    outputs: {gradInput: {}, gradGammaOut: null, gradBetaOut: null}
  - name: group_swish_gradient
    op: GroupNormSwishGrad
    inputs: {dy: {}, <<: [*of_groups, *grouped]}
    params: {numGroups: 2, dataFormatOptional: NCHW, swishScale: 1.5, dgammaIsRequire: true, dbetaIsRequire: true}
  - name: group_swish_input_gradient
    op: GroupNormSwishGrad
    shape: [2, 6, 5]
    inputs: {dy: {}, <<: [*of_thirds, *grouped], dgammaOut: *channels, dbetaOut: *channels}
    params: {numGroups: 3, swishScale: 1.0, dgammaIsRequire: false, dbetaIsRequire: false}
    outputs: [dxOut]

  - name: norm
    op: Norm
    matrix:
      params: [{pScalar: 2.0, dim: [-1], keepdim: true}, {pScalar: 1.0, dim: [0, 1], keepdim: false}, {pScalar: inf, dim: [0], keepdim: false}]
    inputs: {self: {}}
  - name: vector_norm
    op: LinalgVectorNorm
    dtype: fp16
    matrix:
      params:
        - {ord: 3.0, dims: [1], keepDims: true, dtype: {value: fp32, type: dtype}}
        - {ord: 2.0, keepDims: false, dtype: {value: fp16, type: dtype}}
    inputs: {self: {}}
  - {name: renorm, op: Renorm, matrix: &limits {params: [{p: 2.0, dim: 1, maxNorm: 12.0}, {p: 1.0, dim: -1, maxNorm: 25.0}]}, inputs: {self: {}}}
  - {name: renorm_in_place, op: InplaceRenorm, matrix: *limits, inputs: {selfRef: {}}}
  - name: renorm_rows
    op: EmbeddingRenorm
    matrix: {params: [{maxNorm: 3.0, normType: 2.0}, {maxNorm: 9.0, normType: 1.0}]}
    inputs: {selfRef: {shape: [9, 7]}, indices: {dtype: int64, values: [8, 1, 4, 1, 5]}}

  # Edges: long rows in views, integers beyond fp32, NaN and infinities, and the smallest shapes.
  - {name: long_layer_norm, op: LayerNorm, dtype: fp16, strided: true, seed: edges,
     inputs: {input: {shape: [3, 6, 129]}, weightOptional: {shape: [129]}, biasOptional: {shape: [129]}},
     params: {normalizedShape: [129], eps: 1.0e-05}}
  - {name: long_layer_norm_with_impl_mode, op: LayerNormWithImplMode, strided: true, seed: edges,
     inputs: {input: {shape: [3, 6, 129]}}, params: {normalizedShape: [6, 129], eps: 0.1, implMode: 0}}
  - {name: long_layer_norm_backward, op: LayerNormBackward, strided: true, seed: edges,
     inputs: {input: {shape: [3, 6, 129]}, weightOptional: {shape: [129]}, biasOptional: {shape: [129]},
     gradOut: {shape: [3, 6, 129]}, mean: {shape: [3, 6, 1]}, rstd: {shape: [3, 6, 1], range: [0.5, 2]}},
     params: {normalizedShape: [129], outputMask: [true, true, true]}}
  - {name: long_add_layer_norm, op: AddLayerNorm, dtype: fp16, strided: true, seed: edges,
     inputs: {x1: {shape: [3, 6, 129]}, x2: {shape: [3, 6, 129]}, gamma: {shape: [129]}, beta: {shape: [129]},
     biasOptional: {shape: [129]}}, params: {epsilon: 1.0e-05, additionalOutput: true}}
  - {name: long_add_layer_norm_grad, op: AddLayerNormGrad, strided: true, seed: edges,
     inputs: {x1: {shape: [3, 6, 129]}, x2: {shape: [3, 6, 129]}, gamma: {shape: [129]}, dy: {shape: [3, 6, 129]},
     rstd: {shape: [3, 6, 1], range: [0.5, 2]}, mean: {shape: [3, 6, 1]}, dsumOptional: null}}
  - {name: long_deep_norm, op: DeepNorm, strided: true, seed: edges,
     inputs: {x: {shape: [3, 6, 129]}, gx: {shape: [3, 6, 129]}, beta: {shape: [129]}, gamma: {shape: [129]}},
     params: {alpha: 0.3, epsilon: 1.0e-06}}
  - {name: long_deep_norm_grad, op: DeepNormGrad, strided: true, seed: edges, inputs: {dy: {shape: [3, 6, 129]},
     x: {shape: [3, 6, 129]}, gx: {shape: [3, 6, 129]}, gamma: {shape: [129]}, mean: {shape: [3, 6, 1]},
     rstd: {shape: [3, 6, 1], range: [0.5, 2]}}, params: {alpha: 0.3}}
  - {name: long_ada_layer_norm, op: AdaLayerNorm, strided: true, seed: edges,
     inputs: {x: {shape: [3, 6, 129]}, scale: {shape: [3, 129]}, shift: {shape: [3, 1, 129]}},
     params: {epsilon: 1.0e-05}}
  - {name: long_rms_norm, matrix: {op: [RmsNorm, GemmaRmsNorm]}, strided: true, seed: edges,
     inputs: {x: {shape: [3, 6, 129]}, gamma: {shape: [129]}}, params: {epsilon: 0.1}}
  - {name: long_add_rms_norm, op: AddRmsNorm, strided: true, seed: edges,
     inputs: {x1: {shape: [3, 6, 129]}, x2: {shape: [3, 6, 129]}, gamma: {shape: [129]}}, params: {epsilon: 0.1}}
  - {name: long_rms_norm_grad, op: RmsNormGrad, dtype: fp16, strided: true, seed: edges,
     inputs: {dy: {shape: [3, 6, 129]}, x: {shape: [3, 6, 129]}, rstd: {shape: [3, 6, 1], dtype: fp32, range: [0.5, 2]},
     gamma: {shape: [129]}}}
  - {name: long_batch_norm, op: BatchNorm, seed: edges, inputs: {input: {shape: [3, 6, 129], strides: [1, 3, 18]},
     weight: {shape: [6], strides: [2]}, bias: {shape: [6], strides: [2]}, runningMean: {shape: [6], strides: [2]},
     runningVar: {shape: [6], range: [0.5, 2], strides: [2]}}, params: {training: true, momentum: 0.1, eps: 1.0e-05}}
  - {name: long_batch_norm_backward, op: BatchNormBackward, strided: true, seed: edges,
     inputs: {gradOut: {shape: [3, 6, 129]}, input: {shape: [3, 6, 129]}, weight: {shape: [6]}, saveMean: {shape: [6]},
     saveInvstd: {shape: [6], range: [0.5, 2]}}, params: {training: true, eps: 1.0e-05, outputMask: [true, true, true]}}
  - {name: long_batch_norm_elemt, op: BatchNormElemt, strided: true, seed: edges,
     inputs: {input: {shape: [3, 6, 129]}, mean: {shape: [6]}, invstd: {shape: [6], range: [0.5, 2]}},
     params: {eps: 1.0e-05}}
  - {name: long_batch_norm_reduce_backward, op: BatchNormReduceBackward, strided: true, seed: edges,
     inputs: {input: {shape: [3, 6, 129]}, mean: {shape: [6]}, invstd: {shape: [6], range: [0.5, 2]},
     gradOut: {shape: [3, 6, 129]}, weight: {shape: [6]}}, params: {inputG: true, weightG: true, biasG: true}}
  - {name: long_batch_norm_elemt_backward, op: BatchNormElemtBackward, strided: true, seed: edges,
     inputs: {input: {shape: [3, 6, 129]}, mean: {shape: [6]}, invstd: {shape: [6], range: [0.5, 2]},
     gradOut: {shape: [3, 6, 129]}, sumDy: {shape: [6]}, sumDyXmu: {shape: [6]},
     counter: {shape: [2], dtype: int32, values: [4, 7]}, weight: null}}
  - {name: long_batch_norm_gather_stats_with_counts, op: BatchNormGatherStatsWithCounts, strided: true, seed: edges,
     inputs: {input: {shape: [3, 6, 129]}, mean: {shape: [3, 6]}, invstd: {shape: [3, 6], range: [0.5, 2]},
     counts: {shape: [3], values: [4, 7, 2]}}, params: {momentum: 0.1, eps: 1.0e-05}}
  - {name: long_group_norm, op: GroupNorm, strided: true, seed: edges, inputs: {self: {shape: [129, 4, 3, 3]}},
     params: {N: 129, C: 4, HxW: 9, group: 2, eps: 1.0e-05}}
  - {name: long_group_norm_silu, op: GroupNormSilu, strided: true, seed: edges, inputs: {self: {shape: [3, 6, 129]}},
     params: {group: 2, eps: 1.0e-05}}
  - {name: long_group_norm_silu_v2, op: GroupNormSiluV2, dtype: fp16, strided: true, seed: edges,
     inputs: {self: {shape: [3, 6, 129]}}, params: {group: 2, eps: 1.0e-05, activateSilu: false}}
  - {name: long_group_norm_swish, op: GroupNormSwish, strided: true, seed: edges,
     inputs: {x: {shape: [3, 6, 129]}, gamma: {shape: [6]}, beta: {shape: [6]}},
     params: {numGroups: 2, eps: 1.0e-05, activateSwish: false, swishScale: 1.0}}
  - {name: long_group_norm_backward, op: GroupNormBackward, strided: true, seed: edges, inputs: {mean: {shape: [3, 2]},
     rstd: {shape: [3, 2], range: [0.5, 2]}, gradOut: {shape: [3, 6, 129]}, input: {shape: [3, 6, 129]},
     gamma: {shape: [6]}}, params: {N: 3, C: 6, HxW: 129, group: 2, outputMask: [true, true, true]}}
  - {name: long_group_norm_swish_grad, op: GroupNormSwishGrad, strided: true, seed: edges,
     inputs: {mean: {shape: [3, 2]}, rstd: {shape: [3, 2], range: [0.5, 2]}, x: {shape: [3, 6, 129]},
     gamma: {shape: [6]}, beta: {shape: [6]}, dy: {shape: [3, 6, 129]}},
     params: {numGroups: 2, dataFormatOptional: NCHW, swishScale: 1.5, dgammaIsRequire: true, dbetaIsRequire: true}}
  - {name: long_norm, op: Norm, strided: true, seed: edges, inputs: {self: {shape: [3, 6, 129]}},
     params: {pScalar: 2.0, dim: [-1], keepdim: true}}
  - {name: long_linalg_vector_norm, op: LinalgVectorNorm, dtype: fp16, strided: true, seed: edges,
     inputs: {self: {shape: [3, 6, 129]}},
     params: {ord: 3.0, dims: [1], keepDims: true, dtype: {value: fp32, type: dtype}}}
  - {name: long_renorm, op: Renorm, strided: true, seed: edges, inputs: {self: {shape: [3, 6, 129]}},
     params: {p: 2.0, dim: 1, maxNorm: 12.0}}
  - {name: long_inplace_renorm, op: InplaceRenorm, strided: true, seed: edges, inputs: {selfRef: {shape: [3, 6, 129]}},
     params: {p: 2.0, dim: 1, maxNorm: 12.0}}
  - {name: long_embedding_renorm, op: EmbeddingRenorm, seed: edges, inputs: {selfRef: {shape: [9, 129],
     strides: [1, 9]}, indices: {shape: [5], dtype: int64, values: [8, 1, 4, 1, 5], strides: [2]}},
     params: {maxNorm: 3.0, normType: 2.0}}
  - {name: not_finite_ada_layer_norm, op: AdaLayerNorm, seed: edges, inputs: {x: {shape: [3, 6, 17],
     specials: [nan, inf, -inf]}, scale: {shape: [3, 17]}, shift: {shape: [3, 1, 17]}}, params: {epsilon: 1.0e-05}}
  - {name: not_finite_rms_norm, matrix: {op: [RmsNorm, GemmaRmsNorm]}, seed: edges,
     inputs: {x: {shape: [3, 6, 17], specials: [nan, inf, -inf]}, gamma: {shape: [17]}}, params: {epsilon: 0.1}}
  - {name: zero_d_norm, op: Norm, tags: [degenerate], inputs: {self: {shape: []}},
     params: {pScalar: 2.0, dim: [-1], keepdim: true}}
  - {name: one_add_layer_norm, op: AddLayerNorm, dtype: fp16, tags: [degenerate], inputs: {x1: {shape: [1, 1, 1]},
     x2: {shape: [1, 1, 1]}, gamma: {shape: [1]}, beta: {shape: [1]}, biasOptional: {shape: [1]}},
     params: {epsilon: 1.0e-05, additionalOutput: true}}
  - {name: one_add_layer_norm_grad, op: AddLayerNormGrad, tags: [degenerate], inputs: {x1: {shape: [1, 1, 1]},
     x2: {shape: [1, 1, 1]}, gamma: {shape: [1]}, dy: {shape: [1, 1, 1]}, rstd: {shape: [1, 1, 1], range: [0.5, 2]},
     mean: {shape: [1, 1, 1]}, dsumOptional: null}}
  - {name: one_deep_norm, op: DeepNorm, tags: [degenerate],
     inputs: {x: {shape: [1, 1, 1]}, gx: {shape: [1, 1, 1]}, beta: {shape: [1]}, gamma: {shape: [1]}},
     params: {alpha: 0.3, epsilon: 1.0e-06}}
  - {name: empty_layer_norm, op: LayerNorm, dtype: fp16, tags: [degenerate],
     inputs: {input: {shape: [0, 6, 17]}, weightOptional: {shape: [17]}, biasOptional: {shape: [17]}},
     params: {normalizedShape: [17], eps: 1.0e-05}}
  - {name: empty_layer_norm_with_impl_mode, op: LayerNormWithImplMode, tags: [degenerate],
     inputs: {input: {shape: [0, 6, 17]}}, params: {normalizedShape: [6, 17], eps: 0.1, implMode: 0}}
  - {name: empty_layer_norm_backward, op: LayerNormBackward, tags: [degenerate], inputs: {input: {shape: [0, 6, 17]},
     weightOptional: {shape: [17]}, biasOptional: {shape: [17]}, gradOut: {shape: [0, 6, 17]}, mean: {shape: [0, 6, 1]},
     rstd: {shape: [0, 6, 1], range: [0.5, 2]}}, params: {normalizedShape: [17], outputMask: [true, true, true]}}
  - {name: no_input, op: RmsNorm, inputs: {x: {}, gamma: null}, params: {epsilon: 0.5}, expect: {status: 161001}}
  # The mean of a row with one infinity is that infinity.
  - {name: infinite_layer, op: LayerNorm, inputs: {input: &infinite {specials: [inf]}},
     params: {normalizedShape: [17], eps: 1e-5}}
  - {name: infinite_add_layer, op: AddLayerNorm, inputs: {<<: *summed, x1: *infinite, beta: *row},
     params: {epsilon: 1e-5, additionalOutput: true}}
  - {name: infinite_group, op: GroupNorm, inputs: {self: *infinite}, params: {N: 3, C: 6, HxW: 17, group: 6, eps: 1e-5}}
  - name: infinite_batch
    op: BatchNorm
    inputs: {input: *infinite, runningMean: {shape: [6]}, runningVar: {shape: [6], range: [0.5, 2]}}
    params: {training: true, momentum: 0.1, eps: 1e-5}

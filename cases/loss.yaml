# Loss functions and their gradients. The reductions are 0 none, 1 mean and 2 sum.
defaults: {shape: [5, 13], range: [-2, 2]}
cases:
  - name: pairs
    matrix:
      op: [L1Loss, MseLoss, MseLossOut, SoftMarginLoss]
      reduction: &reductions
        none: {dtype: bf16, params.reduction: 0}
        mean: {dtype: fp32, params.reduction: 1}
        sum: {dtype: fp16, params.reduction: 2}
    inputs: {self: {}, target: {shape: [13]}}
  - {name: whole, op: L1Loss, dtype: int64, range: [-90, 90], inputs: &pair {self: {}, target: {}}, params: {reduction: 2}}
  - name: pairs_gradient
    matrix: {op: [L1LossBackward, MseLossBackward, SoftMarginLossBackward], reduction: *reductions}
    inputs: {gradOutput: {}, <<: *pair}
  - name: smooth
    op: SmoothL1Loss
    matrix: &betas {params: [{reduction: 0, beta: 1.0}, {reduction: 1, beta: 0.5}, {reduction: 2, beta: 0.0}]}
    inputs: *pair
  - {name: smooth_gradient, op: SmoothL1LossBackward, matrix: *betas, inputs: {gradOut: {}, <<: *pair}}
  - name: divergence_gradient
    op: KlDivBackward
    matrix: {params: [{reduction: 0, logTarget: false}, {reduction: 1, logTarget: true}, {reduction: 3, logTarget: false}]}
    inputs: {gradOutput: {}, self: {}, target: &chance {range: [0.01, 0.99]}}
  - name: binary
    op: BinaryCrossEntropy
    matrix: {form: [{params.reduction: 0}, {params.reduction: 1, inputs.weight: &weights {shape: [13], range: [0.5, 2]}}]}
    inputs: {self: *chance, target: *chance}
  - name: binary_gradient
    op: BinaryCrossEntropyBackward
    matrix: {form: [{params.reduction: 0}, {params.reduction: 1, inputs.weightOptional: *weights}]}
    inputs: {gradOutput: {}, self: *chance, target: *chance}
  - name: logits
    op: BinaryCrossEntropyWithLogits
    matrix: &weighted
      form:
        plain: {params.reduction: 1}
        weighted: {params.reduction: 0, inputs.weightOptional: *weights, inputs.posWeightOptional: *weights}
    inputs: {self: {}, target: *chance}
  - {name: logits_gradient, op: BinaryCrossEntropyWithLogitsBackward, matrix: *weighted, inputs: {gradOutput: {}, self: {}, target: *chance}}
  - name: likelihood
    op: NLLLoss
    matrix: &ignoring
      form:
        mean: {params: {reduction: 1, ignoreIndex: 2}}
        sum: {params: {reduction: 2, ignoreIndex: -100}}
        # The operator needs totalWeightOut but does not fill it, so it goes under inputs.
        none: {params: {reduction: 0, ignoreIndex: 2}, inputs.totalWeightOut: {shape: [1]}, outputs: [out]}
    inputs: &rows {self: {}, target: {dtype: int64, values: [12, 2, 0, 7, 7]}, weight: *weights}
  - name: likelihood_2d
    op: NLLLoss2d
    matrix: *ignoring
    inputs: &pixels {self: {shape: [2, 13, 3, 5]}, target: {shape: [2, 3, 5], dtype: int32, range: [0, 12]}, weight: *weights}
  - name: likelihood_gradient
    op: NLLLossBackward
    matrix:
      form:
        mean: &of_mean {inputs.gradOutput.shape: [], params: {reduction: 1, ignoreIndex: 2}}
        none: {inputs.gradOutput.shape: [5], params: &unreduced {reduction: 0, ignoreIndex: -100}}
    inputs: {gradOutput: {}, <<: *rows, totalWeight: &total {values: [3.5]}}
  - name: likelihood_2d_gradient
    op: NLLLoss2dBackward
    matrix: {form: {mean: *of_mean, none: {inputs.gradOutput.shape: [2, 3, 5], params: *unreduced}}}
    inputs: {gradOutput: {}, <<: *pixels, totalWeight: *total}
  - name: cross_entropy
    op: CrossEntropyLoss
    matrix:
      form:
        plain: {params: {ignoreIndex: -100, labelSmoothing: 0.0, lseSquareScaleForZloss: 0.0, returnZloss: false}}
        smoothed:
          inputs.weightOptional: *weights
          params: {reductionOptional: none, ignoreIndex: 2, labelSmoothing: 0.25, lseSquareScaleForZloss: 0.5, returnZloss: true}
    inputs: {input: {}, target: &labels {dtype: int64, values: [12, 2, 0, 7, 7]}, zlossOut: {shape: [1]}, lseForZlossOut: {shape: [5]}}
    outputs: [lossOut, logProbOut]
  - name: cross_entropy_gradient
    op: CrossEntropyLossGrad
    # The operator supports neither smoothing nor z-loss.
    tags: ["fixed:labelSmoothing", "fixed:lseSquareScaleForZloss", "fixed:gradZlossOptional", "fixed:lseForZlossOptional"]
    matrix:
      form:
        mean: {inputs.gradLoss.shape: [], inputs.weightOptional: *weights, params.ignoreIndex: 2}
        none: {inputs.gradLoss.shape: [5], params.reductionOptional: none, params.ignoreIndex: -100}
    inputs: {gradLoss: {}, logProb: {range: [-4, 0]}, target: *labels}
    params: {labelSmoothing: 0.0, lseSquareScaleForZloss: 0.0}
  - name: several_labels
    op: MultilabelMarginLoss
    matrix: {params.reduction: [0, 1]}
    inputs: {self: {shape: [3, 5]}, target: {dtype: int64, values: [[3, 0, -1, 1, 1], [4, -1, 0, 0, 0], [1, 2, 2, -1, 0]]}}
  - name: chamfer_gradient
    op: ChamferDistanceBackward
    shape: [2, 9]
    inputs: {xyz1: &points {shape: [2, 9, 2]}, xyz2: *points, idx1: &nearest {dtype: int32, range: [0, 8]}, idx2: *nearest, gradDist1: {}, gradDist2: {}}

  # Edges: long rows in views, integers beyond fp32, NaN and infinities, and the smallest shapes.
  - {name: long_l1_loss, matrix: {op: [L1Loss, MseLoss, SoftMarginLoss]}, seed: edges,
     inputs: {self: {shape: [5, 129], strides: [1, 5]}, target: {shape: [129], strides: [2]}}, params: {reduction: 1}}
  - {name: long_mse_loss_out, op: MseLossOut, strided: true, seed: edges,
     inputs: {self: {shape: [5, 129]}, target: {shape: [129]}}, params: {reduction: 1}}
  - {name: long_l1_loss_backward, matrix: {op: [L1LossBackward, MseLossBackward, SoftMarginLossBackward]},
     shape: [5, 129], strided: true, seed: edges, inputs: {self: {}, target: {}, gradOutput: {}},
     params: {reduction: 1}}
  - {name: long_smooth_l1_loss, op: SmoothL1Loss, shape: [5, 129], strided: true, seed: edges,
     inputs: {self: {}, target: {}}, params: {reduction: 0, beta: 1.0}}
  - {name: long_smooth_l1_loss_backward, op: SmoothL1LossBackward, shape: [5, 129], strided: true, seed: edges,
     inputs: {self: {}, target: {}, gradOut: {}}, params: {reduction: 0, beta: 1.0}}
  - {name: long_kl_div_backward, op: KlDivBackward, shape: [5, 129], strided: true, seed: edges,
     inputs: {gradOutput: {}, self: {}, target: {range: [0.01, 0.99]}}, params: {reduction: 0, logTarget: false}}
  - {name: long_binary_cross_entropy, op: BinaryCrossEntropy, shape: [5, 129], strided: true, seed: edges,
     inputs: {self: {range: [0.01, 0.99]}, target: {range: [0.01, 0.99]}}, params: {reduction: 0}}
  - {name: long_binary_cross_entropy_backward, op: BinaryCrossEntropyBackward, shape: [5, 129], strided: true,
     seed: edges, inputs: {gradOutput: {}, self: {range: [0.01, 0.99]}, target: {range: [0.01, 0.99]}},
     params: {reduction: 0}}
  - {name: long_binary_cross_entropy_with_logits, op: BinaryCrossEntropyWithLogits, shape: [5, 129], seed: edges,
     inputs: {self: {strides: [1, 5]}, target: {range: [0.01, 0.99], strides: [258, 2]}}, params: {reduction: 1}}
  - {name: long_binary_cross_entropy_with_logits_backward, op: BinaryCrossEntropyWithLogitsBackward, shape: [5, 129],
     strided: true, seed: edges, inputs: {gradOutput: {}, self: {}, target: {range: [0.01, 0.99]}},
     params: {reduction: 1}}
  - {name: long_nllloss, op: NLLLoss, seed: edges, inputs: {self: {shape: [5, 129], strides: [1, 5]},
     target: {shape: [5], dtype: int64, values: [12, 2, 0, 7, 7], strides: [2]}, weight: {shape: [129], range: [0.5, 2],
     strides: [2]}}, params: {reduction: 1, ignoreIndex: 2}}
  - {name: long_nllloss2d, op: NLLLoss2d, seed: edges, inputs: {self: {shape: [2, 129, 3, 5],
     strides: [1, 2, 258, 774]}, target: {shape: [2, 3, 5], dtype: int32, range: [0, 12], strides: [30, 10, 2]},
     weight: {shape: [129], range: [0.5, 2], strides: [2]}}, params: {reduction: 1, ignoreIndex: 2}}
  - {name: long_nllloss_backward, op: NLLLossBackward, strided: true, seed: edges, inputs: {self: {shape: [5, 129]},
     target: {shape: [5], dtype: int64, values: [12, 2, 0, 7, 7]}, weight: {shape: [129], range: [0.5, 2]},
     gradOutput: {shape: []}, totalWeight: {shape: [1], values: [3.5]}}, params: {reduction: 1, ignoreIndex: 2}}
  - {name: long_nllloss2d_backward, op: NLLLoss2dBackward, strided: true, seed: edges,
     inputs: {self: {shape: [2, 129, 3, 5]}, target: {shape: [2, 3, 5], dtype: int32, range: [0, 12]},
     weight: {shape: [129], range: [0.5, 2]}, gradOutput: {shape: []}, totalWeight: {shape: [1], values: [3.5]}},
     params: {reduction: 1, ignoreIndex: 2}}
  - {name: long_cross_entropy_loss, op: CrossEntropyLoss, strided: true, seed: edges, inputs: {input: {shape: [5, 129]},
     target: {shape: [5], dtype: int64, values: [12, 2, 0, 7, 7]}},
     outputs: {zlossOut: {shape: [1], ignore: true}, lseForZlossOut: {shape: [5], ignore: true}},
     params: {ignoreIndex: -100, labelSmoothing: 0.0, lseSquareScaleForZloss: 0.0, returnZloss: false}}
  - {name: long_cross_entropy_loss_grad, op: CrossEntropyLossGrad, strided: true, seed: edges,
     inputs: {gradLoss: {shape: []}, logProb: {shape: [5, 129], range: [-4, 0]},
     target: {shape: [5], dtype: int64, values: [12, 2, 0, 7, 7]}, weightOptional: {shape: [129], range: [0.5, 2]}},
     params: {labelSmoothing: 0.0, lseSquareScaleForZloss: 0.0, ignoreIndex: 2}}
  - {name: long_chamfer_distance_backward, op: ChamferDistanceBackward, strided: true, seed: edges,
     inputs: {xyz1: {shape: [2, 129, 2]}, xyz2: {shape: [2, 129, 2]},
     idx1: {shape: [2, 129], dtype: int32, range: [0, 8]}, idx2: {shape: [2, 129], dtype: int32, range: [0, 8]},
     gradDist1: {shape: [2, 129]}, gradDist2: {shape: [2, 129]}}}
  - {name: views_multilabel_margin_loss, op: MultilabelMarginLoss, strided: true, seed: edges,
     inputs: {self: {shape: [3, 5]},
     target: {shape: [3, 5], dtype: int64, values: [[3, 0, -1, 1, 1], [4, -1, 0, 0, 0], [1, 2, 2, -1, 0]]}},
     params: {reduction: 0}}
  - {name: large_l1_loss, op: L1Loss, dtype: int64, seed: edges,
     inputs: {self: {range: [-33554432, 33554432]}, target: {range: [-33554432, 33554432]}}, params: {reduction: 2}}
  - {name: not_finite_mse_loss_out, op: MseLossOut, seed: edges,
     inputs: {self: {shape: [5, 13], specials: [nan, inf, -inf]}, target: {shape: [13]}}, params: {reduction: 1}}
  - {name: not_finite_l1_loss_backward, matrix: {op: [L1LossBackward, MseLossBackward]}, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf]}, target: {}, gradOutput: {}}, params: {reduction: 1}}
  - {name: zero_d_l1_loss, matrix: {op: [L1Loss, MseLoss, MseLossOut]}, shape: [], tags: [degenerate],
     inputs: {self: {}, target: {}}, params: {reduction: 1}}
  - {name: one_l1_loss, matrix: {op: [L1Loss, MseLoss, MseLossOut]}, tags: [degenerate],
     inputs: {self: {shape: [1, 1]}, target: {shape: [1]}}, params: {reduction: 1}}
  - {name: empty_l1_loss, matrix: {op: [L1Loss, MseLoss, MseLossOut]}, tags: [degenerate],
     inputs: {self: {shape: [0, 13]}, target: {shape: [13]}}, params: {reduction: 1}}
  - {name: long_labels, op: MultilabelMarginLoss, params: {reduction: 0},
     inputs: {self: {shape: [129, 5]}, target: {shape: [129, 5], dtype: int64, range: [-1, 4], unique: rows}}}
  - {name: no_input, op: MseLoss, inputs: {self: {}, target: null}, params: {reduction: 1}, expect: {status: 161001}}

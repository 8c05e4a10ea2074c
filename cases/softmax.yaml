# Softmax and the operators built on it.
defaults: {shape: [3, 5, 37]}
cases:
  - name: forward
    matrix: {op: [Softmax, LogSoftmax], dtype: [fp16, bf16, fp32, fp64], params.dim: [1, -1]}
    inputs: {self: {}}
  - {name: large_logits, op: Softmax, inputs: {self: {range: [995, 1000], specials: [-inf]}}, params: {dim: 0}}
  - name: gradient
    op: SoftmaxBackward
    matrix: &gradients {dtype: [fp16, fp32], params.dim: [0, -1]}
    inputs: {gradOutput: {}, output: {range: [0, 1]}}
  - {name: log_gradient, op: LogSoftmaxBackward, matrix: *gradients, inputs: {gradOutput: {}, output: {range: [-4, 0]}}}
  - name: cross_entropy
    op: SoftmaxCrossEntropyWithLogits
    shape: [9, 13]
    matrix: {dtype: [fp16, fp32]}
    inputs: {features: {}, labels: {range: [0, 1]}}
  - name: windows
    op: MaskedSoftmaxWithRelPosBias
    range: [-2, 2]
    matrix:
      form:
        unmasked: {inputs.x.shape: [4, 3, 5, 7], params: {scaleValue: 1.0, innerPrecisionMode: 0}}
        masked:
          inputs.x.shape: [2, 2, 3, 5, 7]
          inputs.attenMaskOptional: {shape: [2, 5, 7]}
          params: {scaleValue: 0.5, innerPrecisionMode: 1}
    inputs: {x: {}, relativePosBias: {shape: [3, 5, 7]}}
  - {name: no_such_axis, op: Softmax, inputs: {self: {}}, params: {dim: 3}, expect: {status: 161002}}

  # Edges: long rows in views, integers beyond fp32, NaN and infinities, and the smallest shapes.
  - {name: long_softmax, matrix: {op: [Softmax, LogSoftmax]}, dtype: fp16, strided: true, seed: edges,
     inputs: {self: {shape: [3, 5, 129]}}, params: {dim: 1}}
  - {name: long_softmax_backward, op: SoftmaxBackward, shape: [3, 5, 129], dtype: fp16, strided: true, seed: edges,
     inputs: {gradOutput: {}, output: {range: [0, 1]}}, params: {dim: 0}}
  - {name: long_log_softmax_backward, op: LogSoftmaxBackward, shape: [3, 5, 129], dtype: fp16, strided: true,
     seed: edges, inputs: {gradOutput: {}, output: {range: [-4, 0]}}, params: {dim: 0}}
  - {name: long_softmax_cross_entropy_with_logits, op: SoftmaxCrossEntropyWithLogits, shape: [9, 129], dtype: fp16,
     strided: true, seed: edges, inputs: {features: {}, labels: {range: [0, 1]}}}
  - {name: long_masked_softmax_with_rel_pos_bias, op: MaskedSoftmaxWithRelPosBias, strided: true, seed: edges,
     inputs: {x: {shape: [4, 3, 5, 129], range: [-2, 2]}, relativePosBias: {shape: [3, 5, 129], range: [-2, 2]}},
     params: {scaleValue: 1.0, innerPrecisionMode: 0}}
  - {name: not_finite_log_softmax, op: LogSoftmax, dtype: fp16, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf]}}, params: {dim: 1}}
  - {name: not_finite_softmax_backward, op: SoftmaxBackward, dtype: fp16, seed: edges,
     inputs: {gradOutput: {specials: [nan, inf, -inf]}, output: {range: [0, 1]}}, params: {dim: 0}}
  - {name: not_finite_log_softmax_backward, op: LogSoftmaxBackward, dtype: fp16, seed: edges,
     inputs: {gradOutput: {specials: [nan, inf, -inf]}, output: {range: [-4, 0]}}, params: {dim: 0}}
  - {name: zero_d_softmax_backward, op: SoftmaxBackward, shape: [], dtype: fp16, tags: [degenerate],
     inputs: {gradOutput: {}, output: {range: [0, 1]}}, params: {dim: 0}}
  - {name: zero_d_log_softmax_backward, op: LogSoftmaxBackward, shape: [], dtype: fp16, tags: [degenerate],
     inputs: {gradOutput: {}, output: {range: [-4, 0]}}, params: {dim: 0}}
  - {name: one_softmax, matrix: {op: [Softmax, LogSoftmax]}, dtype: fp16, tags: [degenerate],
     inputs: {self: {shape: [1, 1, 1]}}, params: {dim: 1}}
  - {name: one_softmax_backward, op: SoftmaxBackward, shape: [1, 1, 1], dtype: fp16, tags: [degenerate],
     inputs: {gradOutput: {}, output: {range: [0, 1]}}, params: {dim: 0}}
  - {name: empty_softmax, matrix: {op: [Softmax, LogSoftmax]}, dtype: fp16, tags: [degenerate],
     inputs: {self: {shape: [0, 5, 37]}}, params: {dim: 1}}
  - {name: empty_softmax_backward, op: SoftmaxBackward, shape: [0, 5, 37], dtype: fp16, tags: [degenerate],
     inputs: {gradOutput: {}, output: {range: [0, 1]}}, params: {dim: 0}}
  - {name: many_terms, matrix: {op: [Softmax, LogSoftmax]}, inputs: {self: {shape: [2, 4099], dtype: fp16, range: [-1, 1]}},
     params: {dim: -1}}

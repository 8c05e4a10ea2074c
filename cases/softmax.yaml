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

# Activation functions and their gradients.
defaults: {shape: [3, 37], range: [-4, 4]}
cases:
  - name: plain
    matrix:
      op: [Relu, Selu, Sigmoid, LogSigmoid, Silu, Mish, Gelu, FastGelu, Hardswish, Hardsigmoid, HardsigmoidV2]
      dtype: &floats [fp16, bf16, fp32]
    inputs: {self: {specials: [nan, 0]}}
  - name: plain_in_place
    matrix: {op: [InplaceRelu, InplaceSelu, InplaceSigmoid, InplaceMish]}
    inputs: {selfRef: {dtype: fp16}}
  - {name: hard_in_place, matrix: {op: [InplaceHardswish, InplaceHardsigmoid, InplaceHardsigmoidV2]}, inputs: {self: {}}}
  - {name: erfinv, op: Erfinv, matrix: {dtype: *floats}, inputs: {self: {range: [-0.99, 0.99]}}}
  - {name: erfinv_in_place, op: InplaceErfinv, inputs: {selfRef: {range: [-0.99, 0.99]}}}
  - {name: erfinv_of_flags, op: Erfinv, tags: degenerate, inputs: {self: {dtype: bool, range: [0, 1]}}}
  - {name: squared_relu, op: SquaredRelu, matrix: {dtype: *floats}, inputs: {input: {}}}
  - {name: heaviside, op: Heaviside, dtype: fp16, inputs: {input: {specials: [0, 0, 0]}, values: {shape: [37]}}}
  - name: prelu
    op: Prelu
    matrix: {inputs.weight.shape: [[1], [5]], dtype: [fp16, fp32]}
    inputs: {self: {shape: [2, 5, 7]}, weight: {}}

  - {name: threshold, op: Threshold, matrix: &levels {params: [{threshold: 1, value: 7}, {threshold: -2, value: 3}]}, inputs: {self: {}}}
  - {name: threshold_in_place, op: InplaceThreshold, dtype: bf16, matrix: *levels, inputs: {selfRef: {}}}
  - name: threshold_of_integers
    op: Threshold
    matrix: {dtype: [int8, int16, int32, int64, uint8]}
    inputs: {self: {range: [0, 99]}}
    params: {threshold: 40, value: 3}
  - {name: leaky, op: LeakyRelu, dtype: fp16, matrix: &slopes {params.negativeSlope: [0.01, 1.5]}, inputs: {self: {}}}
  - {name: leaky_in_place, op: InplaceLeakyRelu, matrix: *slopes, inputs: {selfRef: {}}}
  - name: mean_slope
    tags: ["fixed:training"]  # in training the slopes are random, and no golden can predict them
    matrix:
      op: [RReluWithNoise, InplaceRReluWithNoise]
      params:
        - {lower: 0.125, upper: 0.25, training: false, seed: 1, offset: 0}
        - {lower: 0.25, upper: 0.5, training: false, seed: 2, offset: 4}
    inputs: {self: {}, noise: {}}
  - name: elu
    op: Elu
    matrix: &elu {params: [{alpha: 1.0, scale: 1.0, inputScale: 1.0}, {alpha: 0.5, scale: 2.0, inputScale: 0.25}]}
    inputs: {self: {}}
  - {name: elu_in_place, op: InplaceElu, dtype: fp16, matrix: *elu, inputs: {selfRef: {}}}
  - {name: celu, op: Celu, dtype: bf16, matrix: &alphas {params.alpha: [0.5, 2.0]}, inputs: {self: {}}}
  - {name: celu_in_place, op: InplaceCelu, matrix: *alphas, inputs: {selfRef: {}}}
  - {name: add_relu, op: AddRelu, matrix: *alphas, inputs: {self: {}, other: {shape: [37]}}}
  - {name: add_relu_in_place, op: InplaceAddRelu, matrix: *alphas, inputs: {selfRef: {}, other: {shape: [3, 1]}}}
  - {name: shrink, matrix: {op: [Hardshrink, Softshrink], params.lambd: [0.5, 2.0]}, dtype: fp16, inputs: {self: {}}}
  - name: softplus
    op: Softplus
    matrix: &softplus {params: [{beta: 1.0, threshold: 20.0}, {beta: 2.0, threshold: 3.0}]}
    inputs: {self: {}}
  - {name: swish, op: Swish, matrix: &betas {params.betaOptional: [null, 0.5, 2.0]}, inputs: {self: {}}}
  - {name: gelu_forms, op: GeluV2, matrix: {params.approximate: [0, 1]}, inputs: {x: {}}}
  - {name: logit, op: Logit, matrix: &eps {params.eps: [-1.0, 0.125]}, inputs: {input: {range: [-0.1, 1.1]}}}

  - name: gradient
    matrix:
      op: [SiluBackward, GeluBackward, FastGeluBackward, HardsigmoidBackward, HardswishBackward]
      dtype: [fp16, fp32]
    inputs: &at_input {gradOutput: {}, self: {}}
  - {name: sigmoid_gradient, op: SigmoidBackward, matrix: {dtype: [bf16, fp64, complex64, complex128]}, inputs: {gradOutput: {}, output: {}}}
  - {name: selu_gradient, op: SeluBackward, inputs: {gradOutput: {}, result: {}}}
  - {name: log_sigmoid_gradient, op: LogSigmoidBackward, inputs: {<<: *at_input, buffer: {}}}
  - {name: logit_gradient, op: LogitGrad, matrix: *eps, inputs: {x: {range: [-0.1, 1.1]}, dy: {}}}
  - {name: threshold_gradient, op: ThresholdBackward, matrix: {params.threshold: [0, 1.5]}, inputs: *at_input}
  - name: masked_gradient
    op: ReluGradV4
    tags: ["fixed:threshold"]  # the operator takes only 0
    inputs: {gradOutput: {dtype: fp16}, self: {dtype: uint8, range: [0, 1]}}
    params: {threshold: 0}
  - name: leaky_gradient
    op: LeakyReluBackward
    matrix: {params: [{negativeSlope: 0.1, selfIsResult: true}, {negativeSlope: -2.0, selfIsResult: false}]}
    inputs: *at_input
  - name: elu_gradient
    op: EluBackward
    matrix:
      params:
        - {alpha: 1.0, scale: 1.0, inputScale: 1.0, isResult: true}
        - {alpha: 0.5, scale: 2.0, inputScale: 0.25, isResult: false}
    inputs: {gradOutput: {}, selfOrResult: {}}
  - {name: swish_gradient, op: SwishBackward, dtype: bf16, matrix: *betas, inputs: *at_input}
  - {name: gelu_forms_gradient, op: GeluBackwardV2, matrix: {params.approximate: [none, tanh]}, inputs: *at_input}
  - {name: softplus_gradient, op: SoftplusBackward, matrix: *softplus, inputs: *at_input}
  - {name: softshrink_gradient, op: SoftshrinkBackward, matrix: {params.lambda: [0.5, 2.0]}, inputs: *at_input}
  - name: prelu_gradient
    op: PreluBackward
    shape: [2, 5, 7]
    matrix: {inputs.weight.shape: [[1], [5]]}
    inputs: {<<: *at_input, weight: {}}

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

  # Edges: long rows in views, integers beyond fp32, NaN and infinities, and the smallest shapes.
  - {name: long_relu, matrix: {op: [Relu, Selu, Sigmoid, LogSigmoid, Silu, Mish, Gelu, FastGelu, Hardswish, Hardsigmoid,
     HardsigmoidV2]}, dtype: fp16, strided: true, seed: edges, inputs: {self: {shape: [3, 129], specials: [nan, 0]}}}
  - {name: long_inplace_relu, matrix: {op: [InplaceRelu, InplaceSelu, InplaceSigmoid, InplaceMish]}, dtype: fp16,
     strided: true, seed: edges, inputs: {selfRef: {specials: [nan, inf, -inf], shape: [3, 129]}}}
  - {name: long_inplace_hardswish, matrix: {op: [InplaceHardswish, InplaceHardsigmoid, InplaceHardsigmoidV2]},
     strided: true, seed: edges, inputs: {self: {specials: [nan, inf, -inf], shape: [3, 129]}}}
  - {name: long_erfinv, op: Erfinv, dtype: fp16, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [3, 129], range: [-0.99, 0.99]}}}
  - {name: long_inplace_erfinv, op: InplaceErfinv, strided: true, seed: edges,
     inputs: {selfRef: {specials: [nan, inf, -inf], shape: [3, 129], range: [-0.99, 0.99]}}}
  - {name: long_squared_relu, op: SquaredRelu, dtype: fp16, strided: true, seed: edges,
     inputs: {input: {specials: [nan, inf, -inf], shape: [3, 129]}}}
  - {name: long_heaviside, op: Heaviside, dtype: fp16, strided: true, seed: edges,
     inputs: {input: {shape: [3, 129], specials: [0, 0, 0]}, values: {shape: [129]}}}
  - {name: long_prelu, op: Prelu, dtype: fp16, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [2, 5, 129]}, weight: {shape: [1]}}}
  - {name: long_threshold, op: Threshold, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [3, 129]}}, params: {threshold: 1, value: 7}}
  - {name: long_inplace_threshold, op: InplaceThreshold, dtype: bf16, strided: true, seed: edges,
     inputs: {selfRef: {specials: [nan, inf, -inf], shape: [3, 129]}}, params: {threshold: 1, value: 7}}
  - {name: long_leaky_relu, op: LeakyRelu, dtype: fp16, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [3, 129]}}, params: {negativeSlope: 0.01}}
  - {name: long_inplace_leaky_relu, op: InplaceLeakyRelu, strided: true, seed: edges,
     inputs: {selfRef: {specials: [nan, inf, -inf], shape: [3, 129]}}, params: {negativeSlope: 0.01}}
  - {name: long_rrelu_with_noise, matrix: {op: [RReluWithNoise, InplaceRReluWithNoise]}, shape: [3, 129], strided: true,
     seed: edges, inputs: {self: {specials: [nan, inf, -inf]}, noise: {}},
     params: {lower: 0.125, upper: 0.25, training: false, seed: 1, offset: 0}}
  - {name: long_elu, op: Elu, strided: true, seed: edges, inputs: {self: {specials: [nan, inf, -inf], shape: [3, 129]}},
     params: {alpha: 1.0, scale: 1.0, inputScale: 1.0}}
  - {name: long_inplace_elu, op: InplaceElu, dtype: fp16, strided: true, seed: edges,
     inputs: {selfRef: {specials: [nan, inf, -inf], shape: [3, 129]}},
     params: {alpha: 1.0, scale: 1.0, inputScale: 1.0}}
  - {name: long_celu, op: Celu, dtype: bf16, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [3, 129]}}, params: {alpha: 0.5}}
  - {name: long_inplace_celu, op: InplaceCelu, strided: true, seed: edges,
     inputs: {selfRef: {specials: [nan, inf, -inf], shape: [3, 129]}}, params: {alpha: 0.5}}
  - {name: long_add_relu, op: AddRelu, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [3, 129]}, other: {shape: [129]}}, params: {alpha: 0.5}}
  - {name: long_inplace_add_relu, op: InplaceAddRelu, strided: true, seed: edges,
     inputs: {selfRef: {specials: [nan, inf, -inf], shape: [3, 129]}, other: {shape: [3, 1]}}, params: {alpha: 0.5}}
  - {name: long_hardshrink, matrix: {op: [Hardshrink, Softshrink]}, dtype: fp16, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [3, 129]}}, params: {lambd: 0.5}}
  - {name: long_softplus, op: Softplus, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [3, 129]}}, params: {beta: 1.0, threshold: 20.0}}
  - {name: long_swish, op: Swish, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [3, 129]}, betaOptional: null}}
  - {name: long_gelu_v2, op: GeluV2, strided: true, seed: edges,
     inputs: {x: {specials: [nan, inf, -inf], shape: [3, 129]}}, params: {approximate: 0}}
  - {name: long_logit, op: Logit, strided: true, seed: edges,
     inputs: {input: {specials: [nan, inf, -inf], shape: [3, 129], range: [-0.1, 1.1]}}, params: {eps: -1.0}}
  # No infinity: the sum of its terms is infinite or NaN by how they are grouped.
  - {name: long_silu_backward, matrix: {op: [SiluBackward, GeluBackward, FastGeluBackward, HardsigmoidBackward,
     HardswishBackward]}, shape: [3, 129], dtype: fp16, strided: true, seed: edges,
     inputs: {gradOutput: {specials: [nan]}, self: {}}}
  - {name: long_sigmoid_backward, op: SigmoidBackward, shape: [3, 129], dtype: bf16, strided: true, seed: edges,
     inputs: {gradOutput: {specials: [nan, inf, -inf]}, output: {}}}
  - {name: long_selu_backward, op: SeluBackward, shape: [3, 129], strided: true, seed: edges,
     inputs: {gradOutput: {specials: [nan, inf, -inf]}, result: {}}}
  - {name: long_log_sigmoid_backward, op: LogSigmoidBackward, shape: [3, 129], strided: true, seed: edges,
     inputs: {gradOutput: {specials: [nan, inf, -inf]}, self: {}, buffer: {}}}
  - {name: long_logit_grad, op: LogitGrad, shape: [3, 129], strided: true, seed: edges,
     inputs: {x: {specials: [nan, inf, -inf], range: [-0.1, 1.1]}, dy: {}}, params: {eps: -1.0}}
  - {name: long_threshold_backward, op: ThresholdBackward, shape: [3, 129], strided: true, seed: edges,
     inputs: {gradOutput: {specials: [nan, inf, -inf]}, self: {}}, params: {threshold: 0}}
  - {name: long_relu_grad_v4, op: ReluGradV4, shape: [3, 129], dtype: fp16, strided: true, seed: edges,
     inputs: {gradOutput: {}, self: {dtype: uint8, range: [0, 1]}}, params: {threshold: 0}}
  - {name: long_leaky_relu_backward, op: LeakyReluBackward, shape: [3, 129], strided: true, seed: edges,
     inputs: {gradOutput: {specials: [nan, inf, -inf]}, self: {}}, params: {negativeSlope: 0.1, selfIsResult: true}}
  - {name: long_elu_backward, op: EluBackward, shape: [3, 129], strided: true, seed: edges,
     inputs: {gradOutput: {specials: [nan, inf, -inf]}, selfOrResult: {}},
     params: {alpha: 1.0, scale: 1.0, inputScale: 1.0, isResult: true}}
  # No infinity: the sum of its terms is infinite or NaN by how they are grouped.
  - {name: long_swish_backward, op: SwishBackward, shape: [3, 129], dtype: bf16, strided: true, seed: edges,
     inputs: {gradOutput: {specials: [nan]}, self: {}, betaOptional: null}}
  - {name: long_gelu_backward_v2, op: GeluBackwardV2, shape: [3, 129], strided: true, seed: edges,
     inputs: {gradOutput: {specials: [nan, inf, -inf]}, self: {}}, params: {approximate: none}}
  - {name: long_softplus_backward, op: SoftplusBackward, shape: [3, 129], strided: true, seed: edges,
     inputs: {gradOutput: {specials: [nan, inf, -inf]}, self: {}}, params: {beta: 1.0, threshold: 20.0}}
  - {name: long_softshrink_backward, op: SoftshrinkBackward, shape: [3, 129], strided: true, seed: edges,
     inputs: {gradOutput: {specials: [nan, inf, -inf]}, self: {}}, params: {lambda: 0.5}}
  - {name: long_prelu_backward, op: PreluBackward, strided: true, seed: edges,
     inputs: {gradOutput: {shape: [2, 5, 129]}, self: {shape: [2, 5, 129]}, weight: {shape: [1]}}}
  - {name: large_relu, op: Relu, dtype: int32, seed: edges, inputs: {self: {range: [-33554432, 33554432]}}}
  - {name: large_inplace_relu, op: InplaceRelu, dtype: int32, seed: edges,
     inputs: {selfRef: {range: [-33554432, 33554432]}}}
  - {name: large_threshold, op: Threshold, dtype: int32, seed: edges, inputs: {self: {range: [-33554432, 33554432]}},
     params: {threshold: 40, value: 3}}
  - {name: large_inplace_threshold, op: InplaceThreshold, dtype: int32, seed: edges,
     inputs: {selfRef: {range: [-33554432, 33554432]}}, params: {threshold: 1, value: 7}}
  - {name: large_threshold_backward, op: ThresholdBackward, dtype: int32, seed: edges,
     inputs: {gradOutput: {range: [-33554432, 33554432]}, self: {range: [-33554432, 33554432]}}, params: {threshold: 0}}
  - {name: large_relu_grad_v4, op: ReluGradV4, dtype: int32, seed: edges,
     inputs: {gradOutput: {range: [-33554432, 33554432]}, self: {dtype: uint8, range: [0, 1]}}, params: {threshold: 0}}
  - {name: not_finite_inplace_relu, matrix: {op: [InplaceRelu, InplaceSelu, InplaceSigmoid]}, dtype: fp16, seed: edges,
     inputs: {selfRef: {specials: [nan, inf, -inf]}}}
  - {name: zero_d_relu, matrix: {op: [Relu, Selu, Sigmoid]}, dtype: fp16, tags: [degenerate],
     inputs: {self: {shape: []}}}
  - {name: one_relu, matrix: {op: [Relu, Selu, Sigmoid]}, dtype: fp16, tags: [degenerate],
     inputs: {self: {shape: [1, 1]}}}
  - {name: empty_relu, matrix: {op: [Relu, Selu, Sigmoid]}, dtype: fp16, tags: [degenerate],
     inputs: {self: {shape: [0, 37]}}}
  - {name: no_input, op: Relu, inputs: {self: null}, expect: {status: 161001}}
  - {name: large_selu, op: Selu, inputs: {self: {dtype: int32, range: [-33554432, 33554432]}}}
  - {name: large_selu_in_place, op: InplaceSelu, inputs: {selfRef: {dtype: int32, range: [-33554432, 33554432]}}}
  - name: output_is_input
    matrix: {op: [Relu, Sigmoid, Silu, Mish, Gelu, FastGelu, Hardswish]}
    inputs: {self: {shape: [64, 64], dtype: fp16}}
    outputs: {out: {same_as: self}}

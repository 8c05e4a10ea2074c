# Convolutions and their gradients. Tensors carry the format of their rank: ND is refused.
defaults: {range: [-2, 2]}
cases:
  - name: one_axis
    op: Convolution
    matrix: {params.padding: [[1], [0, 3]]}
    inputs: {input: {shape: [2, 4, 19], format: NCL}, weight: {shape: [6, 2, 3], format: NCL}}
    params: {stride: [2], dilation: [2], transposed: false, outputPadding: [0], groups: 2, cubeMathType: 0}
    outputs: {output: {format: NCL}}
  - name: two_axes
    op: Convolution
    matrix: {dtype: [fp16, bf16], params.padding: [[1, 2], [0, 1, 2, 3]]}
    inputs: {input: &image {shape: [2, 3, 7, 9], format: NCHW}, weight: &filters {shape: [5, 3, 3, 2], format: NCHW}, bias: {shape: [5]}}
    params: {stride: [2, 1], dilation: [1, 2], transposed: false, outputPadding: [0, 0], groups: 1, cubeMathType: 1}
    outputs: {output: {format: NCHW}}
  - name: three_axes
    op: Convolution
    inputs: {input: {shape: [1, 2, 4, 5, 7], format: NCDHW}, weight: {shape: [3, 2, 2, 3, 2], format: NCDHW}}
    params: {stride: [1, 2, 2], padding: [0, 1, 1], dilation: [2, 1, 1], transposed: false, outputPadding: [0, 0, 0], groups: 1, cubeMathType: 0}
    outputs: {output: {format: NCDHW}}
  - name: transposed
    op: Convolution
    inputs: {input: *image, weight: &spreading {shape: [3, 2, 3, 2], format: NCHW}, bias: {shape: [6]}}
    params: &transposed {stride: [2, 3], padding: [1, 0], dilation: [1, 2], transposed: true, outputPadding: [1, 2], groups: 3, cubeMathType: 0}
    outputs: {output: {format: NCHW}}
  - name: unlabelled
    op: Convolution
    inputs: {input: {shape: [2, 3, 7, 9]}, weight: *spreading}
    params: *transposed
    expect: {status: 161002, message: format}
  - name: gradient
    op: ConvolutionBackward
    dtype: fp16
    inputs: {gradOutput: {shape: [2, 5, 3, 12], format: NCHW}, input: *image, weight: *filters}
    params:
      {biasSizes: [5], stride: [2, 1], padding: [1, 2], dilation: [2, 1], transposed: false, outputPadding: [0, 0], groups: 1,
       outputMask: [true, true, true], cubeMathType: 1}
    outputs: {gradInput: {format: NCHW}, gradWeight: {format: NCHW}, gradBias: {}}
  - name: transposed_gradient
    op: ConvolutionBackward
    inputs: {gradOutput: {shape: [2, 6, 14, 29], format: NCHW}, input: *image, weight: *spreading}
    params: {<<: *transposed, outputMask: [true, true, false]}
    outputs: {gradInput: {format: NCHW}, gradWeight: {format: NCHW}, gradBias: null}
  - name: time_first
    op: ConvTbc
    matrix: {form: [{dtype: fp32, params: {pad: 0, cubeMathType: 0}}, {dtype: fp16, params: {pad: 2, cubeMathType: 1}}]}
    inputs: {self: &series {shape: [11, 2, 3]}, <<: &taps {weight: {shape: [4, 3, 5]}, bias: {shape: [5]}}}
  - name: time_first_gradient
    op: ConvTbcBackward
    matrix:
      form:
        - {dtype: fp32, inputs.self.shape: [8, 2, 5], params: {pad: 0, cubeMathType: 0}}
        - {dtype: fp16, inputs.self.shape: [12, 2, 5], params: {pad: 2, cubeMathType: 1}}
    inputs: {self: {}, input: *series, <<: *taps}

  # Edges: long rows in views, integers beyond fp32, NaN and infinities, and the smallest shapes.
  - {name: long_convolution, op: Convolution, strided: true, seed: edges,
     inputs: {input: {shape: [2, 4, 129], format: NCL}, weight: {shape: [6, 2, 3], format: NCL}}, params: {stride: [2],
     dilation: [2], transposed: false, outputPadding: [0], groups: 2, cubeMathType: 0, padding: [1]},
     outputs: {output: {format: NCL}}}
  - {name: long_convolution_backward, op: ConvolutionBackward, dtype: fp16, strided: true, seed: edges,
     inputs: {gradOutput: {shape: [2, 129, 3, 12], format: NCHW}, input: {shape: [2, 3, 7, 9], format: NCHW},
     weight: {shape: [129, 3, 3, 2], format: NCHW}}, params: {biasSizes: [5], stride: [2, 1], padding: [1, 2],
     dilation: [2, 1], transposed: false, outputPadding: [0, 0], groups: 1, outputMask: [true, true, true], cubeMathType: 1},
     outputs: {gradInput: {format: NCHW}, gradWeight: {format: NCHW}, gradBias: {}}}
  - {name: long_conv_tbc, op: ConvTbc, strided: true, seed: edges,
     inputs: {weight: {shape: [4, 3, 129]}, bias: {shape: [129]}, self: {shape: [11, 2, 3]}},
     params: {pad: 0, cubeMathType: 0}}
  - {name: long_conv_tbc_backward, op: ConvTbcBackward, strided: true, seed: edges,
     inputs: {weight: {shape: [4, 3, 129]}, bias: {shape: [129]}, self: {shape: [8, 2, 129]},
     input: {shape: [11, 2, 3]}}, params: {pad: 0, cubeMathType: 0}}
  - {name: not_finite_convolution, op: Convolution, seed: edges, inputs: {input: {shape: [2, 4, 19],
     specials: [nan, inf, -inf], format: NCL}, weight: {shape: [6, 2, 3], format: NCL}}, params: {stride: [2],
     dilation: [2], transposed: false, outputPadding: [0], groups: 2, cubeMathType: 0, padding: [1]},
     outputs: {output: {format: NCL}}}
  - {name: not_finite_convolution_backward, op: ConvolutionBackward, dtype: fp16, seed: edges,
     inputs: {gradOutput: {shape: [2, 5, 3, 12], specials: [nan, inf, -inf], format: NCHW},
     input: {shape: [2, 3, 7, 9], format: NCHW}, weight: {shape: [5, 3, 3, 2], format: NCHW}}, params: {biasSizes: [5],
     stride: [2, 1], padding: [1, 2],
     dilation: [2, 1], transposed: false, outputPadding: [0, 0], groups: 1, outputMask: [true, true, true], cubeMathType: 1},
     outputs: {gradInput: {format: NCHW}, gradWeight: {format: NCHW}, gradBias: {}}}
  - {name: not_finite_conv_tbc, op: ConvTbc, seed: edges,
     inputs: {weight: {shape: [4, 3, 5], specials: [nan, inf, -inf]}, bias: {shape: [5]}, self: {shape: [11, 2, 3]}},
     params: {pad: 0, cubeMathType: 0}}
  - {name: one_conv_tbc, op: ConvTbc, tags: [degenerate],
     inputs: {weight: {shape: [1, 1, 1]}, bias: {shape: [1]}, self: {shape: [1, 1, 1]}},
     params: {pad: 0, cubeMathType: 0}}
  - {name: one_conv_tbc_backward, op: ConvTbcBackward, tags: [degenerate],
     inputs: {weight: {shape: [1, 1, 1]}, bias: {shape: [1]}, self: {shape: [1, 1, 1]}, input: {shape: [1, 1, 1]}},
     params: {pad: 0, cubeMathType: 0}}
  - {name: empty_convolution, op: Convolution, tags: [degenerate],
     inputs: {input: {shape: [0, 4, 19], format: NCL}, weight: {shape: [6, 2, 3], format: NCL}}, params: {stride: [2],
     dilation: [2], transposed: false, outputPadding: [0], groups: 2, cubeMathType: 0, padding: [1]},
     outputs: {output: {format: NCL}}}
  - {name: empty_convolution_backward, op: ConvolutionBackward, dtype: fp16, tags: [degenerate],
     inputs: {gradOutput: {shape: [0, 5, 3, 12], format: NCHW}, input: {shape: [0, 3, 7, 9], format: NCHW},
     weight: {shape: [5, 3, 3, 2], format: NCHW}}, params: {biasSizes: [5], stride: [2, 1], padding: [1, 2],
     dilation: [2, 1], transposed: false, outputPadding: [0, 0], groups: 1, outputMask: [true, true, true], cubeMathType: 1},
     outputs: {gradInput: {format: NCHW}, gradWeight: {format: NCHW}, gradBias: {}}}
  - {name: no_axes, op: Convolution, shape: [], inputs: {input: {}, weight: {}}, expect: {status: 161002},
     params: {stride: [1], padding: [0], dilation: [1], transposed: false, outputPadding: [0], groups: 1, cubeMathType: 0}}

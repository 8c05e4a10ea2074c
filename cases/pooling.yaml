# Pooling and unpooling. Gradient cases choose windows that give one output shape.
cases:
  - name: average_2d
    op: AvgPool2d
    matrix:
      dtype: [fp16, fp32]
      params:
        - {kernelSize: [3, 2], strides: [2, 1], paddings: [1, 1], ceilMode: false, countIncludePad: false, divisorOverride: 0, cubeMathType: 0}
        - {kernelSize: [3], strides: [3], paddings: [1], ceilMode: true, countIncludePad: true, divisorOverride: 0, cubeMathType: 0}
    inputs: {self: &image {shape: [2, 3, 8, 11], format: NCHW}}
    outputs: &image_out {out: {format: NCHW}}
  - name: average_2d_divisor
    op: AvgPool2d
    inputs: {self: {shape: [3, 8, 11], format: NCL, dtype: bf16}}
    params: {kernelSize: [2], strides: [], paddings: [0], ceilMode: false, countIncludePad: true, divisorOverride: 3, cubeMathType: 1}
    outputs: {out: {format: NCL}}
  - name: average_2d_gradient
    op: AvgPool2dBackward
    dtype: fp16
    matrix:
      params:
        - {kernelSize: [3], stride: [2], padding: [1], ceilMode: false, countIncludePad: false, divisorOverride: 0, cubeMathType: 0}
        - {kernelSize: [2], stride: [], padding: [0], ceilMode: true, countIncludePad: true, divisorOverride: 3, cubeMathType: 1}
    inputs: {gradOutput: &pooled {shape: [2, 3, 4, 6], format: NCHW}, self: *image}
    outputs: &image_gradient {gradInput: {format: NCHW}}
  - name: average_3d
    op: AvgPool3d
    matrix: &boxes
      params:
        - {kernelSize: [3], stride: [2], padding: [1], ceilMode: false, countIncludePad: false, divisorOverride: 0}
        - {kernelSize: [2, 2, 2], stride: [], padding: [0], ceilMode: true, countIncludePad: true, divisorOverride: 5}
    inputs: {self: &volume {shape: [2, 5, 6, 7]}}
  - {name: average_3d_gradient, op: AvgPool3dBackward, matrix: *boxes, inputs: {gradOutput: &shrunk {shape: [2, 3, 3, 4]}, self: *volume}}
  - {name: adaptive_average_2d, op: AdaptiveAvgPool2d, matrix: &sizes {params.outputSize: [[3, 4], [9, 5]]}, inputs: {self: *image}, outputs: *image_out}
  - {name: adaptive_average_3d, op: AdaptiveAvgPool3d, matrix: &depths {params.outputSize: [[2, 4, 3], [5, 1, 9]]}, inputs: {self: *volume}}
  - {name: adaptive_average_2d_gradient, op: AdaptiveAvgPool2dBackward, inputs: {gradOutput: *pooled, self: *image}, outputs: *image_out}
  - {name: adaptive_average_3d_gradient, op: AdaptiveAvgPool3dBackward, inputs: {gradOutput: *shrunk, self: *volume}}

  - name: max_2d
    op: MaxPool2dWithIndices
    standard: equal
    matrix: &windows
      params:
        - {kernelSize: [3], stride: [2], padding: [1], dilation: [1], ceilMode: false}
        - {kernelSize: [2], stride: [], padding: [0], dilation: [1], ceilMode: true}
    inputs: {self: *image}
    outputs: {<<: *image_out, indices: {format: NCHW}}
  - {name: max_3d, op: MaxPool3dWithArgmax, standard: equal, matrix: *windows, inputs: {self: *volume}}
  - name: max_dilated
    standard: equal
    matrix: {op: [MaxPool2dWithIndices, MaxPool3dWithArgmax]}
    inputs: {self: *volume}
    params: {kernelSize: [2], stride: [1], padding: [1], dilation: [2], ceilMode: false}
  - name: max_2d_gradient
    op: MaxPool2dWithIndicesBackward
    matrix: &gradient_windows
      params:
        - {kernelSize: [3], stride: [2], padding: [1], dilation: [1], ceilMode: false}
        - {kernelSize: [2], stride: [], padding: [0], dilation: [1], ceilMode: true}
        - {kernelSize: [2], stride: [2], padding: [1], dilation: [2], ceilMode: false}
    inputs: &routed_2d {gradOutput: *pooled, self: *image, indices: {<<: *pooled, dtype: int32, range: [0, 87]}}
    outputs: *image_gradient
  - name: max_3d_gradient
    op: MaxPool3dWithArgmaxBackward
    matrix: *gradient_windows
    inputs: &routed_3d {gradOutput: *shrunk, self: *volume, indices: {<<: *shrunk, dtype: int32, range: [0, 209]}}
  - name: adaptive_max_2d
    op: AdaptiveMaxPool2d
    standard: equal
    matrix: *sizes
    inputs: {self: *image}
    outputs: {outputOut: {format: NCHW}, indicesOut: {format: NCHW}}
  - name: adaptive_max_3d
    op: AdaptiveMaxPool3d
    standard: equal
    matrix: *depths
    inputs: {self: {shape: [1, 2, 5, 6, 7], format: NCDHW}}
    outputs: {outputOut: {format: NCDHW}, indicesOut: {format: NCDHW}}
  - {name: adaptive_max_2d_gradient, op: AdaptiveMaxPool2dBackward, inputs: *routed_2d, outputs: *image_gradient}
  - {name: adaptive_max_3d_gradient, op: AdaptiveMaxPool3dBackward, inputs: *routed_3d}
  - name: max_uneven_pads
    op: MaxPool
    standard: equal
    matrix: {dtype: [fp16, int8, int16, int32, int64, uint8, uint16]}
    inputs: {self: {shape: [2, 3, 8, 11], range: [0, 120]}}
    params: {kernelShape: [3, 2], strides: [2, 2], autoPad: 0, pads: [0, 1, 2, 0], dilations: [1, 1], ceilMode: 1}
  - name: max_defaults
    op: MaxPool
    tags: ["fixed:autoPad"]  # the operator takes only 0
    standard: equal
    inputs: {self: {shape: [3, 8, 11]}}
    params: {kernelShape: [2], strides: [], autoPad: 0, pads: [], dilations: [], ceilMode: 0}
  - name: max_auto_pad
    op: MaxPool
    inputs: {self: {shape: [3, 8, 11]}}
    params: {kernelShape: [2], strides: [], autoPad: 1, pads: [], dilations: [], ceilMode: 0}
    expect: {status: 161002}

  - name: unpool_2d
    op: MaxUnpool2d
    standard: equal
    dtype: fp64
    matrix: {params.outputSize: [[3, 5], [5, 3]]}
    inputs: &unpooled {self: {shape: [1, 2, 3]}, indices: {shape: [1, 2, 3], dtype: int64, values: [0, 3, 4, 14, 7, 11]}}
  - name: unpool_2d_gradient
    op: MaxUnpool2dBackward
    standard: equal
    matrix:
      form:
        wide: {dtype: fp16, inputs.gradOutput.shape: [1, 3, 5], params.outputSize: [3, 5]}
        tall: {dtype: bool, inputs.gradOutput.shape: [1, 5, 3], params.outputSize: [5, 3], tags: degenerate}
    inputs: {gradOutput: {}, <<: *unpooled}
  - name: unpool_3d
    op: MaxUnpool3d
    standard: equal
    matrix:
      params:
        - &deep {outputSize: [3, 2, 3], stride: [1, 1, 1], padding: [0, 0, 0]}
        - &flat {outputSize: [1, 5, 3], stride: [2, 2, 2], padding: [1, 0, 1]}
    inputs: &unpooled_3d {self: {shape: [1, 1, 2, 3]}, indices: {shape: [1, 1, 2, 3], dtype: int64, values: [0, 3, 4, 14, 7, 11]}}
  - name: unpool_3d_gradient
    op: MaxUnpool3dBackward
    standard: equal
    matrix: {form: [{inputs.gradOutput.shape: [1, 3, 2, 3], params: *deep}, {inputs.gradOutput.shape: [1, 1, 5, 3], params: *flat}]}
    inputs: {gradOutput: {}, <<: *unpooled_3d}

  # Edges: long rows in views, integers beyond fp32, NaN and infinities, and the smallest shapes.
  - {name: long_avg_pool2d, op: AvgPool2d, dtype: fp16, strided: true, seed: edges,
     inputs: {self: {shape: [2, 3, 8, 129], format: NCHW}}, params: {kernelSize: [3, 2], strides: [2, 1],
     paddings: [1, 1], ceilMode: false, countIncludePad: false, divisorOverride: 0, cubeMathType: 0},
     outputs: {out: {format: NCHW}}}
  - {name: long_avg_pool3d, op: AvgPool3d, strided: true, seed: edges, inputs: {self: {shape: [2, 5, 6, 129]}},
     params: {kernelSize: [3], stride: [2], padding: [1], ceilMode: false, countIncludePad: false, divisorOverride: 0}}
  - {name: long_adaptive_avg_pool2d, op: AdaptiveAvgPool2d, strided: true, seed: edges,
     inputs: {self: {shape: [2, 3, 8, 129], format: NCHW}}, params: {outputSize: [3, 4]},
     outputs: {out: {format: NCHW}}}
  - {name: long_adaptive_avg_pool3d, op: AdaptiveAvgPool3d, strided: true, seed: edges,
     inputs: {self: {shape: [2, 5, 6, 129]}}, params: {outputSize: [2, 4, 3]}}
  - {name: long_adaptive_avg_pool2d_backward, op: AdaptiveAvgPool2dBackward, strided: true, seed: edges,
     inputs: {gradOutput: {shape: [2, 3, 4, 129], format: NCHW}, self: {shape: [2, 3, 8, 11], format: NCHW}},
     outputs: {out: {format: NCHW}}}
  - {name: long_adaptive_avg_pool3d_backward, op: AdaptiveAvgPool3dBackward, strided: true, seed: edges,
     inputs: {gradOutput: {shape: [2, 3, 3, 129]}, self: {shape: [2, 5, 6, 7]}}}
  - {name: long_max_pool2d_with_indices, op: MaxPool2dWithIndices, strided: true, standard: equal, seed: edges,
     inputs: {self: {shape: [2, 3, 8, 129], format: NCHW}},
     params: {kernelSize: [3], stride: [2], padding: [1], dilation: [1], ceilMode: false},
     outputs: {out: {format: NCHW}, indices: {format: NCHW}}}
  - {name: long_max_pool3d_with_argmax, op: MaxPool3dWithArgmax, strided: true, standard: equal, seed: edges,
     inputs: {self: {shape: [2, 5, 6, 129]}},
     params: {kernelSize: [3], stride: [2], padding: [1], dilation: [1], ceilMode: false}}
  - {name: long_adaptive_max_pool2d, op: AdaptiveMaxPool2d, strided: true, standard: equal, seed: edges,
     inputs: {self: {shape: [2, 3, 8, 129], format: NCHW}}, params: {outputSize: [3, 4]},
     outputs: {outputOut: {format: NCHW}, indicesOut: {format: NCHW}}}
  - {name: long_adaptive_max_pool3d, op: AdaptiveMaxPool3d, strided: true, standard: equal, seed: edges,
     inputs: {self: {shape: [1, 2, 5, 6, 129], format: NCDHW}}, params: {outputSize: [2, 4, 3]},
     outputs: {outputOut: {format: NCDHW}, indicesOut: {format: NCDHW}}}
  - {name: long_adaptive_max_pool2d_backward, op: AdaptiveMaxPool2dBackward, strided: true, seed: edges,
     inputs: {gradOutput: {shape: [2, 3, 4, 129], format: NCHW}, self: {shape: [2, 3, 8, 11], format: NCHW},
     indices: {shape: [2, 3, 4, 129], dtype: int32, range: [0, 87], format: NCHW}},
     outputs: {gradInput: {format: NCHW}}}
  - {name: long_adaptive_max_pool3d_backward, op: AdaptiveMaxPool3dBackward, strided: true, seed: edges,
     inputs: {gradOutput: {shape: [2, 3, 3, 129]}, self: {shape: [2, 5, 6, 7]},
     indices: {shape: [2, 3, 3, 129], dtype: int32, range: [0, 209]}}}
  - {name: long_max_pool, op: MaxPool, dtype: fp16, strided: true, standard: equal, seed: edges,
     inputs: {self: {shape: [2, 3, 8, 129], range: [0, 120]}},
     params: {kernelShape: [3, 2], strides: [2, 2], autoPad: 0, pads: [0, 1, 2, 0], dilations: [1, 1], ceilMode: 1}}
  - {name: long_max_unpool2d_backward, op: MaxUnpool2dBackward, dtype: fp16, strided: true, standard: equal,
     seed: edges, inputs: {self: {shape: [1, 2, 3]},
     indices: {shape: [1, 2, 3], dtype: int64, values: [[[0, 3, 4], [14, 7, 11]]]}, gradOutput: {shape: [1, 3, 129]}},
     params: {outputSize: [3, 129]}}
  - {name: long_max_unpool3d_backward, op: MaxUnpool3dBackward, strided: true, standard: equal, seed: edges,
     inputs: {self: {shape: [1, 1, 2, 3]},
     indices: {shape: [1, 1, 2, 3], dtype: int64, values: [[[[0, 3, 4], [14, 7, 11]]]]},
     gradOutput: {shape: [1, 3, 129, 3]}}, params: {outputSize: [3, 129, 3], stride: [1, 1, 1], padding: [0, 0, 0]}}
  - {name: long_avg_pool2d_backward, op: AvgPool2dBackward, dtype: fp16, seed: edges,
     inputs: {gradOutput: {shape: [2, 129, 4, 6], format: NCHW}, self: {shape: [2, 129, 8, 11], format: NCHW}},
     params: {kernelSize: [3], stride: [2],
     padding: [1], ceilMode: false, countIncludePad: false, divisorOverride: 0, cubeMathType: 0},
     outputs: {gradInput: {format: NCHW}}}
  - {name: long_avg_pool3d_backward, op: AvgPool3dBackward, seed: edges,
     inputs: {gradOutput: {shape: [129, 3, 3, 4]}, self: {shape: [129, 5, 6, 7]}}, params: {kernelSize: [3],
     stride: [2], padding: [1], ceilMode: false, countIncludePad: false, divisorOverride: 0}}
  - {name: long_max_pool2d_with_indices_backward, op: MaxPool2dWithIndicesBackward, seed: edges,
     inputs: {gradOutput: {shape: [2, 129, 4, 6], format: NCHW}, self: {shape: [2, 129, 8, 11], format: NCHW},
     indices: {shape: [2, 129, 4, 6], dtype: int32, range: [0, 87], format: NCHW}},
     params: {kernelSize: [3], stride: [2], padding: [1], dilation: [1], ceilMode: false},
     outputs: {gradInput: {format: NCHW}}}
  - {name: long_max_pool3d_with_argmax_backward, op: MaxPool3dWithArgmaxBackward, seed: edges,
     inputs: {gradOutput: {shape: [129, 3, 3, 4]}, self: {shape: [129, 5, 6, 7]},
     indices: {shape: [129, 3, 3, 4], dtype: int32, range: [0, 209]}},
     params: {kernelSize: [3], stride: [2], padding: [1], dilation: [1], ceilMode: false}}
  - {name: views_avg_pool2d_backward, op: AvgPool2dBackward, dtype: fp16, strided: true, seed: edges,
     inputs: {gradOutput: {shape: [2, 3, 4, 6], format: NCHW}, self: {shape: [2, 3, 8, 11], format: NCHW}},
     params: {kernelSize: [3], stride: [2],
     padding: [1], ceilMode: false, countIncludePad: false, divisorOverride: 0, cubeMathType: 0},
     outputs: {gradInput: {format: NCHW}}}
  - {name: views_avg_pool3d_backward, op: AvgPool3dBackward, strided: true, seed: edges,
     inputs: {gradOutput: {shape: [2, 3, 3, 4]}, self: {shape: [2, 5, 6, 7]}}, params: {kernelSize: [3], stride: [2],
     padding: [1], ceilMode: false, countIncludePad: false, divisorOverride: 0}}
  - {name: views_max_pool2d_with_indices_backward, op: MaxPool2dWithIndicesBackward, strided: true, seed: edges,
     inputs: {gradOutput: {shape: [2, 3, 4, 6], format: NCHW}, self: {shape: [2, 3, 8, 11], format: NCHW},
     indices: {shape: [2, 3, 4, 6], dtype: int32, range: [0, 87], format: NCHW}},
     params: {kernelSize: [3], stride: [2], padding: [1], dilation: [1], ceilMode: false},
     outputs: {gradInput: {format: NCHW}}}
  - {name: views_max_pool3d_with_argmax_backward, op: MaxPool3dWithArgmaxBackward, strided: true, seed: edges,
     inputs: {gradOutput: {shape: [2, 3, 3, 4]}, self: {shape: [2, 5, 6, 7]},
     indices: {shape: [2, 3, 3, 4], dtype: int32, range: [0, 209]}},
     params: {kernelSize: [3], stride: [2], padding: [1], dilation: [1], ceilMode: false}}
  - {name: views_max_unpool2d, op: MaxUnpool2d, dtype: fp64, strided: true, standard: equal, seed: edges,
     inputs: {self: {shape: [1, 2, 3]}, indices: {shape: [1, 2, 3], dtype: int64, values: [[[0, 3, 4], [14, 7, 11]]]}},
     params: {outputSize: [3, 5]}}
  - {name: views_max_unpool3d, op: MaxUnpool3d, strided: true, standard: equal, seed: edges,
     inputs: {self: {shape: [1, 1, 2, 3]},
     indices: {shape: [1, 1, 2, 3], dtype: int64, values: [[[[0, 3, 4], [14, 7, 11]]]]}},
     params: {outputSize: [3, 2, 3], stride: [1, 1, 1], padding: [0, 0, 0]}}
  - {name: large_max_pool, op: MaxPool, dtype: int32, standard: equal, seed: edges,
     inputs: {self: {shape: [2, 3, 8, 11], range: [-33554432, 33554432]}},
     params: {kernelShape: [3, 2], strides: [2, 2], autoPad: 0, pads: [0, 1, 2, 0], dilations: [1, 1], ceilMode: 1}}
  - {name: large_max_unpool2d, op: MaxUnpool2d, dtype: int32, standard: equal, seed: edges,
     inputs: {self: {shape: [1, 2, 3], range: [-33554432, 33554432]},
     indices: {shape: [1, 2, 3], dtype: int64, values: [[[0, 3, 4], [14, 7, 11]]]}}, params: {outputSize: [3, 5]}}
  - {name: large_max_unpool2d_backward, op: MaxUnpool2dBackward, dtype: int32, standard: equal, seed: edges,
     inputs: {self: {shape: [1, 2, 3], range: [-33554432, 33554432]},
     indices: {shape: [1, 2, 3], dtype: int64, values: [[[0, 3, 4], [14, 7, 11]]]}, gradOutput: {shape: [1, 3, 5],
     range: [-33554432, 33554432]}}, params: {outputSize: [3, 5]}}
  - {name: large_max_unpool3d, op: MaxUnpool3d, dtype: int32, standard: equal, seed: edges,
     inputs: {self: {shape: [1, 1, 2, 3], range: [-33554432, 33554432]},
     indices: {shape: [1, 1, 2, 3], dtype: int64, values: [[[[0, 3, 4], [14, 7, 11]]]]}},
     params: {outputSize: [3, 2, 3], stride: [1, 1, 1], padding: [0, 0, 0]}}
  - {name: large_max_unpool3d_backward, op: MaxUnpool3dBackward, dtype: int32, standard: equal, seed: edges,
     inputs: {self: {shape: [1, 1, 2, 3], range: [-33554432, 33554432]},
     indices: {shape: [1, 1, 2, 3], dtype: int64, values: [[[[0, 3, 4], [14, 7, 11]]]]},
     gradOutput: {shape: [1, 3, 2, 3], range: [-33554432, 33554432]}},
     params: {outputSize: [3, 2, 3], stride: [1, 1, 1], padding: [0, 0, 0]}}
  - {name: not_finite_avg_pool2d, op: AvgPool2d, dtype: fp16, seed: edges,
     inputs: {self: {shape: [2, 3, 8, 11], specials: [nan, inf, -inf], format: NCHW}}, params: {kernelSize: [3, 2],
     strides: [2, 1], paddings: [1, 1], ceilMode: false, countIncludePad: false, divisorOverride: 0, cubeMathType: 0},
     outputs: {out: {format: NCHW}}}
  - {name: not_finite_avg_pool2d_backward, op: AvgPool2dBackward, dtype: fp16, seed: edges,
     inputs: {gradOutput: {shape: [2, 3, 4, 6], specials: [nan, inf, -inf], format: NCHW},
     self: {shape: [2, 3, 8, 11], format: NCHW}}, params: {kernelSize: [3], stride: [2],
     padding: [1], ceilMode: false, countIncludePad: false, divisorOverride: 0, cubeMathType: 0},
     outputs: {gradInput: {format: NCHW}}}
  - {name: not_finite_avg_pool3d, op: AvgPool3d, seed: edges,
     inputs: {self: {shape: [2, 5, 6, 7], specials: [nan, inf, -inf]}}, params: {kernelSize: [3], stride: [2],
     padding: [1], ceilMode: false, countIncludePad: false, divisorOverride: 0}}
  - {name: one_avg_pool2d, op: AvgPool2d, dtype: fp16, tags: [degenerate],
     inputs: {self: {shape: [1, 1, 1, 1], format: NCHW}}, params: {kernelSize: [3, 2], strides: [2, 1],
     paddings: [1, 1], ceilMode: false, countIncludePad: false, divisorOverride: 0, cubeMathType: 0},
     outputs: {out: {format: NCHW}}}
  - {name: one_avg_pool2d_backward, op: AvgPool2dBackward, shape: [1, 1, 1, 1], dtype: fp16, tags: [degenerate],
     inputs: {gradOutput: {format: NCHW}, self: {format: NCHW}}, params: {kernelSize: [3], stride: [2],
     padding: [1], ceilMode: false, countIncludePad: false, divisorOverride: 0, cubeMathType: 0},
     outputs: {gradInput: {format: NCHW}}}
  - {name: one_adaptive_avg_pool2d, op: AdaptiveAvgPool2d, tags: [degenerate],
     inputs: {self: {shape: [1, 1, 1, 1], format: NCHW}}, params: {outputSize: [3, 4]}, outputs: {out: {format: NCHW}}}
  - {name: empty_avg_pool2d, op: AvgPool2d, dtype: fp16, tags: [degenerate],
     inputs: {self: {shape: [0, 3, 8, 11], format: NCHW}}, params: {kernelSize: [3, 2], strides: [2, 1],
     paddings: [1, 1], ceilMode: false, countIncludePad: false, divisorOverride: 0, cubeMathType: 0},
     outputs: {out: {format: NCHW}}}
  - {name: empty_avg_pool2d_backward, op: AvgPool2dBackward, dtype: fp16, tags: [degenerate],
     inputs: {gradOutput: {shape: [0, 3, 4, 6], format: NCHW}, self: {shape: [0, 3, 8, 11], format: NCHW}},
     params: {kernelSize: [3], stride: [2],
     padding: [1], ceilMode: false, countIncludePad: false, divisorOverride: 0, cubeMathType: 0},
     outputs: {gradInput: {format: NCHW}}}
  - {name: empty_adaptive_avg_pool2d, op: AdaptiveAvgPool2d, tags: [degenerate],
     inputs: {self: {shape: [0, 3, 8, 11], format: NCHW}}, params: {outputSize: [3, 4]}, outputs: {out: {format: NCHW}}}
  - {name: long_unpool_2d, op: MaxUnpool2d, standard: equal, params: {outputSize: [2, 131]},
     inputs: {self: {shape: [1, 2, 129]}, indices: {like: self, dtype: int64, range: [0, 261], unique: true}}}
  - {name: long_unpool_3d, op: MaxUnpool3d, standard: equal,
     inputs: {self: {shape: [1, 1, 2, 129]}, indices: {like: self, dtype: int64, range: [0, 261], unique: true}},
     params: {outputSize: [1, 2, 131], stride: [1, 1, 1], padding: [0, 0, 0]}}
  - {name: no_axes, op: AdaptiveAvgPool3d, inputs: {self: {shape: []}}, params: {outputSize: [1, 1, 1]},
     expect: {status: 161002}}

# self [N, C, H, W] and weight [C * multiplier, 1, kH, kW]. kernelSize follows the weight where it is left out.
op: aclnnConvDepthwise2d
golden: golden_conv_depthwise_2d
device: aclnn_conv_depthwise_2d
defaults:
  dtype: fp16
  range: [-2, 2]
  inputs:
    self: {shape: [2, 3, 9, 11]}
    weight: {shape: [3, 1, 3, 2]}
    bias: {shape: [3]}
  params: {stride: [1, 1], padding: [0, 0], dilation: [1, 1], cubeMathType: 0}

cases:
  - name: plain
    matrix:
      dtype: &floats [fp16, bf16, fp32]
      inputs.bias: {no_bias: null, bias: {shape: [3]}}
    params: {kernelSize: [3, 2]}

  # The two values differ, so that swapping H and W shows.
  - name: padding
    matrix: {params.padding: [[1, 1], [2, 0], [0, 3], [4, 5]]}
  - name: stride
    matrix: {params.stride: [[2, 2], [3, 1], [1, 4]]}
  - name: dilation
    matrix: {params.dilation: [[2, 2], [3, 1], [1, 5]]}

  - name: multiplier
    matrix:
      filters:
        double: {inputs.weight.shape: [6, 1, 3, 3], inputs.bias.shape: [6]}
        fivefold: {inputs.weight.shape: [15, 1, 3, 3], inputs.bias.shape: [15]}
    params: {kernelSize: [3, 3], padding: [1, 1]}

  - name: everything_at_once
    matrix: {dtype: *floats}
    inputs: {self: {shape: [3, 5, 14, 19]}, weight: {shape: [10, 1, 4, 3]}, bias: {shape: [10]}}
    params: {kernelSize: [4, 3], stride: [2, 3], padding: [3, 1], dilation: [2, 4]}

  - name: channels
    matrix:
      count:
        one: {inputs.self.shape: [1, 1, 7, 5], inputs.weight.shape: [1, 1, 2, 2], inputs.bias.shape: [1]}
        block: {inputs.self.shape: [1, 16, 7, 5], inputs.weight.shape: [16, 1, 2, 2], inputs.bias.shape: [16]}
        block_and_one: {inputs.self.shape: [1, 17, 7, 5], inputs.weight.shape: [17, 1, 2, 2], inputs.bias.shape: [17]}

  - name: pointwise
    inputs: {weight: {shape: [3, 1, 1, 1]}}
  - name: filter_fills_the_padded_input
    inputs: {weight: {shape: [3, 1, 11, 13]}}
    params: {padding: [1, 1]}
  - name: long_accumulation
    matrix: {dtype: *floats}
    range: [0, 1]
    inputs: {self: {shape: [1, 3, 29, 35]}, weight: {shape: [3, 1, 23, 23], range: [-0.5, 1]}}
  - name: large
    inputs: {self: {shape: [2, 35, 57, 61]}, weight: {shape: [35, 1, 3, 3]}, bias: {shape: [35]}}
    params: {padding: [1, 1]}

  # fp16 input is computed alike in every mode.
  - name: cube_math_type
    matrix: {params.cubeMathType: [1, 2, 3]}
    params: {padding: [1, 0]}
  # These modes let a device round fp32 operands to 10 mantissa bits, and the limit allows for that.
  - name: cube_math_type_lowers_fp32
    matrix: {params.cubeMathType: [1, 2, 3]}
    dtype: fp32
    rtol: 2**-9
    atol: 2**-7

  - name: nan_and_infinity
    matrix: {dtype: *floats}
    inputs: {self: {specials: [nan, inf, -inf]}}
    params: {padding: [1, 1]}

  - name: strided
    inputs:
      self: {strides: [297, 1, 33, 3], offset: 5}
      weight: {strides: [1, 1, 3, 9]}
      bias: {strides: [2]}
    params: {stride: [2, 1]}
  - name: strided_output
    outputs: {out: {strides: [210, 1, 30, 3]}}

  - name: empty_batch
    inputs: {self: {shape: [0, 3, 9, 11]}}

  # Refusals, in the order in which the operator checks. A NULL kernelSize is left out: CANN reads it unchecked.
  - name: null_pointer
    matrix:
      argument:
        self: {inputs.self: null}
        weight: {inputs.weight: null}
        stride: {params.stride: null}
        padding: {params.padding: null}
        dilation: {params.dilation: null}
    outputs: &out {out: {shape: [2, 3, 7, 10], dtype: fp16}}
    expect: &null {status: 161001}
  - name: null_out
    outputs: {out: null}
    expect: *null
  - name: unsupported_dtype
    matrix: {dtype: [int8, fp64]}
    expect: &invalid {status: 161002}
  - name: dtypes_differ
    matrix:
      argument:
        weight: {inputs.weight.dtype: fp32}
        bias: {inputs.bias.dtype: fp32}
        out: {outputs.out.dtype: fp32}
    expect: *invalid
  - name: wrong_rank
    matrix:
      argument:
        self: {inputs.self.shape: [3, 9, 11]}
        weight: {inputs.weight.shape: [3, 3, 2]}
        bias: {inputs.bias.shape: [3, 1]}
        out: {outputs.out.shape: [2, 3, 70]}
    outputs: *out
    expect: *invalid
  - name: wrong_length
    matrix:
      argument:
        stride: {params.stride: [1]}
        dilation: {params.dilation: [1, 1, 1]}
        one_padding: {params.padding: [0]}
        four_paddings: {params.padding: [0, 0, 0, 0]}
    outputs: *out
    expect: *invalid
  - name: not_nchw
    matrix:
      argument:
        self: {inputs.self.format: ND}
        weight: {inputs.weight.format: ND}
        out: {outputs.out.format: ND}
    expect: *invalid
  - name: below_one
    matrix:
      argument:
        filter: {inputs.weight.shape: [3, 1, 0, 2]}
        stride: {params.stride: [1, 0]}
        dilation: {params.dilation: [0, 1]}
    outputs: *out
    expect: *invalid
  - name: filter_larger_than_input
    params: {dilation: [5, 1]}
    outputs: {out: {shape: [2, 3, 1, 10]}}
    expect: *invalid
  - name: weight_spans_channels
    inputs: {weight: {shape: [3, 3, 3, 2]}}
    outputs: *out
    expect: *invalid
  - name: filters_no_multiple_of_channels
    inputs: {weight: {shape: [4, 1, 3, 2]}, bias: {shape: [4]}}
    outputs: {out: {shape: [2, 4, 7, 10]}}
    expect: *invalid
  - name: wrong_bias_length
    inputs: {bias: {shape: [4]}}
    outputs: *out
    expect: *invalid
  - name: wrong_out_shape
    params: {padding: [1, 1]}
    outputs: {out: {shape: [2, 3, 7, 12]}}
    expect: *invalid
  - name: empty_self_with_an_output
    inputs: {self: {shape: [2, 3, 0, 11]}}
    params: {padding: [2, 0]}
    outputs: {out: {shape: [2, 3, 2, 10]}}
    expect: *invalid
  - name: unknown_cube_math_type
    matrix: {params.cubeMathType: [-1, 5]}
    expect: *invalid
  - name: kernel_size_differs
    params: {kernelSize: [2, 3]}
    expect: *invalid

  # Edges: long rows in views, integers beyond fp32, NaN and infinities, and the smallest shapes.
  - {name: long_views, strided: true, seed: edges, inputs: {self: {shape: [2, 3, 9, 129], range: [-2, 2]},
     weight: {shape: [3, 1, 3, 2], range: [-2, 2]}, bias: null},
     params: {stride: [1, 1], padding: [0, 0], dilation: [1, 1], cubeMathType: 0, kernelSize: [3, 2]}}
  - {name: empty, tags: [degenerate], inputs: {self: {shape: [0, 3, 9, 11], range: [-2, 2]},
     weight: {shape: [3, 1, 3, 2], range: [-2, 2]}, bias: null},
     params: {stride: [1, 1], padding: [0, 0], dilation: [1, 1], cubeMathType: 0, kernelSize: [3, 2]}}
  - {name: one_element, tags: degenerate, inputs: {self: {shape: [1, 1, 1, 1]}, weight: {like: self}, bias: null}}
  - {name: no_axes, inputs: {self: {shape: []}}, expect: {status: 161002}}

# y = x * scale + bias, where scale and bias cover a run of x's axes.
op: aclnnScale
golden: function_aclnn_scale
device: aclnn_scale
defaults:
  dtype: fp16
  range: [-5, 5]
  params: {axis: 1, numAxes: 1, scaleFromBlob: true}

cases:
  - name: per_channel
    matrix:
      dtype: &floats [fp16, bf16, fp32]
      inputs.bias: {no_bias: null, bias: {shape: [3]}}
    inputs: {x: {shape: [2, 3, 17]}, scale: {shape: [3]}}

  # Equal sizes, so that only the values tell a wrong axis from the right one.
  - name: axis
    matrix: {params.axis: [0, 1, 2, -1, -2, -3]}
    inputs: {x: {shape: [5, 5, 5]}, scale: {shape: [5]}, bias: {shape: [5]}}

  - name: two_axes
    matrix: {dtype: *floats}
    inputs: {x: {shape: [2, 3, 7, 5]}, scale: {shape: [3, 7]}, bias: {shape: [3, 7]}}
    params: {numAxes: 2}

  - name: to_the_last_axis
    matrix:
      from:
        first: {params.axis: 0, inputs.scale.shape: [3, 5, 7], inputs.bias.shape: [3, 5, 7]}
        middle: {params.axis: -2, inputs.scale.shape: [5, 7], inputs.bias.shape: [5, 7]}
        last: {params.axis: 2, inputs.scale.shape: [7], inputs.bias.shape: [7]}
    inputs: {x: {shape: [3, 5, 7]}, scale: {}, bias: {}}
    params: {numAxes: -1}

  - name: one_value
    matrix: {shape: [[], [1], [1, 1, 1]]}
    inputs: {x: {shape: [3, 11]}, scale: {range: [2, 4]}, bias: {range: [1, 3]}}
    params: {numAxes: 0}

  # Without scaleFromBlob the rank of scale counts, and numAxes does not.
  - name: rank_of_scale
    matrix: {dtype: *floats, params.numAxes: [-1, 7]}
    inputs: {x: {shape: [2, 3, 5, 9]}, scale: {shape: [3, 5]}, bias: {shape: [3, 5]}}
    params: {scaleFromBlob: false}

  - name: rank_of_scale_one_value
    matrix: {shape: [[], [1]]}
    inputs: {x: {shape: [4, 13]}, scale: {range: [-4, -2]}, bias: {range: [1, 3]}}
    params: {scaleFromBlob: false}

  - name: tail
    matrix: {dtype: [fp16, fp32], shape: [[15], [16], [17], [4103]]}
    inputs: {x: {}, scale: {}, bias: {}}
    params: {axis: 0}

  - name: rank_8
    inputs: {x: {shape: [2, 1, 3, 2, 1, 3, 2, 5]}, scale: {shape: [2, 1, 3]}, bias: {shape: [2, 1, 3]}}
    params: {axis: 3, numAxes: 3}

  - name: large
    inputs: {x: {shape: [7, 33, 1031]}, scale: {shape: [33]}, bias: {shape: [33]}}

  - name: small_values
    dtype: fp32
    range: [-1e-10, 1e-10]
    inputs: {x: {shape: [3, 19]}, scale: {shape: [19]}, bias: {shape: [19], range: [-1e-20, 1e-20]}}

  - name: nan_and_infinity
    matrix: {dtype: *floats}
    inputs:
      x: {shape: [5, 19], specials: [nan, inf, -inf, -0.0]}
      scale: {shape: [19], specials: [inf, 0]}
      bias: {shape: [19], specials: [-inf]}

  # The product leaves fp16's range and the bias brings it back, so it must not be rounded in between.
  - name: product_beyond_fp16
    inputs:
      x: {shape: [3, 21], range: [260, 300]}
      scale: {shape: [21], range: [260, 300]}
      bias: {shape: [21], range: [-60000, -50000]}

  - name: strided
    matrix:
      inputs.x.strides: {transposed: [1, 3, 15], spread: [80, 16, 2], broadcast: [0, 7, 1]}
    inputs: {x: {shape: [3, 5, 7], offset: 3}, scale: {shape: [5], strides: [3]}, bias: {shape: [5], offset: 1}}

  - name: strided_output
    inputs: {x: {shape: [5, 7]}, scale: {shape: [7]}, bias: {shape: [7]}}
    outputs: {y: {strides: [1, 6]}}

  - name: empty
    matrix:
      axis:
        batch: {inputs.x.shape: [0, 3, 5], inputs.scale.shape: [3]}
        covered: {inputs.x.shape: [2, 0, 5], inputs.scale.shape: [0]}
    inputs: {x: {}, scale: {}}

  # Refusals, in the order in which the operator checks.
  - name: null_x
    inputs: {x: null, scale: {shape: [3]}}
    outputs: {y: {shape: [2, 3], dtype: fp16}}
    expect: &null {status: 161001}
  - name: null_scale
    inputs: {x: {shape: [2, 3]}, scale: null}
    expect: *null
  - name: null_y
    inputs: &valid {x: {shape: [2, 3]}, scale: {shape: [3]}}
    outputs: {y: null}
    expect: *null
  - name: unsupported_dtype
    matrix: {dtype: [int32, fp64]}
    inputs: *valid
    expect: &invalid {status: 161002}
  - name: scale_dtype_differs
    inputs: {x: {shape: [2, 3]}, scale: {shape: [3], dtype: fp32}}
    expect: *invalid
  - name: bias_dtype_differs
    inputs: {<<: *valid, bias: {shape: [3], dtype: fp32}}
    expect: *invalid
  - name: y_dtype_differs
    inputs: *valid
    outputs: {y: {dtype: fp32}}
    expect: *invalid
  - name: wrong_y_shape
    inputs: *valid
    outputs: {y: {shape: [3, 2]}}
    expect: *invalid
  - name: bias_shape_differs
    matrix: {inputs.bias.shape: [[1], [0], []]}
    inputs: {<<: *valid, bias: {}}
    expect: *invalid
  - name: rank_9
    inputs: {x: {shape: [1, 3, 1, 1, 1, 1, 1, 1, 2]}, scale: {shape: [3]}}
    expect: *invalid
  - name: axis_out_of_range
    matrix: {params.axis: [2, -3]}
    inputs: *valid
    expect: *invalid
  - name: zero_d_x
    inputs: {x: {shape: []}, scale: {shape: []}}
    params: {axis: 0, numAxes: 0}
    expect: *invalid
  - name: num_axes_below_minus_one
    matrix: {params.scaleFromBlob: [true, false]}
    inputs: *valid
    params: {numAxes: -2}
    expect: *invalid
  - name: axes_past_the_rank
    matrix: {params.scaleFromBlob: [true, false]}
    inputs: {x: {shape: [2, 3]}, scale: {shape: [3, 1]}}
    params: {numAxes: 2}
    expect: *invalid
  - name: several_values_for_no_axes
    inputs: *valid
    params: {numAxes: 0}
    expect: *invalid
  - name: scale_does_not_broadcast
    matrix: {params.scaleFromBlob: [true, false]}
    inputs: {x: {shape: [2, 3, 4]}, scale: {shape: [3, 1]}}
    params: {numAxes: 2}
    expect: *invalid

  # Edges: long rows in views, integers beyond fp32, NaN and infinities, and the smallest shapes.
  - {name: one_element, tags: [degenerate], inputs: {x: {shape: [1, 1, 1]}, scale: {shape: [1]}, bias: null},
     params: {axis: 1, numAxes: 1, scaleFromBlob: true}}
  - {name: empty_too, tags: [degenerate], inputs: {x: {shape: [0, 3, 17]}, scale: {shape: [3]}, bias: null},
     params: {axis: 1, numAxes: 1, scaleFromBlob: true}}

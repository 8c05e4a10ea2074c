# [N, C, H, W] becomes [N, C * kH * kW, windows]. The operator only moves data, so it is judged exactly.
op: aclnnIm2col
golden: golden_im2col
device: aclnn_im2col
defaults:
  dtype: fp16
  standard: equal
  inputs: {self: {shape: [2, 3, 7, 9]}}
  params: {kernelSize: [3, 2], dilation: [1, 1], padding: [0, 0], stride: [1, 1]}

cases:
  - name: plain
    matrix:
      dtype: &floats [fp16, bf16, fp32]
      inputs.self.shape: {batch: [2, 3, 7, 9], image: [3, 7, 9]}

  # The two values differ, so that swapping H and W shows.
  - name: kernel
    matrix: {params.kernelSize: [[1, 4], [5, 1], [6, 9]]}
  - name: dilation
    matrix: {params.dilation: [[2, 2], [3, 1], [1, 5]]}
  - name: padding
    matrix: {params.padding: [[1, 1], [2, 0], [0, 3]]}
  - name: stride
    matrix: {params.stride: [[2, 2], [3, 1], [1, 20]]}

  - name: everything_at_once
    matrix: {dtype: *floats}
    inputs: {self: {shape: [3, 5, 14, 19]}}
    params: {kernelSize: [4, 3], dilation: [2, 4], padding: [3, 1], stride: [2, 3]}
  - name: kernel_larger_than_the_image
    inputs: {self: {shape: [5, 3, 4]}}
    params: {kernelSize: [4, 5], padding: [1, 1]}
  - name: one_pixel_kernel
    tags: degenerate # a mere reshape
    params: {kernelSize: [1, 1]}
  - name: large
    inputs: {self: {shape: [2, 17, 57, 61]}}
    params: {kernelSize: [3, 3]}

  # torch_npu's short forms, which the executor expands.
  - name: one_element_lists
    params: {kernelSize: [3], dilation: [2], padding: [1], stride: [2]}
  - name: empty_lists
    params: {kernelSize: [2], dilation: [], padding: [], stride: []}
  - name: bare_numbers
    params: {kernelSize: 2, dilation: 3, padding: 0, stride: 2}

  - name: nan_and_infinity
    matrix: {dtype: *floats}
    inputs: {self: {specials: [nan, inf, -inf, -0.0, max, tiny]}}
    params: {padding: [1, 0]}

  - name: strided
    matrix:
      inputs.self.strides: {channels_last: [189, 1, 27, 3], spread: [420, 140, 20, 2], broadcast: [0, 63, 9, 1]}
    inputs: {self: {offset: 3}}
  - name: strided_output
    outputs: {out: {strides: [720, 1, 18]}}

  - name: result_is_cast_to_out
    outputs: {out: {dtype: fp32}}

  - name: empty_batch
    inputs: {self: {shape: [0, 3, 7, 9]}}

  - name: more_dtypes
    tags: ascend950
    matrix:
      dtype: [fp64, int8, int16, int32, int64, uint8, uint16, uint32, uint64, bool, complex32, complex64]
    inputs: {self: {range: full}}
    params: {padding: [1, 0], stride: [3, 1]}

  # Refusals, in the order in which the operator checks. Their lists are sent as written.
  - name: null_pointer
    matrix:
      argument:
        self: {inputs.self: null}
        kernelSize: {params.kernelSize: null}
        dilation: {params.dilation: null}
        padding: {params.padding: null}
        stride: {params.stride: null}
    outputs: &out {out: {shape: [2, 18, 40], dtype: fp16}}
    expect: &null {status: 161001}
  - name: null_out
    outputs: {out: null}
    expect: *null
  - name: unsupported_dtype
    dtype: complex128
    expect: &invalid {status: 161002}
  - name: wrong_rank
    matrix: {inputs.self.shape: [[], [7, 9], [1, 2, 3, 7, 9]]}
    outputs: *out
    expect: *invalid
  - name: empty_image
    matrix: {inputs.self.shape: [[0, 7, 9], [2, 0, 7, 9], [2, 3, 0, 9], [2, 3, 7, 0]]}
    outputs: *out
    expect: *invalid
  - name: wrong_length
    matrix:
      argument:
        kernelSize: {params.kernelSize: [3, 2, 1]}
        dilation: {params.dilation: [1]}
        padding: {params.padding: [0, 0, 0, 0]}
        stride: {params.stride: []}
    outputs: *out
    expect: *invalid
  - name: below_one
    matrix:
      argument:
        kernelSize: {params.kernelSize: [3, 0]}
        dilation: {params.dilation: [0, 1]}
        stride: {params.stride: [1, -1]}
    outputs: *out
    expect: *invalid
  - name: negative_padding
    params: {padding: [-1, 0]}
    outputs: {out: {shape: [2, 18, 24]}}
    expect: *invalid
  - name: no_window_fits
    params: {kernelSize: [8, 2]}
    outputs: {out: {shape: [2, 48, 0]}}
    expect: *invalid
  - name: wrong_out_shape
    outputs: {out: {shape: [2, 40, 18]}}
    expect: *invalid

  # Edges: long rows in views, integers beyond fp32, NaN and infinities, and the smallest shapes.
  - {name: long_views, strided: true, seed: edges, inputs: {self: {shape: [2, 3, 7, 129], range: [-5, 5]}},
     params: {kernelSize: [3, 2], dilation: [1, 1], padding: [0, 0], stride: [1, 1]}}

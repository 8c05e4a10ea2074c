# pad holds (before, after) pairs, starting from the last axis. The operator only moves data, so it is judged exactly.
op: aclnnConstantPadNd
golden: golden_constant_pad_nd
device: aclnn_constant_pad_nd
defaults:
  dtype: fp16
  standard: equal
  inputs: {self: {shape: [3, 5, 7]}}
  params: {pad: [1, 2], value: 7.5}

cases:
  - name: floats
    matrix: {dtype: &floats [fp16, bf16, fp32, fp64]}
    params: {pad: [1, 2, 3, 0], value: 0.1}
  - name: integers
    matrix: {dtype: [int8, int16, int32, int64, uint8, uint16, uint32, uint64]}
    inputs: {self: {range: full}}
    params: {pad: [2, 1, 0, 3], value: 99}
  - name: truth_values
    dtype: bool
    params: {value: true}
  - name: complex
    matrix: {dtype: [complex64, complex128]}
    params: {value: 1.5-2j}
  # CANN 9.0.0 takes no other fill for fp8.
  - name: fp8
    tags: ascend950
    matrix: {dtype: [fp8_e4m3, fp8_e5m2]}
    params: {pad: [3, 0, 1, 0], value: 0}

  - name: sides
    matrix:
      params.pad: {left: [3, 0], right: [0, 4], top: [0, 0, 2, 0], bottom: [0, 0, 0, 1], all: [1, 2, 3, 4, 2, 1]}
  - name: zero_fill
    params: {pad: [4, 0, 4, 0], value: 0}
  - name: wider_than_the_input
    inputs: {self: {shape: [2, 3]}}
    params: {pad: [37, 18, 5, 6]}
  - name: tail
    matrix: {dtype: [fp16, fp32], inputs.self.shape: [[13], [14], [4100]]}
  - name: rank_8
    inputs: {self: {shape: [2, 1, 2, 1, 2, 1, 2, 3]}}
    params: {pad: [1, 1, 0, 1, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 1, 1]}
  - name: large
    inputs: {self: {shape: [7, 129, 257]}}
    params: {pad: [3, 5, 1, 1]}

  - name: crop
    matrix:
      dtype: [fp16, int32]
      params.pad: {both_ends: [-1, -2], shift: [-3, 3], mixed: [2, -1, -2, 3, -1, 0]}
    inputs: {self: {range: [-1000, 1000]}}
    params: {value: -3}
  - name: crop_to_nothing
    params: {pad: [-3, -4]}
  - name: crop_all_then_pad
    tags: degenerate # only the fill is left
    params: {pad: [-7, 3]}

  # The fill is converted to the dtype of self.
  - name: fill_is_cut_to_an_integer
    dtype: int16
    params: {value: -9.75}
  - name: fill_beyond_a_double
    dtype: int64
    params: {value: 9007199254740993}
  - name: fill_of_a_narrower_dtype
    dtype: fp32
    params: {value: {value: 0.1, dtype: fp16}}
  - name: fill_is_not_finite
    matrix: {params.value: [inf, -inf, nan]}
  - name: nan_and_infinity
    matrix: {dtype: *floats}
    inputs: {self: {specials: [nan, inf, -inf, -0.0, max, tiny]}}

  - name: strided
    matrix:
      inputs.self.strides: {transposed: [1, 3, 15], spread: [80, 16, 2], broadcast: [0, 7, 1]}
    inputs: {self: {offset: 3}}
    params: {pad: [-1, 2, 1, 1]}
  - name: strided_output
    outputs: {out: {strides: [1, 3, 16]}}
  - name: labelled_nchw
    inputs: {self: {shape: [2, 3, 5, 7], format: NCHW}}
    outputs: {out: {format: NCHW}}

  - name: no_padding
    tags: degenerate # a copy
    matrix:
      form:
        zeros: {params.pad: [0, 0, 0, 0]}
        zero_d: {params.pad: [], inputs.self.shape: []}
  - name: empty_self
    tags: degenerate # only the fill is left
    inputs: {self: {shape: [3, 0]}}
  - name: empty_batch
    inputs: {self: {shape: [0, 5]}}

  # Refusals, in the order in which the operator checks.
  - name: null_pointer
    matrix:
      argument:
        self: {inputs.self: null}
        pad: {params.pad: null}
        value: {params.value: null}
    outputs: &out {out: {shape: [3, 5, 10], dtype: fp16}}
    expect: &null {status: 161001}
  - name: null_out
    outputs: {out: null}
    expect: *null
  - name: dtypes_differ
    outputs: {out: {dtype: fp32}}
    expect: &invalid {status: 161002}
  - name: unsupported_dtype
    dtype: complex32
    outputs: {out: {shape: [3, 5, 10]}}
    expect: *invalid
  - name: formats_differ
    inputs: {self: {shape: [2, 3, 5, 7], format: NCHW}}
    expect: *invalid
  - name: rank_9
    inputs: {self: {shape: [1, 1, 1, 1, 1, 1, 1, 2, 3]}}
    expect: *invalid
  - name: ranks_differ
    outputs: {out: {shape: [15, 10]}}
    expect: *invalid
  - name: odd_pad_length
    params: {pad: [1, 2, 0]}
    outputs: *out
    expect: *invalid
  - name: more_pairs_than_axes
    params: {pad: [1, 2, 0, 0, 0, 0, 0, 0]}
    outputs: *out
    expect: *invalid
  - name: crop_beyond_the_axis
    matrix:
      by:
        one_side: {params.pad: [-8, 11]}
        both_sides: {params.pad: [-4, -4], outputs.out.shape: [3, 5, 0]}
    outputs: *out
    expect: *invalid
  - name: wrong_out_shape
    outputs: {out: {shape: [6, 5, 7]}}
    expect: *invalid
  - name: empty_axis_beside_padding
    params: {pad: [-7, 0, 1, 0]}
    outputs: {out: {shape: [3, 6, 0]}}
    expect: *invalid
  - name: fp8_is_not_cropped
    tags: ascend950
    dtype: fp8_e4m3
    params: {pad: [-1, 0], value: 0}
    expect: *invalid

  # Edges: long rows in views, integers beyond fp32, NaN and infinities, and the smallest shapes.
  - {name: one_element, tags: [degenerate], inputs: {self: {shape: [1, 1, 1], range: [-5, 5]}},
     params: {pad: [1, 2, 3, 0], value: 0.1}}
  - {name: empty, tags: [degenerate], inputs: {self: {shape: [0, 5, 7], range: [-5, 5]}},
     params: {pad: [1, 2, 3, 0], value: 0.1}}

# ATB's Transdata. transdataType 2 is ND to FRACTAL_NZ, and 1 is the way back.
# An NZ tensor is [batch, column blocks, rows padded to 16, block width]. Only data moves, so it is judged exactly.
op: Transdata
golden: golden_transdata
device: aclnn_transdata
defaults:
  dtype: fp16
  range: [-100, 100]
  standard: equal
  params: {transdataType: 2, outCrops: [0, 0]}

cases:
  - name: to_nz
    matrix:
      dtype: [fp16, bf16, int8]
      inputs.x.shape: [[32, 64], [7, 45], [29, 131], [3, 17, 33], [2, 48, 95]]
    inputs: {x: {}}
  - name: to_nz_thin
    matrix: {inputs.x.shape: [[2, 100], [100, 2], [5, 3, 3]]}
    inputs: {x: {}}
  - name: to_nz_one_block
    tags: degenerate # both layouts are the same bytes
    inputs: {x: {shape: [16, 16]}}
  - name: to_nz_large
    inputs: {x: {shape: [3, 255, 1031]}}
  - name: to_nz_ignores_the_crop
    inputs: {x: {shape: [31, 47]}}
    params: {outCrops: [5, 5], rsv: [0, 0, 0, 0, 0, 0, 0, 0]}
  - name: to_nz_nan_and_infinity
    matrix: {dtype: &floats [fp16, bf16]}
    inputs: {x: {shape: [2, 19, 35], specials: &specials [nan, inf, -inf, -0.0, max, tiny]}}
  - name: to_nz_strided
    inputs: {x: {shape: [2, 19, 35], strides: [1, 2, 40], offset: 3}}

  # The padding holds data too, so a crop that keeps any of it shows.
  - name: to_nd
    matrix:
      dtype: *floats
      params.outCrops: [[32, 48], [17, 48], [32, 33], [23, 41]]
    inputs: {x: {shape: [2, 3, 32, 16]}}
    params: {transdataType: 1}
  - name: to_nd_thin
    matrix:
      kept:
        two_rows: {inputs.x.shape: [1, 5, 16, 16], params.outCrops: [2, 67]}
        two_columns: {inputs.x.shape: [3, 1, 48, 16], params.outCrops: [37, 2]}
    inputs: {x: {}}
    params: {transdataType: 1}
  - name: to_nd_large
    inputs: {x: {shape: [3, 65, 256, 16]}}
    params: {transdataType: 1, outCrops: [255, 1031]}
  - name: to_nd_nan_and_infinity
    matrix: {dtype: *floats}
    inputs: {x: {shape: [1, 2, 16, 16], specials: *specials}}
    params: {transdataType: 1, outCrops: [16, 32]}

  # Refusals, with ATB's statuses: 1 a parameter, 8 a rank or shape, 9 a size, 13 a dtype or format.
  - name: reserved_bytes_set
    inputs: &nd {x: {shape: [7, 45]}}
    params: {rsv: [0, 0, 1, 0, 0, 0, 0, 0]}
    expect: &parameter {status: 1}
  - name: unknown_type
    matrix: {params.transdataType: [0, 3]}
    inputs: *nd
    expect: *parameter
  - name: unsupported_dtype
    dtype: fp32
    inputs: *nd
    expect: &table {status: 13}
  - name: int8_has_no_way_back
    dtype: int8
    inputs: {x: {shape: [1, 2, 16, 32]}}
    params: {transdataType: 1, outCrops: [16, 64]}
    expect: *table
  - name: nd_input_labelled_nz
    inputs: {x: {shape: [7, 45], format: FRACTAL_NZ}}
    expect: *table
  - name: nz_input_labelled_nd
    inputs: {x: {shape: [2, 3, 32, 16], format: ND}}
    params: &back {transdataType: 1, outCrops: [32, 48]}
    expect: *table
  - name: empty
    inputs: {x: {shape: [0, 7, 45]}}
    outputs: {y: {shape: [0, 3, 16, 16]}}
    expect: {status: 9}
  - name: wrong_nd_rank
    matrix: {inputs.x.shape: [[], [45], [1, 2, 7, 45]]}
    inputs: {x: {}}
    outputs: {y: {shape: [1, 3, 16, 16]}}
    expect: &dimensions {status: 8}
  - name: wrong_nz_rank
    inputs: {x: {shape: [3, 32, 16]}}
    params: *back
    expect: *dimensions
  - name: crop_not_two_values
    matrix: {params.outCrops: {none: [], three: [2, 32, 48]}}
    inputs: &nz {x: {shape: [2, 3, 32, 16]}}
    params: {transdataType: 1}
    expect: *parameter
  - name: crop_out_of_range
    matrix: {params.outCrops: [[0, 0], [16, 48], [33, 48], [32, 32], [32, 49]]}
    inputs: *nz
    params: {transdataType: 1}
    expect: *parameter
  - name: y_dtype_differs
    inputs: *nd
    outputs: {y: {dtype: bf16}}
    expect: *table
  - name: wrong_y_format
    inputs: *nd
    outputs: {y: {format: ND}}
    expect: *table
  - name: wrong_y_rank
    matrix:
      direction:
        to_nz: {inputs.x.shape: [7, 45], outputs.y.shape: [3, 16, 16]}
        to_nd: {inputs.x.shape: [1, 3, 32, 16], params.transdataType: 1, params.outCrops: [32, 48], outputs.y.shape: [32, 48]}
    inputs: {x: {}}
    expect: *dimensions

  # Edges: long rows in views, integers beyond fp32, NaN and infinities, and the smallest shapes.
  - {name: one_element, tags: [degenerate], inputs: {x: {shape: [1, 1]}}, params: {transdataType: 2, outCrops: [0, 0]}}

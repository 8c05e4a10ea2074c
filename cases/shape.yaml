# Operators that rearrange, join, split, copy or fill tensors.
defaults: {shape: [3, 5, 7], standard: equal}
cases:
  - name: cat
    op: Cat
    matrix:
      axis:
        first: {inputs.tensors.shapes: [[2, 7], [3, 7], [1, 7]], params.dim: 0}
        last: {inputs.tensors.shapes: [[3, 5], [3, 0], [3, 12]], params.dim: -1}
    inputs: {tensors: {dtype: fp16}}
  - {name: cat_promotes, op: Cat, inputs: {tensors: [{dtype: int8}, {dtype: bf16}]}, params: {dim: 1}}
  - {name: stack, op: Stack, matrix: {params.dim: [1, -1]}, inputs: {tensors: {count: 3}}}
  - name: split_sizes
    op: SplitWithSize
    matrix: {params: [{splitSize: [2, 3], dim: 1}, {splitSize: [1, 4, 2], dim: -1}]}
    inputs: {self: {}}
  - {name: split, op: SplitTensor, matrix: {params: [{splitSections: 2, dim: 1}, {splitSections: 3, dim: -1}]}, inputs: {self: {}}}
  - name: slice
    op: Slice
    matrix: {params: [{dim: 1, start: 1, end: 4, step: 1}, {dim: -1, start: -6, end: 99, step: 2}]}
    inputs: {self: {dtype: bf16}}
  - name: slice_axes
    op: SliceV2
    matrix:
      params:
        - {starts: [1], ends: [4], axes: [1], steps: [1]}
        - {starts: [-6, 1], ends: [99, 3], axes: [-1, 0], steps: [2, 1]}
    inputs: {self: {}}
  - name: assign_slice
    op: StridedSliceAssignV2
    matrix:
      params:
        - {begin: [0, 1, 2], end: [3, 4, 6], strides: [1, 2, 1]}
        - {begin: [3, 0], end: [7, 5], strides: [1, 3], axesOptional: [2, 1]}
    inputs: {varRef: {}, inputValue: {shape: [3, 2, 4]}}
  - name: permute
    op: Permute
    matrix:
      dtype: [fp16, fp64, int8, int16, int32, int64, uint8, uint16, uint32, uint64, bool, complex64, complex128, fp8_e4m3, fp8_e5m2]
    inputs: {self: {}}
    params: {dims: [2, 0, 1]}
  - {name: permute_from_the_end, op: Permute, inputs: {self: {}}, params: {dims: [-2, -1, 0]}}
  - {name: flatten, op: Flatten, tags: degenerate, matrix: {params.axis: [0, 2]}, inputs: {self: {}}}
  - {name: shuffle, op: ChannelShuffle, matrix: {params.groups: [2, 3]}, inputs: {self: {shape: [2, 12, 5]}}}
  - {name: flip, op: Flip, matrix: {params.dims: [[1], [0, -1]]}, inputs: {self: {}}}
  - {name: diagonal, matrix: {op: [Tril, Triu, DiagFlat], params.diagonal: [-1, 2]}, inputs: {self: {shape: [5, 7]}}}
  - {name: diagonal_in_place, matrix: {op: [InplaceTril, InplaceTriu], params.diagonal: [0, 1]}, inputs: {selfRef: {}}}
  - {name: triangle_of_half_complex, op: Triu, inputs: {self: {dtype: complex32}}, params: {diagonal: 0}}
  - name: copy
    op: InplaceCopy
    matrix: {inputs.src: {broadcast: {shape: [5, 1]}, converted: {dtype: int32}}}
    inputs: {selfRef: {}}
  - {name: fill, op: InplaceFillScalar, tags: degenerate, matrix: &values {params.value: [2.5, -7]}, inputs: {selfRef: {}}}
  - {name: fill_from_tensor, op: InplaceFillTensor, tags: degenerate, inputs: {selfRef: {}, value: {shape: []}}}
  - {name: masked_fill, op: InplaceMaskedFillScalar, matrix: *values, inputs: &masked {selfRef: {}, mask: {dtype: bool, shape: [5, 7]}}}
  - {name: masked_fill_from_tensor, op: InplaceMaskedFillTensor, inputs: {<<: *masked, value: {shape: []}}}
  - name: fill_diagonal
    op: InplaceFillDiagonal
    matrix: {params: [{fillValue: 9, wrap: false}, {fillValue: -0.5, wrap: true}]}
    inputs: {selfRef: {shape: [11, 3]}}
  - name: unfold_gradient
    op: UnfoldGrad
    standard: strict
    matrix:
      axis:
        last: {shape: [3, 5, 4], params: {inputSizes: [3, 13], dim: 1, size: 4, step: 2}}
        before_last: {shape: [7, 5, 3], params: {inputSizes: [9, 5], dim: 0, size: 3, step: 1}}
    inputs: {gradOut: {}}

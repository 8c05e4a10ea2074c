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

  # Edges: long rows in views, integers beyond fp32, NaN and infinities, and the smallest shapes.
  - {name: long_cat, op: Cat, dtype: fp16, strided: true, seed: edges,
     inputs: {tensors: {specials: [nan, inf, -inf], shapes: [[2, 129], [3, 129], [1, 129]]}}, params: {dim: 0}}
  - {name: long_stack, op: Stack, strided: true, seed: edges,
     inputs: {tensors: {specials: [nan, inf, -inf], shapes: [[3, 5, 129], [3, 5, 129], [3, 5, 129]]}}, params: {dim: 1}}
  - {name: long_split_with_size, op: SplitWithSize, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [3, 5, 129], strides: [1, 3, 15]}},
     params: {splitSize: [2, 3], dim: 1}}
  - {name: long_split_tensor, op: SplitTensor, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [3, 5, 129], strides: [1, 3, 15]}},
     params: {splitSections: 2, dim: 1}}
  - {name: long_slice, op: Slice, dtype: bf16, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [3, 5, 129]}}, params: {dim: 1, start: 1, end: 4, step: 1}}
  - {name: long_slice_v2, op: SliceV2, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [3, 5, 129]}},
     params: {starts: [1], ends: [4], axes: [1], steps: [1]}}
  - {name: long_strided_slice_assign_v2, op: StridedSliceAssignV2, seed: edges,
     inputs: {varRef: {specials: [nan, inf, -inf], shape: [3, 5, 129], strides: [1, 3, 15]},
     inputValue: {shape: [3, 2, 4], strides: [16, 8, 2]}},
     params: {begin: [0, 1, 2], end: [3, 4, 6], strides: [1, 2, 1]}}
  - {name: long_permute, op: Permute, dtype: fp16, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [3, 5, 129]}}, params: {dims: [2, 0, 1]}}
  - {name: long_flatten, op: Flatten, strided: true, seed: edges, tags: [degenerate],
     inputs: {self: {shape: [3, 5, 129]}}, params: {axis: 0}}
  - {name: long_channel_shuffle, op: ChannelShuffle, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [2, 12, 129]}}, params: {groups: 2}}
  - {name: long_flip, op: Flip, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [3, 5, 129]}}, params: {dims: [1]}}
  - {name: long_tril, matrix: {op: [Tril, Triu, DiagFlat]}, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [5, 129]}}, params: {diagonal: -1}}
  - {name: long_inplace_tril, matrix: {op: [InplaceTril, InplaceTriu]}, strided: true, seed: edges,
     inputs: {selfRef: {specials: [nan, inf, -inf], shape: [3, 5, 129]}}, params: {diagonal: 0}}
  - {name: long_inplace_copy, op: InplaceCopy, strided: true, seed: edges,
     inputs: {selfRef: {specials: [nan, inf, -inf], shape: [3, 5, 129]}, src: {shape: [5, 1]}}}
  - {name: long_inplace_fill_scalar, op: InplaceFillScalar, strided: true, seed: edges, tags: [degenerate],
     inputs: {selfRef: {shape: [3, 5, 129]}}, params: {value: 2.5}}
  - {name: long_inplace_fill_tensor, op: InplaceFillTensor, strided: true, seed: edges, tags: [degenerate],
     inputs: {selfRef: {shape: [3, 5, 129]}, value: {shape: []}}}
  - {name: long_inplace_masked_fill_scalar, op: InplaceMaskedFillScalar, strided: true, seed: edges,
     inputs: {selfRef: {shape: [3, 5, 129]}, mask: {shape: [5, 129], dtype: bool}}, params: {value: 2.5}}
  - {name: long_inplace_masked_fill_tensor, op: InplaceMaskedFillTensor, strided: true, seed: edges,
     inputs: {selfRef: {shape: [3, 5, 129]}, mask: {shape: [5, 129], dtype: bool}, value: {shape: []}}}
  - {name: long_inplace_fill_diagonal, op: InplaceFillDiagonal, strided: true, seed: edges,
     inputs: {selfRef: {specials: [nan, inf, -inf], shape: [11, 129]}}, params: {fillValue: 9, wrap: false}}
  - {name: long_unfold_grad, op: UnfoldGrad, strided: true, seed: edges, standard: strict,
     inputs: {gradOut: {specials: [nan, inf, -inf], shape: [129, 5, 4]}},
     params: {inputSizes: [129, 13], dim: 1, size: 4, step: 2}}
  - {name: large_cat, op: Cat, dtype: int32, seed: edges,
     inputs: {tensors: {shapes: [[2, 7], [3, 7], [1, 7]], range: [-33554432, 33554432]}}, params: {dim: 0}}
  - {name: large_stack, op: Stack, dtype: int32, seed: edges,
     inputs: {tensors: {shapes: [[3, 5, 7], [3, 5, 7], [3, 5, 7]], range: [-33554432, 33554432]}}, params: {dim: 1}}
  - {name: large_split_with_size, op: SplitWithSize, dtype: int32, seed: edges,
     inputs: {self: {range: [-33554432, 33554432]}}, params: {splitSize: [2, 3], dim: 1}}
  - {name: large_split_tensor, op: SplitTensor, dtype: int32, seed: edges,
     inputs: {self: {range: [-33554432, 33554432]}}, params: {splitSections: 2, dim: 1}}
  - {name: large_slice, op: Slice, dtype: int32, seed: edges, inputs: {self: {range: [-33554432, 33554432]}},
     params: {dim: 1, start: 1, end: 4, step: 1}}
  - {name: large_slice_v2, op: SliceV2, dtype: int32, seed: edges, inputs: {self: {range: [-33554432, 33554432]}},
     params: {starts: [1], ends: [4], axes: [1], steps: [1]}}
  - {name: large_strided_slice_assign_v2, op: StridedSliceAssignV2, dtype: int32, seed: edges,
     inputs: {varRef: {shape: [3, 5, 7], range: [-33554432, 33554432]}, inputValue: {shape: [3, 2, 4],
     range: [-33554432, 33554432]}}, params: {begin: [0, 1, 2], end: [3, 4, 6], strides: [1, 2, 1]}}
  - {name: large_permute, op: Permute, dtype: int32, seed: edges, inputs: {self: {range: [-33554432, 33554432]}},
     params: {dims: [2, 0, 1]}}
  - {name: large_flatten, op: Flatten, dtype: int32, seed: edges, tags: [degenerate],
     inputs: {self: {range: [-33554432, 33554432]}}, params: {axis: 0}}
  - {name: large_channel_shuffle, op: ChannelShuffle, dtype: int32, seed: edges,
     inputs: {self: {shape: [2, 12, 5], range: [-33554432, 33554432]}}, params: {groups: 2}}
  - {name: large_flip, op: Flip, dtype: int32, seed: edges, inputs: {self: {range: [-33554432, 33554432]}},
     params: {dims: [1]}}
  - {name: large_tril, matrix: {op: [Tril, Triu, DiagFlat]}, dtype: int32, seed: edges,
     inputs: {self: {shape: [5, 7], range: [-33554432, 33554432]}}, params: {diagonal: -1}}
  - {name: large_inplace_tril, matrix: {op: [InplaceTril, InplaceTriu]}, dtype: int32, seed: edges,
     inputs: {selfRef: {range: [-33554432, 33554432]}}, params: {diagonal: 0}}
  - {name: large_inplace_copy, op: InplaceCopy, dtype: int32, seed: edges, inputs: {selfRef: {shape: [3, 5, 7],
     range: [-33554432, 33554432]}, src: {shape: [5, 1], range: [-33554432, 33554432]}}}
  - {name: large_inplace_fill_tensor, op: InplaceFillTensor, dtype: int32, seed: edges, tags: [degenerate],
     inputs: {selfRef: {shape: [3, 5, 7], range: [16777217, 16777225]}, value: {shape: [],
     range: [16777217, 16777225]}}}
  - {name: large_inplace_masked_fill_scalar, op: InplaceMaskedFillScalar, dtype: int32, seed: edges,
     inputs: {selfRef: {shape: [3, 5, 7], range: [-33554432, 33554432]}, mask: {shape: [5, 7], dtype: bool}},
     params: {value: 2.5}}
  - {name: large_inplace_masked_fill_tensor, op: InplaceMaskedFillTensor, dtype: int32, seed: edges,
     inputs: {selfRef: {shape: [3, 5, 7], range: [-33554432, 33554432]}, mask: {shape: [5, 7], dtype: bool},
     value: {shape: [], range: [-33554432, 33554432]}}}
  - {name: large_inplace_fill_diagonal, op: InplaceFillDiagonal, dtype: int32, seed: edges,
     inputs: {selfRef: {shape: [11, 3], range: [-33554432, 33554432]}}, params: {fillValue: 9, wrap: false}}
  - {name: not_finite_cat, op: Cat, seed: edges, inputs: {tensors: [{shape: [2, 7], dtype: fp16, range: [-5, 5],
     specials: [nan, inf, -inf]}, {shape: [3, 7], dtype: fp16, range: [-5, 5]}, {shape: [1, 7], dtype: fp16, range: [-5, 5]}]},
     params: {dim: 0}}
  - {name: not_finite_stack, op: Stack, seed: edges, inputs: {tensors: [{shape: [3, 5, 7], dtype: fp32, range: [-5, 5],
     specials: [nan, inf, -inf]}, {shape: [3, 5, 7], dtype: fp32, range: [-5, 5]}, {shape: [3, 5, 7], dtype: fp32, range: [-5, 5]}]},
     params: {dim: 1}}
  - {name: not_finite_split_with_size, op: SplitWithSize, seed: edges, inputs: {self: {specials: [nan, inf, -inf]}},
     params: {splitSize: [2, 3], dim: 1}}
  - {name: zero_d_diag_flat, op: DiagFlat, tags: [degenerate], inputs: {self: {shape: []}}, params: {diagonal: -1}}
  - {name: zero_d_inplace_copy, op: InplaceCopy, shape: [], tags: [degenerate], inputs: {selfRef: {}, src: {}}}
  - {name: zero_d_inplace_masked_fill_scalar, op: InplaceMaskedFillScalar, shape: [], tags: [degenerate],
     inputs: {selfRef: {}, mask: {dtype: bool}}, params: {value: 2.5}}
  - {name: one_cat, op: Cat, dtype: fp16, tags: [degenerate], inputs: {tensors: {shapes: [[1, 1], [1, 1], [1, 1]]}},
     params: {dim: 0}}
  - {name: one_stack, op: Stack, tags: [degenerate], inputs: {tensors: {shapes: [[1, 1, 1], [1, 1, 1], [1, 1, 1]]}},
     params: {dim: 1}}
  - {name: one_split_tensor, op: SplitTensor, tags: [degenerate], inputs: {self: {shape: [1, 1, 1]}},
     params: {splitSections: 2, dim: 1}}
  - {name: empty_cat, op: Cat, dtype: fp16, tags: [degenerate], inputs: {tensors: {shapes: [[2, 7], [0, 7], [1, 7]]}},
     params: {dim: 0}}
  - {name: empty_stack, op: Stack, tags: [degenerate], inputs: {tensors: {shapes: [[0, 5, 7], [0, 5, 7], [0, 5, 7]]}},
     params: {dim: 1}}
  - {name: empty_split_with_size, op: SplitWithSize, tags: [degenerate], inputs: {self: {shape: [0, 5, 7]}},
     params: {splitSize: [2, 3], dim: 1}}
  - {name: no_such_axis, op: Cat, inputs: {tensors: {count: 2}}, params: {dim: 3}, expect: {status: 161002}}

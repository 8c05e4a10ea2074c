# Reflection, replication and circular padding. Padding lists the last axis first.
cases:
  - name: one_axis
    standard: equal
    matrix: {op: [ReflectionPad1d, ReplicationPad1d], params.padding: [[2, 5], [0, 1]]}
    inputs: {self: {shape: [2, 3, 17], dtype: fp16}}
  - name: two_axes
    standard: equal
    matrix: {op: [ReflectionPad2d, ReplicationPad2d, CircularPad2d], params.padding: [[2, 5, 1, 3], [0, 1, 4, 0]]}
    inputs: {self: {shape: [3, 5, 9], dtype: bf16}}
  - name: three_axes
    standard: equal
    matrix:
      op: [ReflectionPad3d, ReplicationPad3d, CircularPad3d]
      params.padding: [[2, 5, 1, 3, 0, 2], [0, 1, 4, 0, 1, 1]]
    inputs: {self: {shape: [2, 1, 3, 5, 7]}}
  - name: other_dtypes
    op: ReflectionPad1d
    standard: equal
    matrix:
      dtype: [fp64, int8, int16, int32, int64, uint8, uint16, uint32, uint64, bool, complex64, complex128, fp8_e4m3, fp8_e5m2]
    inputs: {self: {shape: [3, 11]}}
    params: {padding: [4, 3]}
  - name: one_axis_gradient
    matrix: {op: [ReflectionPad1dBackward, ReplicationPad1dBackward], params.padding: [[2, 4], [6, 0]]}
    inputs: {gradOutput: {shape: [2, 3, 23]}, self: {shape: [2, 3, 17]}}
  - name: two_axes_gradient
    dtype: fp16
    matrix:
      op: [ReflectionPad2dBackward, ReplicationPad2dBackward, CircularPad2dBackward]
      params.padding: [[2, 4, 1, 3], [6, 0, 4, 0]]
    inputs: {gradOutput: {shape: [3, 9, 15]}, self: {shape: [3, 5, 9]}}
  - name: three_axes_gradient
    matrix:
      op: [ReflectionPad3dBackward, ReplicationPad3dBackward, CircularPad3dBackward]
      params.padding: [[2, 3, 1, 3, 0, 2], [5, 0, 4, 0, 1, 1]]
    inputs: {gradOutput: {shape: [2, 5, 9, 12]}, self: {shape: [2, 3, 5, 7]}}

  # Edges: long rows in views, integers beyond fp32, NaN and infinities, and the smallest shapes.
  - {name: long_reflection_pad1d, matrix: {op: [ReflectionPad1d, ReplicationPad1d]}, dtype: fp16, strided: true,
     standard: equal, seed: edges, inputs: {self: {specials: [nan, inf, -inf], shape: [2, 3, 129]}},
     params: {padding: [2, 5]}}
  - {name: long_reflection_pad2d, matrix: {op: [ReflectionPad2d, ReplicationPad2d, CircularPad2d]}, dtype: bf16,
     strided: true, standard: equal, seed: edges, inputs: {self: {specials: [nan, inf, -inf], shape: [3, 5, 129]}},
     params: {padding: [2, 5, 1, 3]}}
  - {name: long_reflection_pad3d, matrix: {op: [ReflectionPad3d, ReplicationPad3d, CircularPad3d]}, strided: true,
     standard: equal, seed: edges, inputs: {self: {specials: [nan, inf, -inf], shape: [2, 1, 3, 5, 129]}},
     params: {padding: [2, 5, 1, 3, 0, 2]}}
  - {name: long_reflection_pad1d_backward, matrix: {op: [ReflectionPad1dBackward, ReplicationPad1dBackward]},
     strided: true, seed: edges, inputs: {gradOutput: {specials: [nan, inf, -inf], shape: [2, 129, 23]},
     self: {shape: [2, 129, 17]}}, params: {padding: [2, 4]}}
  - {name: long_reflection_pad2d_backward, matrix: {op: [ReflectionPad2dBackward, ReplicationPad2dBackward,
     CircularPad2dBackward]}, dtype: fp16, seed: edges,
     inputs: {gradOutput: {specials: [nan, inf, -inf], shape: [129, 9, 15]}, self: {shape: [129, 5, 9]}},
     params: {padding: [2, 4, 1, 3]}}
  - {name: views_reflection_pad2d_backward,
     matrix: {op: [ReflectionPad2dBackward, ReplicationPad2dBackward, CircularPad2dBackward]}, dtype: fp16,
     strided: true, seed: edges, inputs: {gradOutput: {shape: [3, 9, 15]}, self: {shape: [3, 5, 9]}},
     params: {padding: [2, 4, 1, 3]}}
  - {name: views_reflection_pad3d_backward,
     matrix: {op: [ReflectionPad3dBackward, ReplicationPad3dBackward, CircularPad3dBackward]}, strided: true,
     seed: edges, inputs: {gradOutput: {shape: [2, 5, 9, 12]}, self: {shape: [2, 3, 5, 7]}},
     params: {padding: [2, 3, 1, 3, 0, 2]}}
  - {name: large_reflection_pad1d, op: ReflectionPad1d, dtype: int32, standard: equal, seed: edges,
     inputs: {self: {shape: [3, 11], range: [-33554432, 33554432]}}, params: {padding: [4, 3]}}
  - {name: large_replication_pad1d, op: ReplicationPad1d, dtype: int32, standard: equal, seed: edges,
     inputs: {self: {shape: [2, 3, 17], range: [-33554432, 33554432]}}, params: {padding: [2, 5]}}
  - {name: large_reflection_pad2d, matrix: {op: [ReflectionPad2d, ReplicationPad2d, CircularPad2d]}, dtype: int32,
     standard: equal, seed: edges, inputs: {self: {shape: [3, 5, 9], range: [-33554432, 33554432]}},
     params: {padding: [2, 5, 1, 3]}}
  - {name: large_reflection_pad3d, matrix: {op: [ReflectionPad3d, ReplicationPad3d, CircularPad3d]}, dtype: int32,
     standard: equal, seed: edges, inputs: {self: {shape: [2, 1, 3, 5, 7], range: [-33554432, 33554432]}},
     params: {padding: [2, 5, 1, 3, 0, 2]}}
  - {name: not_finite_reflection_pad1d, matrix: {op: [ReflectionPad1d, ReplicationPad1d]}, dtype: fp16, standard: equal,
     seed: edges, inputs: {self: {shape: [2, 3, 17], specials: [nan, inf, -inf]}}, params: {padding: [2, 5]}}
  - {name: not_finite_reflection_pad2d, op: ReflectionPad2d, dtype: bf16, standard: equal, seed: edges,
     inputs: {self: {shape: [3, 5, 9], specials: [nan, inf, -inf]}}, params: {padding: [2, 5, 1, 3]}}
  - {name: one_replication_pad1d, op: ReplicationPad1d, dtype: fp16, standard: equal, tags: [degenerate],
     inputs: {self: {shape: [1, 1, 1]}}, params: {padding: [2, 5]}}
  - {name: one_replication_pad2d, op: ReplicationPad2d, dtype: bf16, standard: equal, tags: [degenerate],
     inputs: {self: {shape: [1, 1, 1]}}, params: {padding: [2, 5, 1, 3]}}
  - {name: one_replication_pad3d, op: ReplicationPad3d, standard: equal, tags: [degenerate],
     inputs: {self: {shape: [1, 1, 1, 1, 1]}}, params: {padding: [2, 5, 1, 3, 0, 2]}}
  - {name: empty_reflection_pad1d, matrix: {op: [ReflectionPad1d, ReplicationPad1d]}, dtype: fp16, standard: equal,
     tags: [degenerate], inputs: {self: {shape: [0, 3, 17]}}, params: {padding: [2, 5]}}
  - {name: empty_reflection_pad3d, op: ReflectionPad3d, standard: equal, tags: [degenerate],
     inputs: {self: {shape: [0, 1, 3, 5, 7]}}, params: {padding: [2, 5, 1, 3, 0, 2]}}
  - name: long_gradient_3d
    matrix: {op: [ReflectionPad3dBackward, ReplicationPad3dBackward, CircularPad3dBackward]}
    inputs: {gradOutput: {shape: [2, 5, 9, 134]}, self: {shape: [2, 3, 5, 129]}}
    params: {padding: [2, 3, 1, 3, 0, 2]}
  - {name: no_axes, op: ReflectionPad1d, inputs: {self: {shape: []}}, params: {padding: [0, 0]}, expect: {status: 161002}}
  - name: cropped  # negative padding takes away, before the other side is padded
    standard: equal
    matrix: {op: [ReflectionPad2d, ReplicationPad2d, CircularPad2d]}
    inputs: {self: {shape: [3, 5, 9]}}
    params: {padding: [2, -3, -1, 2]}
  - {name: cropped_gradient, op: CircularPad2dBackward, params: {padding: [2, -3, -1, 2]},
     inputs: {gradOutput: {shape: [3, 6, 8]}, self: {shape: [3, 5, 9]}}}

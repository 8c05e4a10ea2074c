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

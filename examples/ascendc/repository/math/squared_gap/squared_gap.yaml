op: aclnnSquaredGap
defaults: {dtype: fp32, range: [-3, 3]}
cases:
  - name: sizes
    matrix: {dtype: [fp16, fp32], shape: [[7], [3, 70001]]}
    inputs: {self: {}, other: {}}
  - name: promoted_and_broadcast
    inputs: {self: {shape: [5, 1], dtype: fp16}, other: {shape: [33]}}
  - name: strided
    inputs: {self: {shape: [4, 6], strides: [1, 4]}, other: {shape: [4, 6]}}
    outputs: {out: {strides: [12, 2]}}
  - name: shapes_differ
    inputs: {self: {shape: [4]}, other: {shape: [5]}}
    outputs: {out: {shape: [5], dtype: fp32}}
    expect: {status: 161002, message: do not broadcast}

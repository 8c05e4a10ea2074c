op: aclnnAddNormQuant
dims: {B: [1, 3], S: 5, H: [64, 65]}
matrix:
  dtype: [fp16, bf16]
  outputs.y1.dtype: [int8, hifloat8]
inputs:
  x: {shape: [B, S, H]}
  residual: {like: x}
  gamma: {shape: [H], range: [0.5, 1.5]}
  smooth1: {like: gamma}
  smooth2: {like: gamma}
params: {epsilon: 1e-6}
outputs: {y1: {}, y2: {dtype: int8}, sum: {}, scale1: {}, scale2: {}}
cases:
  - name: both_branches
  - name: one_branch               # the second branch's outputs are passed, and left undefined
    matrix: {inputs.smooth1: {smoothed: {}, plain: null}}
    inputs: {smooth2: null}
    outputs: {y2: {like: x, ignore: true}, scale2: {shape: [B, S], dtype: fp32, ignore: true}}
  - name: sum_in_place
    params: {epsilon: 0.5}
    outputs: {sum: {same_as: residual}}
  - name: short_gamma
    inputs: {gamma: {shape: [H-1]}}
    expect: {status: [161002, 561002]}

op: aclnnAddRowNorm
defaults: {range: [-3, 3]}
cases:
  - name: rows   # more rows than cores, and rows that go through the workspace
    matrix: {dtype: [fp16, bf16, fp32], shape: [[2, 43, 65], [3, 12301]]}
    inputs: {x: {}, residual: {}}
    params: {epsilon: 0.001}
  - name: no_residual
    inputs: {x: {dtype: fp32, shape: [5, 1]}}
  - name: residual_of_another_shape
    inputs: {x: {dtype: fp32, shape: [4, 8]}, residual: {dtype: fp32, shape: [8]}}
    expect: {status: 561002, message: must have the shape of x}

# harness run scaled_add.yaml --source .
op: aclnnScaledAdd
golden: torch.add
defaults: {range: [-5, 5]}
cases:
  - name: sizes   # below one block, one core with a tail, and every core with several tiles
    matrix: {dtype: [fp16, bf16, fp32], shape: [[1], [3, 37], [1025], [41, 6007]]}
    inputs: {x: {}, y: {}}
    params: {alpha: 0.5}
  - name: default_alpha
    inputs: {x: {dtype: fp32, shape: [64]}, y: {dtype: fp32, shape: [64]}}
  - name: shapes_differ
    inputs: {x: {dtype: fp32, shape: [2, 8]}, y: {dtype: fp32, shape: [8]}}
    expect: {status: 561002, message: must have the same shape}
  - name: no_integers
    inputs: {x: {dtype: int32, shape: [8]}, y: {dtype: int32, shape: [8]}}
    params: {alpha: 2}
    expect: {status: 161002}

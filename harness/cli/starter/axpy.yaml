# yaml-language-server: $schema=case.schema.json
#
# A new operator, y = alpha * x + bias. Its golden is in executor_axpy.py, which loads by itself.
# Run these cases with `harness run` on this folder.
op: aclnnAxpy
defaults: {dtype: fp16, range: [-5, 5]}
cases:
  - name: tail  # 17 elements end one past a 16-element block
    matrix: {dtype: [fp16, bf16, fp32]}
    inputs:
      x: {shape: [3, 17]}
      bias: {shape: [3, 17]}
    params: {alpha: 0.5}

  - name: no_bias
    inputs:
      x: {shape: [1000]}
      bias: null
    params: {alpha: -3}

  - name: integers_are_refused
    inputs:
      x: {shape: [4], dtype: int32}
      bias: null
    params: {alpha: 1}
    expect: {status: 161002}

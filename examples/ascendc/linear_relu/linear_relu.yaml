op: aclnnLinearRelu
defaults: {dtype: fp16, range: [-1, 1]}
cases:
  - name: one_tile
    inputs: {x: {shape: [5, 24]}, weight: {shape: [16, 24]}, bias: {shape: [16], dtype: fp32}}
  - name: tails_on_every_core
    inputs: {x: {shape: [1000, 129]}, weight: {shape: [392, 129]}, bias: {shape: [392], dtype: fp32}}
  - name: ragged_width   # tiling asks for rows of whole blocks
    inputs: {x: {shape: [5, 24]}, weight: {shape: [3, 24]}, bias: {shape: [3], dtype: fp32}}
    outputs: {out: {shape: [5, 3], dtype: fp32}}
    expect: {status: 561002}

version: 1
op: aclnnAxpy
defaults: {range: [1, 5], inputs: {x: {shape: [2, 9]}, bias: null}, params: {alpha: 2}}
cases:
  - {name: plain, matrix: {dtype: [fp16, fp32]}, inputs: {bias: {shape: [2, 9]}}}
  - {name: tail, dtype: bf16, params: {alpha: 3}}
  - {name: known, params: {alpha: 3}, xfail: the tail is dropped}
  - {name: refused, inputs: {bias: {shape: [9]}}, expect: {status: 161002}}
  - {name: later, skip: not yet, golden: not_written_yet}

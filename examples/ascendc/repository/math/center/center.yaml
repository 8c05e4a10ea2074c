op: aclnnCenter
cases:
  - name: sizes   # one core, a few, and all of them with several tiles
    matrix: {dtype: [fp16, fp32], shape: [[7], [3, 301], [200003]]}
    inputs: {x: {range: [-1, 2]}}

# Gated linear units, which halve one axis.
defaults: {shape: [6, 34], range: [-3, 3]}
cases:
  - {name: glu, op: Glu, matrix: {params.dim: [0, -1], dtype: [fp16, fp64]}, inputs: {self: {}}}
  - {name: swiglu, op: SwiGlu, dtype: bf16, matrix: {params.dim: [0, -1]}, inputs: {x: {}}}
  - name: clipped
    op: ClippedSwiglu
    matrix:
      form:
        halves: {params: {dim: -1, alpha: 1.702, limit: 2.0, bias: 1.0, interleaved: false}}
        pairs: {params: {dim: 0, alpha: 1.0, limit: 1.5, bias: 0.5, interleaved: true}}
        groups:
          inputs.groupIndexOptional: {dtype: int64, values: [2, 4]}
          params: {dim: 1, alpha: 1.0, limit: 7.0, bias: 1.0, interleaved: true}
    inputs: {x: {}}
  - {name: gelu_mul, op: GeluMul, matrix: {params.approximateOptional: [null, none, tanh]}, inputs: {input: {}}}
  - {name: fatrelu, op: FatreluMul, dtype: fp16, inputs: {input: {specials: [0.5]}, threshold: {values: [0.5]}}}
  - name: geglu
    op: GeGlu
    matrix: {params: [{dim: -1, approximate: 0}, {dim: 0, approximate: 1}]}
    inputs: {self: {}}
  - name: geglu_either_side
    op: GeGluV3
    dtype: fp16
    matrix: {params: [{dim: -1, approximate: 0, activateLeft: true}, {dim: 0, approximate: 1, activateLeft: false}]}
    inputs: {self: {}}
  - name: geglu_gradient
    op: GeGluBackward
    matrix:
      axis:
        last: {shape: [6, 17], params: {dim: -1, approximate: 0}}
        first: {shape: [3, 34], params: {dim: 0, approximate: 1}}
    inputs: &saved {gradOutput: {}, self: {shape: [6, 34]}, gelu: {}}
  - name: geglu_either_side_gradient
    op: GeGluV3Backward
    matrix:
      axis:
        last: {shape: [6, 17], params: {dim: -1, approximate: 1, activateLeft: true}}
        first: {shape: [3, 34], params: {dim: 0, approximate: 0, activateLeft: false}}
    inputs: *saved
  - name: situ
    op: SituGlu
    matrix:
      params:
        - &limited {dim: -1, beta: 2.0, linearBeta: 1.5, activateLeft: true}
        - &unlimited {dim: 0, beta: 1.0, linearBeta: 0.0, activateLeft: false}
    inputs: {x: {}}
  - name: situ_gradient
    op: SituGluGrad
    matrix: {axis: {last: {shape: [6, 17], params: *limited}, first: {shape: [3, 34], params: *unlimited}}}
    inputs: {gradY: {}, x: {shape: [6, 34]}}
  - {name: odd_axis, op: Glu, inputs: {self: {shape: [3, 4]}}, params: {dim: 0}, expect: {status: 161002}}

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

  # Edges: long rows in views, integers beyond fp32, NaN and infinities, and the smallest shapes.
  - {name: long_glu, op: Glu, dtype: fp16, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [6, 129]}}, params: {dim: 0}}
  - {name: long_swi_glu, op: SwiGlu, dtype: bf16, strided: true, seed: edges,
     inputs: {x: {specials: [nan, inf, -inf], shape: [6, 129]}}, params: {dim: 0}}
  - {name: long_clipped_swiglu, op: ClippedSwiglu, strided: true, seed: edges,
     inputs: {x: {specials: [nan, inf, -inf], shape: [129, 34]}},
     params: {dim: -1, alpha: 1.702, limit: 2.0, bias: 1.0, interleaved: false}}
  - {name: long_gelu_mul, op: GeluMul, strided: true, seed: edges,
     inputs: {input: {specials: [nan, inf, -inf], shape: [129, 34]}, approximateOptional: null}}
  - {name: long_fatrelu_mul, op: FatreluMul, dtype: fp16, strided: true, seed: edges,
     inputs: {input: {shape: [129, 34], specials: [0.5]}, threshold: {shape: [1], values: [0.5]}}}
  - {name: long_ge_glu, op: GeGlu, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [129, 34]}}, params: {dim: -1, approximate: 0}}
  - {name: long_ge_glu_v3, op: GeGluV3, dtype: fp16, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [129, 34]}},
     params: {dim: -1, approximate: 0, activateLeft: true}}
  - {name: long_ge_glu_backward, op: GeGluBackward, strided: true, seed: edges,
     inputs: {gradOutput: {specials: [nan, inf, -inf], shape: [129, 17]}, self: {shape: [129, 34]},
     gelu: {shape: [129, 17]}}, params: {dim: -1, approximate: 0}}
  - {name: long_ge_glu_v3_backward, op: GeGluV3Backward, strided: true, seed: edges,
     inputs: {gradOutput: {specials: [nan, inf, -inf], shape: [129, 17]}, self: {shape: [129, 34]},
     gelu: {shape: [129, 17]}}, params: {dim: -1, approximate: 1, activateLeft: true}}
  - {name: long_situ_glu, op: SituGlu, strided: true, seed: edges,
     inputs: {x: {specials: [nan, inf, -inf], shape: [129, 34]}},
     params: {dim: -1, beta: 2.0, linearBeta: 1.5, activateLeft: true}}
  # No infinity: the sum of its terms is infinite or NaN by how they are grouped.
  - {name: long_situ_glu_grad, op: SituGluGrad, strided: true, seed: edges,
     inputs: {gradY: {specials: [nan], shape: [129, 17]}, x: {shape: [129, 34]}},
     params: {dim: -1, beta: 2.0, linearBeta: 1.5, activateLeft: true}}
  - {name: not_finite_glu, op: Glu, dtype: fp16, seed: edges, inputs: {self: {specials: [nan, inf, -inf]}},
     params: {dim: 0}}
  - {name: not_finite_swi_glu, op: SwiGlu, dtype: bf16, seed: edges, inputs: {x: {specials: [nan, inf, -inf]}},
     params: {dim: 0}}
  - {name: not_finite_clipped_swiglu, op: ClippedSwiglu, seed: edges, inputs: {x: {specials: [nan, inf, -inf]}},
     params: {dim: -1, alpha: 1.702, limit: 2.0, bias: 1.0, interleaved: false}}
  - {name: empty_glu, op: Glu, dtype: fp16, tags: [degenerate], inputs: {self: {shape: [0, 34]}}, params: {dim: 0}}
  - {name: empty_swi_glu, op: SwiGlu, dtype: bf16, tags: [degenerate], inputs: {x: {shape: [0, 34]}}, params: {dim: 0}}
  - {name: empty_clipped_swiglu, op: ClippedSwiglu, tags: [degenerate], inputs: {x: {shape: [0, 34]}},
     params: {dim: -1, alpha: 1.702, limit: 2.0, bias: 1.0, interleaved: false}}
  - {name: no_halves, op: SwiGlu, matrix: {shape: [[], [1]]}, inputs: {x: {}}, params: {dim: 0}, expect: {status: 161002}}

# Multiply-add, interpolation, clamping and selection.
defaults: {shape: [3, 37]}
cases:
  - name: scaled_pair
    matrix:
      op: [Addcmul, Addcdiv]
      with:
        fp16: {dtype: fp16, params.value: 0.5}
        bf16: {dtype: bf16, params.value: -2}
        fp32: {dtype: fp32, params.value: 1.25}
        fp64: {dtype: fp64, params.value: 0.1}
        int64: {dtype: int64, params.value: 4}
    inputs: {self: {}, tensor1: {shape: [37]}, tensor2: {shape: [3, 1], range: [1, 4]}}
  - name: scaled_pair_in_place
    matrix: {op: [InplaceAddcmul, InplaceAddcdiv], params.value: [0.5, -3]}
    inputs: {selfRef: {}, tensor1: {}, tensor2: {range: [1, 4]}}
  - name: lerp
    op: Lerp
    matrix: {dtype: &floats [fp16, bf16, fp32]}
    inputs: {self: {}, end: {}, weight: {shape: [37], range: [-0.5, 1.5]}}
  - {name: lerp_in_place, op: InplaceLerp, inputs: {selfRef: {}, end: {}, weight: {range: [0, 1]}}}
  - {name: lerp_scalar, op: Lerps, matrix: &weights {params.weight: [0.25, 0.8]}, inputs: {self: {}, end: {}}}
  - {name: lerp_scalar_in_place, op: InplaceLerps, matrix: *weights, inputs: {selfRef: {}, end: {}}}
  - name: multiply_add
    op: FusedMulAddN
    matrix: {dtype: [fp16, bf16, fp32, int16, int32]}
    inputs: {x1: {}, x2: {}, x3: {shape: [1], range: [2, 5]}}
  - name: weighted_product
    op: AddMatMatElementsPlus
    matrix: {dtype: *floats}
    inputs: {c: {}, a: {shape: [3, 1]}, b: {}, beta: {shape: [1]}, alpha: {shape: [1]}}

  - name: bounds
    matrix:
      op: [Clamp, Hardtanh]
      with: &bounds
        fp16: {dtype: fp16, params.clipValueMin: -1.5, params.clipValueMax: 2}
        int8: {dtype: int8, params.clipValueMin: -2, params.clipValueMax: 3}
        uint8: {dtype: uint8, params.clipValueMin: 1, params.clipValueMax: 4}
    inputs: {self: {}}
  - {name: bounds_in_place, op: InplaceHardtanh, matrix: {with: *bounds}, inputs: {selfRef: {}}}
  - {name: no_floor, op: Clamp, inputs: {self: {specials: [nan]}}, params: {clipValueMin: null, clipValueMax: 1}}
  - {name: no_ceiling, op: Clamp, inputs: {self: {}}, params: {clipValueMin: -1, clipValueMax: null}}
  - {name: floor, op: ClampMin, matrix: {params.clipValueMin: [-1, 2.5]}, inputs: {self: {}}}
  - {name: ceiling, op: ClampMax, matrix: &ceilings {params.clipValueMax: [-1, 2.5]}, inputs: {self: {}}}
  - {name: ceiling_in_place, op: InplaceClampMax, matrix: *ceilings, inputs: {selfRef: {}}}
  - name: tensor_bounds
    op: ClampTensor
    matrix:
      given:
        both: {dtype: bf16}
        floor: {dtype: int32, inputs.clipValueMax: null}
        ceiling: {dtype: fp32, inputs.clipValueMin: null}
    inputs: {self: {}, clipValueMin: {shape: [37], range: [-4, 1]}, clipValueMax: {range: [-1, 4]}}
  - {name: tensor_floor, op: ClampMinTensor, matrix: &two {dtype: [fp16, int64]}, inputs: {self: {}, clipValueMin: {}}}
  - {name: tensor_ceiling, op: ClampMaxTensor, matrix: *two, inputs: {self: {}, max: {}}}
  - {name: tensor_floor_in_place, op: InplaceClampMinTensor, inputs: {selfRef: {}, clipValueMin: {}}}
  - {name: tensor_ceiling_in_place, op: InplaceClampMaxTensor, inputs: {selfRef: {}, max: {}}}

  - name: where
    op: SWhere
    matrix: {inputs.condition.dtype: [bool, uint8], dtype: [fp16, uint32]}
    inputs: {condition: {range: [0, 1]}, self: {}, other: {shape: [37]}}
  - name: list
    matrix: {op: [AddN, Sum, MaxN, MinN], dtype: [fp16, fp32, int32]}
    inputs: {tensors: {shape: [3, 37], count: 3}}

  - name: no_bounds
    op: Clamp
    inputs: {self: {}}
    params: {clipValueMin: null, clipValueMax: null}
    expect: {status: 161001}
  - name: crossed_bounds
    op: Hardtanh
    inputs: {self: {}}
    params: {clipValueMin: 2, clipValueMax: 1}
    expect: {status: 161002}

  # Edges: long rows in views, integers beyond fp32, NaN and infinities, and the smallest shapes.
  - {name: long_addcmul, matrix: {op: [Addcmul, Addcdiv]}, dtype: fp16, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [3, 129]}, tensor1: {shape: [129]},
     tensor2: {shape: [3, 1], range: [1, 4]}}, params: {value: 0.5}}
  - {name: long_inplace_addcmul, matrix: {op: [InplaceAddcmul, InplaceAddcdiv]}, shape: [3, 129], strided: true,
     seed: edges, inputs: {selfRef: {specials: [nan, inf, -inf]}, tensor1: {}, tensor2: {range: [1, 4]}},
     params: {value: 0.5}}
  - {name: long_lerp, op: Lerp, dtype: fp16, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [3, 129]}, end: {shape: [3, 129]},
     weight: {shape: [129], range: [-0.5, 1.5]}}}
  - {name: long_inplace_lerp, op: InplaceLerp, shape: [3, 129], strided: true, seed: edges,
     inputs: {selfRef: {specials: [nan, inf, -inf]}, end: {}, weight: {range: [0, 1]}}}
  - {name: long_lerps, op: Lerps, shape: [3, 129], strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf]}, end: {}}, params: {weight: 0.25}}
  - {name: long_inplace_lerps, op: InplaceLerps, shape: [3, 129], strided: true, seed: edges,
     inputs: {selfRef: {specials: [nan, inf, -inf]}, end: {}}, params: {weight: 0.25}}
  - {name: long_fused_mul_add_n, op: FusedMulAddN, dtype: fp16, strided: true, seed: edges,
     inputs: {x1: {specials: [nan, inf, -inf], shape: [3, 129]}, x2: {shape: [3, 129]},
     x3: {shape: [1], range: [2, 5]}}}
  - {name: long_add_mat_mat_elements_plus, op: AddMatMatElementsPlus, dtype: fp16, strided: true, seed: edges,
     inputs: {c: {specials: [nan, inf, -inf], shape: [3, 129]}, a: {shape: [3, 1]}, b: {shape: [3, 129]},
     beta: {shape: [1]}, alpha: {shape: [1]}}}
  - {name: long_clamp, matrix: {op: [Clamp, Hardtanh]}, dtype: fp16, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [3, 129]}}, params: {clipValueMin: -1.5, clipValueMax: 2}}
  - {name: long_inplace_hardtanh, op: InplaceHardtanh, dtype: fp16, strided: true, seed: edges,
     inputs: {selfRef: {specials: [nan, inf, -inf], shape: [3, 129]}}, params: {clipValueMin: -1.5, clipValueMax: 2}}
  - {name: long_clamp_min, op: ClampMin, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [3, 129]}}, params: {clipValueMin: -1}}
  - {name: long_clamp_max, op: ClampMax, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf], shape: [3, 129]}}, params: {clipValueMax: -1}}
  - {name: long_inplace_clamp_max, op: InplaceClampMax, strided: true, seed: edges,
     inputs: {selfRef: {specials: [nan, inf, -inf], shape: [3, 129]}}, params: {clipValueMax: -1}}
  - {name: long_clamp_tensor, op: ClampTensor, shape: [3, 129], strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf]}, clipValueMin: null, clipValueMax: {range: [-1, 4]}}}
  - {name: long_clamp_min_tensor, op: ClampMinTensor, shape: [3, 129], dtype: fp16, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf]}, clipValueMin: {}}}
  - {name: long_clamp_max_tensor, op: ClampMaxTensor, shape: [3, 129], dtype: fp16, strided: true, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf]}, max: {}}}
  - {name: long_inplace_clamp_min_tensor, op: InplaceClampMinTensor, shape: [3, 129], strided: true, seed: edges,
     inputs: {selfRef: {specials: [nan, inf, -inf]}, clipValueMin: {}}}
  - {name: long_inplace_clamp_max_tensor, op: InplaceClampMaxTensor, shape: [3, 129], strided: true, seed: edges,
     inputs: {selfRef: {specials: [nan, inf, -inf]}, max: {}}}
  - {name: long_swhere, op: SWhere, dtype: bool, strided: true, seed: edges, inputs: {condition: {shape: [3, 129],
     range: [0, 1]}, self: {shape: [3, 129], dtype: fp16}, other: {shape: [129], dtype: fp16}}}
  - {name: long_add_n, matrix: {op: [AddN, Sum, MaxN, MinN]}, dtype: fp16, strided: true, seed: edges,
     inputs: {tensors: {specials: [nan, inf, -inf], shapes: [[3, 129], [3, 129], [3, 129]]}}}
  - {name: large_addcmul, op: Addcmul, dtype: int64, seed: edges, inputs: {self: {shape: [3, 37],
     range: [-33554432, 33554432]}, tensor1: {shape: [37], range: [-33554432, 33554432]}, tensor2: {shape: [3, 1],
     range: [-33554432, 33554432]}}, params: {value: 4}}
  - {name: large_inplace_addcmul, op: InplaceAddcmul, dtype: int32, seed: edges,
     inputs: {selfRef: {range: [-33554432, 33554432]}, tensor1: {}, tensor2: {range: [1, 4]}}, params: {value: -3}}
  - {name: large_fused_mul_add_n, op: FusedMulAddN, dtype: int32, seed: edges, inputs: {x1: {shape: [3, 37],
     range: [-33554432, 33554432]}, x2: {shape: [3, 37]}, x3: {shape: [1], range: [2, 5]}}}
  - {name: large_clamp, op: Clamp, dtype: int32, seed: edges,
     inputs: {self: {range: [-33554432, 33554432]}, clipValueMin: null}, params: {clipValueMax: 1}}
  - {name: large_clamp_min, op: ClampMin, dtype: int32, seed: edges, inputs: {self: {range: [-33554432, 33554432]}},
     params: {clipValueMin: -1}}
  - {name: large_clamp_max, op: ClampMax, dtype: int32, seed: edges, inputs: {self: {range: [-33554432, 33554432]}},
     params: {clipValueMax: -1}}
  - {name: large_inplace_clamp_max, op: InplaceClampMax, dtype: int32, seed: edges,
     inputs: {selfRef: {range: [-33554432, 33554432]}}, params: {clipValueMax: -1}}
  - {name: large_clamp_tensor, op: ClampTensor, dtype: int32, seed: edges, inputs: {self: {shape: [3, 37],
     range: [-33554432, 33554432]}, clipValueMin: {shape: [37], range: [-33554432, 33554432]}, clipValueMax: null}}
  - {name: large_clamp_min_tensor, op: ClampMinTensor, dtype: int64, seed: edges,
     inputs: {self: {range: [-33554432, 33554432]}, clipValueMin: {range: [-33554432, 33554432]}}}
  - {name: large_clamp_max_tensor, op: ClampMaxTensor, dtype: int64, seed: edges,
     inputs: {self: {range: [-33554432, 33554432]}, max: {range: [-33554432, 33554432]}}}
  - {name: large_inplace_clamp_min_tensor, op: InplaceClampMinTensor, dtype: int32, seed: edges,
     inputs: {selfRef: {range: [-33554432, 33554432]}, clipValueMin: {range: [-33554432, 33554432]}}}
  - {name: large_inplace_clamp_max_tensor, op: InplaceClampMaxTensor, dtype: int32, seed: edges,
     inputs: {selfRef: {range: [-33554432, 33554432]}, max: {range: [-33554432, 33554432]}}}
  - {name: large_add_n, matrix: {op: [AddN, Sum, MaxN, MinN]}, dtype: int32, seed: edges,
     inputs: {tensors: {shapes: [[3, 37], [3, 37], [3, 37]], range: [-33554432, 33554432]}}}
  - {name: not_finite_addcmul, matrix: {op: [Addcmul, Addcdiv]}, dtype: fp16, seed: edges,
     inputs: {self: {shape: [3, 37], specials: [nan, inf, -inf]}, tensor1: {shape: [37]}, tensor2: {shape: [3, 1],
     range: [1, 4]}}, params: {value: 0.5}}
  - {name: not_finite_inplace_addcmul, op: InplaceAddcmul, seed: edges,
     inputs: {selfRef: {specials: [nan, inf, -inf]}, tensor1: {}, tensor2: {range: [1, 4]}}, params: {value: 0.5}}
  - {name: zero_d_addcmul, matrix: {op: [Addcmul, Addcdiv]}, shape: [], dtype: fp16, tags: [degenerate],
     inputs: {self: {}, tensor1: {}, tensor2: {range: [1, 4]}}, params: {value: 0.5}}
  - {name: zero_d_inplace_addcmul, op: InplaceAddcmul, shape: [], tags: [degenerate],
     inputs: {selfRef: {}, tensor1: {}, tensor2: {range: [1, 4]}}, params: {value: 0.5}}
  - {name: one_addcmul, matrix: {op: [Addcmul, Addcdiv]}, dtype: fp16, tags: [degenerate],
     inputs: {self: {shape: [1, 1]}, tensor1: {shape: [1]}, tensor2: {shape: [1, 1], range: [1, 4]}},
     params: {value: 0.5}}
  - {name: one_inplace_addcmul, op: InplaceAddcmul, shape: [1, 1], tags: [degenerate],
     inputs: {selfRef: {}, tensor1: {}, tensor2: {range: [1, 4]}}, params: {value: 0.5}}
  - {name: empty_addcmul, matrix: {op: [Addcmul, Addcdiv]}, dtype: fp16, tags: [degenerate],
     inputs: {self: {shape: [0, 37]}, tensor1: {shape: [37]}, tensor2: {shape: [0, 1], range: [1, 4]}},
     params: {value: 0.5}}
  - {name: empty_inplace_addcmul, op: InplaceAddcmul, shape: [0, 37], tags: [degenerate],
     inputs: {selfRef: {}, tensor1: {}, tensor2: {range: [1, 4]}}, params: {value: 0.5}}
  - {name: large_quotient, op: Addcdiv, dtype: int64, params: {value: 4},
     inputs: {self: {range: [16777217, 33554432]}, tensor1: {}, tensor2: {range: [1, 4]}}}
  - name: one_transposed
    matrix:
      op: [InplaceAddcmul, InplaceAddcdiv]
      which: {self: {inputs.selfRef.strides: [1, 3]}, first: {inputs.tensor1.strides: [1, 3]},
              second: {inputs.tensor2.strides: [1, 3]}}
    inputs: {selfRef: {}, tensor1: {}, tensor2: {range: [1, 4]}}
    params: {value: 0.5}

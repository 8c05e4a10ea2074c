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

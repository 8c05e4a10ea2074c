# Matrix products. A cubeMathType other than 0 lets a device round fp32 inputs, so those cases use fp16.
defaults: {range: [-2, 2]}
cases:
  - name: mm
    op: Mm
    matrix: &modes
      mode:
        fp32: {dtype: fp32, params.cubeMathType: 0}
        bf16: {dtype: bf16, params.cubeMathType: 0}
        fp16: {dtype: fp16, params.cubeMathType: 1}
    inputs: {self: {shape: [5, 33]}, mat2: {shape: [33, 7]}}
  - {name: mv, op: Mv, matrix: *modes, inputs: {self: {shape: [19, 33]}, vec: {shape: [33]}}}
  - {name: bmm, op: BatchMatMul, matrix: *modes, inputs: {self: {shape: [3, 5, 17]}, mat2: {shape: [3, 17, 7]}}}
  - {name: broadcast, op: Matmul, matrix: *modes, inputs: {self: {shape: [2, 1, 5, 17]}, mat2: {shape: [3, 17, 7]}}}
  - {name: vector_first, op: Matmul, inputs: {self: {shape: [17]}, mat2: {shape: [3, 17, 7]}}, params: {cubeMathType: 0}}
  - name: addmm
    op: Addmm
    matrix: &factors
      factors:
        plain: {dtype: fp32, params: {beta: 1, alpha: 1, cubeMathType: 0}}
        scaled: {dtype: fp16, params: {beta: -0.5, alpha: 2.0, cubeMathType: 1}}
    inputs: {self: {shape: [7]}, <<: &matrices {mat1: {shape: [5, 17]}, mat2: {shape: [17, 7]}}}
  - {name: addmm_in_place, op: InplaceAddmm, matrix: *factors, inputs: {selfRef: {shape: [5, 7]}, <<: *matrices}}
  - name: addend_unread
    op: Addmm
    inputs: {self: {shape: [5, 7], value: nan}, <<: *matrices}
    params: {beta: 0, alpha: 1, cubeMathType: 0}
  - name: batches
    matrix: {op: [Baddbmm, Addbmm], <<: *factors}
    inputs: {self: {shape: [5, 7]}, <<: &batches {batch1: {shape: [3, 5, 17]}, batch2: {shape: [3, 17, 7]}}}
  - {name: baddbmm_in_place, op: InplaceBaddbmm, matrix: *factors, inputs: {selfRef: {shape: [3, 5, 7]}, <<: *batches}}
  - {name: addbmm_in_place, op: InplaceAddbmm, matrix: *factors, inputs: {selfRef: {shape: [5, 7]}, <<: *batches}}
  - {name: addmv, op: Addmv, matrix: *factors, inputs: &vectors {self: {shape: [19]}, mat: {shape: [19, 9]}, vec: {shape: [9]}}}
  - name: addmv_other_dtypes
    op: Addmv
    range: [0, 3]
    matrix: {dtype: [fp64, int8, int16, int32, int64, uint8]}
    inputs: *vectors
    params: {alpha: 2, beta: 3, cubeMathType: 0}
  - name: addmv_to_flags
    op: Addmv
    inputs: {<<: *vectors, self: {shape: [19], dtype: bool, range: [0, 1]}}
    params: {alpha: 2, beta: 3, cubeMathType: 0}
  - name: gemm
    op: Gemm
    matrix:
      form:
        plain: {dtype: fp32, params: {alpha: 1.0, beta: 0.5, transA: 0, transB: 1, cubeMathType: 0}}
        turned: {dtype: fp16, params: {alpha: -2.0, beta: 1.0, transA: 1, transB: 0, cubeMathType: 1}}
    shape: [9, 9]
    inputs: {A: {}, B: {}, C: {}}
  - name: outer
    op: Einsum
    matrix: {dtype: [fp16, uint16, uint32, uint64]}
    inputs: {tensors: {shapes: [[5], [7]], range: [0, 90]}}
    params: {equation: "a,b->ab"}
  - {name: inner, op: Einsum, inputs: {tensors: {shapes: [[2, 1, 3, 9], [2, 1, 3, 5, 9]]}}, params: {equation: "abcd,abced->abce"}}
  - name: unknown_mode
    op: Mm
    inputs: {self: {shape: [2, 3]}, mat2: {shape: [3, 2]}}
    params: {cubeMathType: 9}
    expect: {status: 161002}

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

  # Edges: long rows in views, integers beyond fp32, NaN and infinities, and the smallest shapes.
  - {name: long_mm, op: Mm, strided: true, seed: edges, inputs: {self: {shape: [5, 129]}, mat2: {shape: [129, 7]}},
     params: {cubeMathType: 0}}
  - {name: long_mv, op: Mv, strided: true, seed: edges, inputs: {self: {shape: [19, 129]}, vec: {shape: [129]}},
     params: {cubeMathType: 0}}
  - {name: long_batch_mat_mul, op: BatchMatMul, strided: true, seed: edges,
     inputs: {self: {shape: [3, 5, 129]}, mat2: {shape: [3, 129, 7]}}, params: {cubeMathType: 0}}
  - {name: long_matmul, op: Matmul, strided: true, seed: edges,
     inputs: {self: {shape: [2, 1, 5, 129]}, mat2: {shape: [3, 129, 7]}}, params: {cubeMathType: 0}}
  - {name: long_addmm, op: Addmm, strided: true, seed: edges,
     inputs: {mat1: {shape: [5, 129]}, mat2: {shape: [129, 7]}, self: {shape: [7]}},
     params: {beta: 1, alpha: 1, cubeMathType: 0}}
  - {name: long_inplace_addmm, op: InplaceAddmm, strided: true, seed: edges,
     inputs: {mat1: {shape: [5, 129]}, mat2: {shape: [129, 7]}, selfRef: {shape: [5, 7]}},
     params: {beta: 1, alpha: 1, cubeMathType: 0}}
  - {name: long_baddbmm, matrix: {op: [Baddbmm, Addbmm]}, strided: true, seed: edges,
     inputs: {batch1: {shape: [3, 5, 129]}, batch2: {shape: [3, 129, 7]}, self: {shape: [5, 7]}},
     params: {beta: 1, alpha: 1, cubeMathType: 0}}
  - {name: long_inplace_baddbmm, op: InplaceBaddbmm, strided: true, seed: edges,
     inputs: {batch1: {shape: [3, 5, 129]}, batch2: {shape: [3, 129, 7]}, selfRef: {shape: [3, 5, 7]}},
     params: {beta: 1, alpha: 1, cubeMathType: 0}}
  - {name: long_inplace_addbmm, op: InplaceAddbmm, strided: true, seed: edges,
     inputs: {batch1: {shape: [3, 5, 129]}, batch2: {shape: [3, 129, 7]}, selfRef: {shape: [5, 7]}},
     params: {beta: 1, alpha: 1, cubeMathType: 0}}
  - {name: long_addmv, op: Addmv, strided: true, seed: edges,
     inputs: {self: {shape: [129]}, mat: {shape: [129, 9]}, vec: {shape: [9]}},
     params: {beta: 1, alpha: 1, cubeMathType: 0}}
  - {name: long_gemm, op: Gemm, strided: true, seed: edges,
     inputs: {A: {shape: [9, 129]}, B: {shape: [9, 129]}, C: {shape: [9, 9]}},
     params: {alpha: 1.0, beta: 0.5, transA: 0, transB: 1, cubeMathType: 0}}
  - {name: long_einsum, op: Einsum, dtype: fp16, strided: true, seed: edges,
     inputs: {tensors: {shapes: [[129], [7]], range: [0, 90]}}, params: {equation: 'a,b->ab'}}
  - {name: large_addmv, op: Addmv, dtype: int32, seed: edges, inputs: {self: {shape: [19],
     range: [-33554432, 33554432]}, mat: {shape: [19, 9], range: [0, 3]}, vec: {shape: [9], range: [0, 3]}},
     params: {alpha: 2, beta: 3, cubeMathType: 0}}
  - {name: large_einsum, op: Einsum, dtype: int64, seed: edges,
     inputs: {tensors: {shapes: [[5], [7]], range: [-33554432, 33554432]}}, params: {equation: 'a,b->ab'}}
  - {name: not_finite_mm, op: Mm, seed: edges,
     inputs: {self: {shape: [5, 33], specials: [nan, inf, -inf]}, mat2: {shape: [33, 7]}}, params: {cubeMathType: 0}}
  - {name: not_finite_mv, op: Mv, seed: edges,
     inputs: {self: {shape: [19, 33], specials: [nan, inf, -inf]}, vec: {shape: [33]}}, params: {cubeMathType: 0}}
  - {name: not_finite_batch_mat_mul, op: BatchMatMul, seed: edges,
     inputs: {self: {shape: [3, 5, 17], specials: [nan, inf, -inf]}, mat2: {shape: [3, 17, 7]}},
     params: {cubeMathType: 0}}
  - {name: one_mm, op: Mm, shape: [1, 1], tags: [degenerate], inputs: {self: {}, mat2: {}}, params: {cubeMathType: 0}}
  - {name: one_mv, op: Mv, tags: [degenerate], inputs: {self: {shape: [1, 1]}, vec: {shape: [1]}},
     params: {cubeMathType: 0}}
  - {name: one_batch_mat_mul, op: BatchMatMul, shape: [1, 1, 1], tags: [degenerate], inputs: {self: {}, mat2: {}},
     params: {cubeMathType: 0}}
  - {name: empty_mv, op: Mv, tags: [degenerate], inputs: {self: {shape: [0, 33]}, vec: {shape: [33]}},
     params: {cubeMathType: 0}}
  - {name: empty_batch_mat_mul, op: BatchMatMul, tags: [degenerate],
     inputs: {self: {shape: [0, 5, 17]}, mat2: {shape: [0, 17, 7]}}, params: {cubeMathType: 0}}
  - {name: empty_matmul, op: Matmul, tags: [degenerate],
     inputs: {self: {shape: [2, 1, 5, 17]}, mat2: {shape: [0, 17, 7]}}, params: {cubeMathType: 0}}
  - name: tiles  # one past a tile on each axis in turn, a last tile that is no multiple of 16, and a long fp16 sum
    matrix:
      op: [Mm, Matmul]
      dtype: [fp16, fp32]
      dims: {k129: {M: 17, K: 129, N: 19}, k200: {M: 64, K: 200, N: 128}, k4099: {M: 3, K: 4099, N: 5},
             m129: {M: 129, K: 17, N: 19}, n257: {M: 17, K: 16, N: 257}}
    inputs: {self: {shape: [M, K], range: [0, 2]}, mat2: {shape: [K, N], range: [0, 1]}}
    params: {cubeMathType: 0}
  - {name: batched_tiles, op: BatchMatMul, matrix: {dtype: [fp16, bf16]}, dims: {K: [129, 200]}, params: {cubeMathType: 0},
     inputs: {self: {shape: [2, 17, K], range: [0, 2]}, mat2: {shape: [2, K, 19], range: [0, 1]}}}
  - {name: added_tiles, op: Addmm, matrix: {dtype: [fp16, bf16]}, params: {alpha: 1, beta: 1, cubeMathType: 0},
     inputs: {mat1: {shape: [17, 129], range: [0, 2]}, mat2: {shape: [129, 19], range: [0, 1]}, self: {shape: [19]}}}
  - {name: no_axes, op: Mm, shape: [], inputs: {self: {}, mat2: {}}, params: {cubeMathType: 0}, expect: {status: 161002}}

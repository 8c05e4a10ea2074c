# Variances, histograms and divergences.
defaults: {shape: [3, 5, 37]}
cases:
  - name: moments
    matrix:
      op: [Std, StdMeanCorrection, VarCorrection, VarMean]
      over:
        last: {dtype: fp16, params.dim: [-1], params.correction: 1, params.keepdim: false}
        outer: {dtype: bf16, params.dim: [0, 1], params.correction: 0, params.keepdim: true}
        all: {dtype: fp32, params.dim: null, params.correction: 2, params.keepdim: false}
    inputs: {self: {}}
  - name: infinite_mean
    op: VarMean
    inputs: {self: {specials: [inf]}}
    params: {dim: [0], correction: 1, keepdim: false}
  - name: variance
    op: Var
    matrix:
      over:
        last: {dtype: fp16, params.dim: [-1], params.unbiased: true, params.keepdim: false}
        first: {dtype: bf16, params.dim: [0], params.unbiased: false, params.keepdim: true}
        all: {dtype: fp32, params.dim: null, params.unbiased: true, params.keepdim: false}
    inputs: {self: {}}
  - name: channels
    op: BatchNormStats
    matrix: {dtype: [fp16, bf16, fp32], params.eps: [1e-5, 0.5]}
    inputs: {input: {}}
  - name: histogram
    op: Histc
    matrix:
      of:
        given_range: {dtype: fp32, params.bins: 7, params.min: -3, params.max: 4}
        own_range: {dtype: fp16, params.bins: 11, params.min: 0, params.max: 0}
        whole: {dtype: int32, params.bins: 5, params.min: -4.5, params.max: 5.5}
    inputs: {self: {}}
  - name: count
    op: Bincount
    tags: ["fixed:magnitude"]  # its values are positions in the output
    matrix:
      of:
        plain: {inputs.self.dtype: int64, inputs.weights: null, params.minlength: 0}
        padded: {inputs.self.dtype: uint8, inputs.weights: null, params.minlength: 13}
        weighted: {inputs.self.dtype: int16, params.minlength: 3}
        narrow: {inputs.self.dtype: int8, params.minlength: 11}
    shape: [111]
    inputs: {self: {range: [0, 10]}, weights: {}}
  - name: divergence
    op: KlDiv
    matrix: {params.reduction: [0, 1, 2, 3], params.logTarget: [false, true]}
    inputs: {self: {range: [-4, -1]}, target: {range: [0.1, 1]}}

  - name: no_bins
    op: Histc
    inputs: {self: {}}
    params: {bins: 0, min: 0, max: 1}
    expect: {status: 161002}

  # Edges: long rows in views, integers beyond fp32, NaN and infinities, and the smallest shapes.
  - {name: long_std, matrix: {op: [Std, StdMeanCorrection, VarCorrection, VarMean]}, dtype: fp16, strided: true,
     seed: edges, inputs: {self: {shape: [3, 5, 129]}}, params: {dim: [-1], correction: 1, keepdim: false}}
  - {name: long_var, op: Var, dtype: fp16, strided: true, seed: edges, inputs: {self: {shape: [3, 5, 129]}},
     params: {dim: [-1], unbiased: true, keepdim: false}}
  - {name: long_batch_norm_stats, op: BatchNormStats, dtype: fp16, strided: true, seed: edges,
     inputs: {input: {shape: [3, 5, 129]}}, params: {eps: 1.0e-05}}
  - {name: long_histc, op: Histc, strided: true, seed: edges, inputs: {self: {shape: [3, 5, 129]}},
     params: {bins: 7, min: -3, max: 4}}
  - {name: long_bincount, op: Bincount, dtype: int64, strided: true, seed: edges,
     inputs: {self: {shape: [129], range: [0, 10]}, weights: null}, params: {minlength: 0}}
  - {name: long_kl_div, op: KlDiv, shape: [3, 5, 129], strided: true, seed: edges,
     inputs: {self: {range: [-4, -1]}, target: {range: [0.1, 1]}}, params: {reduction: 0, logTarget: false}}
  - {name: large_histc, op: Histc, dtype: int32, seed: edges, inputs: {self: {range: [-33554432, 33554432]}},
     params: {bins: 11, min: 0, max: 0}}
  - {name: not_finite_std, matrix: {op: [Std, StdMeanCorrection, VarCorrection]}, dtype: fp16, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf]}}, params: {dim: [-1], correction: 1, keepdim: false}}
  - {name: zero_d_std, matrix: {op: [Std, StdMeanCorrection, VarCorrection]}, dtype: fp16, tags: [degenerate],
     inputs: {self: {shape: []}}, params: {dim: [-1], correction: 1, keepdim: false}}
  - {name: one_std, matrix: {op: [Std, StdMeanCorrection, VarCorrection]}, dtype: fp16, tags: [degenerate],
     inputs: {self: {shape: [1, 1, 1]}}, params: {dim: [-1], correction: 1, keepdim: false}}
  - {name: empty_std, matrix: {op: [Std, StdMeanCorrection, VarCorrection]}, dtype: fp16, tags: [degenerate],
     inputs: {self: {shape: [0, 5, 37]}}, params: {dim: [-1], correction: 1, keepdim: false}}
  - {name: close_large_histc, op: Histc, inputs: {self: {dtype: int32, range: [16777217, 16777240]}},
     params: {bins: 11, min: 0, max: 0}}
  - {name: infinite_channels, op: BatchNormStats, inputs: {input: {specials: [inf]}}, params: {eps: 1e-5}}

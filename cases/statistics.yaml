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

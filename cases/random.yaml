# Random operators, judged by their distribution.
defaults: {shape: [41, 99], standard: random_bm}
cases:
  - name: bernoulli
    op: Bernoulli
    matrix: {dtype: [fp16, bf16, fp64, int8, int16, int32, int64, uint8, bool]}
    inputs: {self: {}}
    params: {prob: 0.3, seed: 7, offset: 0}
  - {name: bernoulli_likely, op: Bernoulli, inputs: {self: {}}, params: &likely {prob: 0.8, seed: 11, offset: 8}}
  - {name: bernoulli_in_place, op: InplaceBernoulli, matrix: {params: [*likely, {prob: 0.5, seed: 7, offset: 0}]}, inputs: {selfRef: {}}}
  - name: chances
    op: BernoulliTensor
    matrix: &streams {params: [{seed: 7, offset: 0}, {seed: 11, offset: 8}]}
    inputs: {self: {}, prob: &chances {range: [0, 0.6]}}
  - {name: chances_in_place, op: InplaceBernoulliTensor, matrix: *streams, inputs: {selfRef: {}, prob: *chances}}

  # Edges: long rows in views, integers beyond fp32, NaN and infinities, and the smallest shapes.
  - {name: long_bernoulli, op: Bernoulli, dtype: fp16, strided: true, seed: edges, inputs: {self: {shape: [41, 129]}},
     params: {prob: 0.3, seed: 7, offset: 0}}
  - {name: long_inplace_bernoulli, op: InplaceBernoulli, strided: true, seed: edges,
     inputs: {selfRef: {shape: [41, 129]}}, params: {prob: 0.8, seed: 11, offset: 8}}
  - {name: long_bernoulli_tensor, op: BernoulliTensor, shape: [41, 129], strided: true, seed: edges,
     inputs: {self: {}, prob: {range: [0, 0.6]}}, params: {seed: 7, offset: 0}}
  - {name: long_inplace_bernoulli_tensor, op: InplaceBernoulliTensor, shape: [41, 129], strided: true, seed: edges,
     inputs: {selfRef: {}, prob: {range: [0, 0.6]}}, params: {seed: 7, offset: 0}}
  - {name: large_bernoulli, op: Bernoulli, dtype: int32, seed: edges, inputs: {self: {range: [-33554432, 33554432]}},
     params: {prob: 0.3, seed: 7, offset: 0}}
  - {name: not_finite_bernoulli, op: Bernoulli, dtype: fp16, seed: edges, inputs: {self: {specials: [nan, inf, -inf]}},
     params: {prob: 0.3, seed: 7, offset: 0}}
  - {name: not_finite_inplace_bernoulli, op: InplaceBernoulli, seed: edges,
     inputs: {selfRef: {specials: [nan, inf, -inf]}}, params: {prob: 0.8, seed: 11, offset: 8}}
  - {name: not_finite_bernoulli_tensor, op: BernoulliTensor, seed: edges,
     inputs: {self: {specials: [nan, inf, -inf]}, prob: {range: [0, 0.6]}}, params: {seed: 7, offset: 0}}
  - {name: zero_d_bernoulli, op: Bernoulli, dtype: fp16, tags: [degenerate], inputs: {self: {shape: []}},
     params: {prob: 0.3, seed: 7, offset: 0}}
  - {name: zero_d_inplace_bernoulli, op: InplaceBernoulli, tags: [degenerate], inputs: {selfRef: {shape: []}},
     params: {prob: 0.8, seed: 11, offset: 8}}
  - {name: zero_d_bernoulli_tensor, op: BernoulliTensor, shape: [], tags: [degenerate],
     inputs: {self: {}, prob: {range: [0, 0.6]}}, params: {seed: 7, offset: 0}}
  - {name: one_bernoulli, op: Bernoulli, dtype: fp16, tags: [degenerate], inputs: {self: {shape: [1, 1]}},
     params: {prob: 0.3, seed: 7, offset: 0}}
  - {name: one_inplace_bernoulli, op: InplaceBernoulli, tags: [degenerate], inputs: {selfRef: {shape: [1, 1]}},
     params: {prob: 0.8, seed: 11, offset: 8}}
  - {name: one_bernoulli_tensor, op: BernoulliTensor, shape: [1, 1], tags: [degenerate],
     inputs: {self: {}, prob: {range: [0, 0.6]}}, params: {seed: 7, offset: 0}}
  - {name: empty_bernoulli, op: Bernoulli, dtype: fp16, tags: [degenerate], inputs: {self: {shape: [0, 99]}},
     params: {prob: 0.3, seed: 7, offset: 0}}
  - {name: empty_inplace_bernoulli, op: InplaceBernoulli, tags: [degenerate], inputs: {selfRef: {shape: [0, 99]}},
     params: {prob: 0.8, seed: 11, offset: 8}}
  - {name: empty_bernoulli_tensor, op: BernoulliTensor, shape: [0, 99], tags: [degenerate],
     inputs: {self: {}, prob: {range: [0, 0.6]}}, params: {seed: 7, offset: 0}}
  - {name: no_input, op: Bernoulli, inputs: {self: null}, params: *likely, expect: {status: 161001}}

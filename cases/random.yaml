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

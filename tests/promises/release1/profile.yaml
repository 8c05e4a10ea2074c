version: 1
backend: emu
seed: 7
repeat: 2
max-elements: 1e6
standards: {default: single_bm}

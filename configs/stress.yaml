# Hunts for races and stride bugs: every input non-contiguous, and five runs that must agree bit for bit.
version: 1
strided: true
repeat: 5

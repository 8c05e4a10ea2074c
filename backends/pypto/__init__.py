"""PyPTO kernels, run by the real `pypto` package: in its graph verifier on a CPU, or on the board."""

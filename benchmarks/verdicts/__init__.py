"""Right and wrong kernels, on which bench_verdicts.py measures how often `strict` errs."""

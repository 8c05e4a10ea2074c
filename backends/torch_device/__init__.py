"""The `torch:DEVICE` backends, which run a case through torch instead of aclnn."""

"""aclnn on an Ascend NPU, through ctypes."""

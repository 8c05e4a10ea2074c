"""Case files of TTK, the CANN operator test kit, in its aclnn mode."""

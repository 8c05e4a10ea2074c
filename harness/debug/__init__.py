"""Explaining one failure: its diagnosis, its smallest form, and its tensors on disk."""

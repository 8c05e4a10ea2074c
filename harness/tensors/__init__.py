"""Tensors on the host: drawing them, their files, and nested results."""

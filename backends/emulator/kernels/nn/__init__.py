"""Kernels for neural-network operators, and for those that only move data."""

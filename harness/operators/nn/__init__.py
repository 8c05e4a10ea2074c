"""Goldens of the neural-network operators, and of those that only move data."""

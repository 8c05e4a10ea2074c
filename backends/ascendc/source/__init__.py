"""Operator source as it lies on disk. Text is searched here only to learn which files to build."""

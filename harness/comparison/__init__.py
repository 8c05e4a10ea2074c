"""Judging an output against its golden."""

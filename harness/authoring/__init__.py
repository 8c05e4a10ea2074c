"""`harness new`: a first suite, from an operator's header or source."""

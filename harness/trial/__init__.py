"""One case, from its inputs to its verdict."""

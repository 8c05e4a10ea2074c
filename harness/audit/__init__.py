"""Finding what a suite cannot catch: wrong outputs that its cases accept, and what it never tries."""

"""The case model, and reading it from files. Nothing here imports torch or runs a file's text."""

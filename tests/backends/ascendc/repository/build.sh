# Marks the root of a repository.

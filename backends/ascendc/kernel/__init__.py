"""The kernel side of an operator: what its source declares, and the build of one variant of it."""

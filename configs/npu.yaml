# The merge gate for a machine with an NPU. It refuses to run anywhere else.
version: 1
require_backend: cann
fail_unverified: true
strict_xfail: true
repeat: 2

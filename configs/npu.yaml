# The merge gate for a machine with an NPU. It refuses to run anywhere else.
version: 1
require_backend: cann
fail_unverified: true
strict_xfail: true
repeat: 2
# Cases with this tag use dtypes that only Ascend 950 takes. Remove the line on that chip.
exclude_tags: [ascend950]

# A merge gate: green only when every case that should be checked was checked.
version: 1
fail_unverified: true
strict_xfail: true
# An NPU job adds `--require-backend cann`, or sets it here, so that it can never go green on the emulator.
require_backend: null

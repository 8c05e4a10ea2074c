"""The CI gate: baselines, and joining shards."""

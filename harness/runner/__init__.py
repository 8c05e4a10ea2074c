"""Running cases: one case on a workbench, many in a pool of worker processes, a whole run in a session."""

"""Names for goldens, device executors, kernels and standards, and the plugins that supply them."""

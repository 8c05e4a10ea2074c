"""The host side of an operator: its definition, shape inference and tiling."""

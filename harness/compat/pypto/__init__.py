"""PyPTO's TestBuilder tests as cases."""

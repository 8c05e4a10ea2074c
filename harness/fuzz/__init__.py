"""`harness fuzz`: variants of a suite's cases, and the failures among them."""

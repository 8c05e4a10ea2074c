"""Ascend C operators, built from their source and run on a model of the chip."""

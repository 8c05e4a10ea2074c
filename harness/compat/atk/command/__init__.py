"""The commands `harness atk`, `harness gen` and `harness convert`."""

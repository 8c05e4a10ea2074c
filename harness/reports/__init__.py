"""A run's results on disk and in the terminal."""

"""ATK's design files, expanded to cases."""

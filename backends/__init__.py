"""What computes the device side. Installed as `harness.backends`."""

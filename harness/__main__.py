from harness.cli import script

script()

"""ATK's case JSON and plugin interface, on top of the core's case model and call path."""

"""Other tools' file formats and plugin interfaces. The core reaches them only through entry points."""

"""The catalog, commits and maintenance."""

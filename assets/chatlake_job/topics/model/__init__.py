"""The code that runs in the topic runtime's own process, and may import its packages."""

"""NumPy, imported only when needed: large planning, and many runs in lock step."""

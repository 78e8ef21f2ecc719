"""Typed text to nodes, rows, names and numbers, with errors that point at the line."""

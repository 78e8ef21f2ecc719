"""Forced and drawn experience; running; the value of a quantity at a moment."""

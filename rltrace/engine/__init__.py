"""Replaying a scenario: its frames, and the value of a quantity at a moment."""

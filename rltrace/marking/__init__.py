"""Marking answer sheets: one slip costs one mark, and rounding costs none."""

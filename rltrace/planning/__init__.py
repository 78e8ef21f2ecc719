"""Solving a known world: in fractions while they stay short, and then with SciPy."""

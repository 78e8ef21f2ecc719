"""Parsed documents to scenarios and experiments."""

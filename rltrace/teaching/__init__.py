"""Expectations, mistakes, questions, marking, worksheets and theory."""

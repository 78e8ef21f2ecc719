"""`make bench`. Every figure is set against a reference that is timed in the same run."""

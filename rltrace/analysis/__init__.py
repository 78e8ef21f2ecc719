"""What theory says about a run, and how runs differ."""

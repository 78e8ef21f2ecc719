"""Which mistake gives a number, and the verdict on one answer."""

"""One thin file a command."""

import gc

# A run makes many small objects and hardly any cycles. So does loading Typer, which comes after this.
gc.set_threshold(100_000, 20, 100)

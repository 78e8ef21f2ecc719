"""One pseudocode box a file. Each update formula is in rules.py, once."""

import sys
import tempfile
from contextlib import chdir
from importlib import import_module

PARTS = ("replay", "planning", "simulate", "marking", "commands", "growth")

for part in sys.argv[1:] or PARTS:
    module = import_module(f"tests.bench.{part}")
    print(f"\n{module.__doc__}")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        module.main()

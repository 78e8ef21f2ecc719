import compileall
import sys
import tempfile
from contextlib import chdir
from importlib import import_module
from pathlib import Path

import rltrace

PARTS = ("replay", "planning", "simulate", "marking", "fairness", "commands", "growth")

# An installed copy is compiled, whatever the environment says about writing bytecode.
compileall.compile_dir(Path(rltrace.__file__).parent, quiet=1)
for part in sys.argv[1:] or PARTS:
    module = import_module(f"tests.bench.{part}")
    print(f"\n{module.__doc__}")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        module.main()

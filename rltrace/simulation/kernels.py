"""Compiled functions, kept on disk. Loading one takes llvmlite alone, which starts far sooner than Numba."""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
from llvmlite import binding as llvm
from platformdirs import user_cache_path

from rltrace.simulation.structs import Shape

_CHECKSUM = hashlib.sha256().digest_size
# Each kernel has its address here, and what keeps it in memory.
_LOADED: dict[tuple[object, Shape], tuple[int, object]] = {}


@cache
def _edition() -> bytes:
    """Machine code is only good for the sources and the processor that it was made for."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    computer = (
        sys.platform,
        llvmlite.__version__,
        llvm.get_host_cpu_name(),
        llvm.get_host_cpu_features().flatten(),
    )
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.parent.rglob("*.py")))
    return hashlib.sha256(repr(computer).encode() + sources).digest()


def _load(path: Path) -> tuple[int, object] | None:
    """A file holds a checksum, a line each for the entry point and for what it needs, and machine code."""
    try:
        saved = path.read_bytes()
    except OSError:
        return None
    if saved[:_CHECKSUM] != _checksum(path, saved[_CHECKSUM:]):
        return None
    name, needs_numba, code = saved[_CHECKSUM:].split(b"\n", 2)
    if needs_numba:
        from rltrace.simulation import compiler

        compiler.offer_numbas_functions()
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    address = engine.get_function_address(name.decode())
    return (address, engine) if address else None


def _checksum(path: Path, content: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + content).digest()


def _compile(function: Any, shape: Shape, path: Path) -> tuple[int, object]:
    from rltrace.simulation import compiler

    made = compiler.compiled(function, shape)
    needs = b"numba" if compiler.calls_numba(made) else b""
    content = b"\n".join([made.native_name.encode(), needs, compiler.object_code(made)])
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(_checksum(path, content) + content)
    return made.address, made


def address_of(function: Any, shape: Shape, announce: Callable[[], None]) -> int:
    """`announce` is called before the wait, if the function has to be compiled."""
    if (function, shape) not in _LOADED:
        digest = hashlib.sha256(_edition() + repr((function.__module__, shape)).encode()).hexdigest()[:24]
        path = user_cache_path("rltrace", appauthor=False) / f"{function.__qualname__}-{digest}.bin"
        if not (kernel := _load(path)):
            announce()
            kernel = _compile(function, shape, path)
        _LOADED[function, shape] = kernel
    return _LOADED[function, shape][0]

"""Replay tabular reinforcement-learning traces, with the arithmetic of every update."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rltrace.api import InputError, Replay, load, replay, simulate, world_from_arrays, world_from_gym

__version__ = "0.1.0"
__all__ = ["InputError", "Replay", "load", "replay", "simulate", "world_from_arrays", "world_from_gym"]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that a command pays only for the modules that it needs.
    if name in __all__:
        from rltrace import api

        return getattr(api, name)
    raise AttributeError(f"module 'rltrace' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

"""What a planning method may ask for.

A backup is written for one state. It runs on fractions, on Terms to show its working, and in a large world
on all states at once.
"""

from collections.abc import Callable
from typing import Any, Protocol

from rltrace.stores.storage import Value

Policy = Any
StateValues = Any


class LookAheads(Protocol):
    """Q(s,·)."""

    def max(self) -> Value: ...

    def average(self, π: Policy) -> Value: ...


class State(Protocol):
    def expected(self, target: Callable[[Value, Any], Value]) -> Any:
        """For each action, Σ p·target(r, s′) over its outcomes."""


Backup = Callable[[State, StateValues, Value, Policy], Value]


class Planner(Protocol):
    policy: Policy  # the scenario's `policy` or `initial_policy`, or else the uniform one
    is_told_when_to_stop: bool

    def next_sweep(self) -> bool: ...

    def sweep(self, backup: Backup, π: Policy = None) -> None:
        """V(s) := backup(s), in every state."""

    def solve(self, backup: Backup, π: Policy = None) -> None:
        """Goes straight to the V that the backup leaves as it is."""

    def improve(self, π: Policy) -> Policy | None:
        """The policy that is greedy in the look-aheads, or None if no action changes."""

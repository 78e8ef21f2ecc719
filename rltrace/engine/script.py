"""Holding a forced episode against the world: what may happen, given what is forced."""

from collections.abc import Sequence
from typing import Protocol

from rltrace.model.episode import Episode, Turn
from rltrace.model.errors import InputError, listed
from rltrace.model.numbers import in_full
from rltrace.model.policy import Row
from rltrace.model.world import Outcome, World


class Player(Protocol):
    """Somebody who fills in the places that an episode leaves to chance. None leaves one to the draw."""

    def start(self) -> str | None: ...

    def action(self, state: str, policy: Row | None) -> str | None: ...

    def outcome(self, state: str, action: str) -> Turn | None: ...


def describe(outcome: Outcome) -> str:
    reward = in_full(outcome.reward)
    reward = f"normal({reward}, {in_full(outcome.spread)})" if outcome.spread else reward
    return f"{reward}, {outcome.next_state}"


def possible_outcomes(world: World, s: str, a: str, turn: Turn, episode: Episode) -> Sequence[Outcome]:
    """The outcomes that agree with the forced reward and next state."""
    outcomes = world.outcomes(s, a)
    # An episode that stops after a reward has ended, in whichever terminal state.
    any_end = turn.next_state is not None and turn.item + 2 >= len(episode.items) > 0
    arriving = [
        o
        for o in outcomes
        if turn.next_state in (None, o.next_state) or (any_end and o.next_state not in world.legal)
    ]
    possible = [o for o in arriving if turn.reward is None or o.spread or o.reward == turn.reward]
    if not possible:
        pair = ", ".join(filter(None, (s, a)))
        reward = "?" if turn.reward is None else in_full(turn.reward)
        raise InputError(
            f"the world's transitions rule out the outcome {reward}, {turn.next_state or '?'} after {pair}",
            episode.place_of(turn.item + (1 if arriving else 2)),
            f"They allow: {listed((f'({describe(o)})' for o in outcomes), 6)}.",
        )
    return possible


def check_legal(world: World, s: str, action: str, episode: Episode, item: int) -> None:
    if action not in world.legal[s]:
        mend = f"The actions in {s} are {listed(world.legal[s])}. Force the state too, or write ? here."
        raise InputError(f"'{action}' cannot be taken in {s}, which was drawn", episode.place_of(item), mend)


def check_nothing_left(episode: Episode, turns_done: int, s: str) -> None:
    """A drawn terminal state must not leave forced items over."""
    for turn in episode.turns[turns_done:]:
        if turn.action or turn.reward is not None or turn.next_state is not None:
            cause = f"the episode has ended in {s}, which was drawn, but more is forced"
            mend = "Force the next state, or leave the rest to chance with ..."
            raise InputError(cause, episode.place_of(turn.item), mend)

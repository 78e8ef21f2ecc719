"""What happens to a replay's agent: forced episodes first, and then drawn ones."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Protocol

from rltrace.engine.chance import Distributions, Streams, needs_model, outcome_distribution
from rltrace.model import limits
from rltrace.model.episode import Ending, Episode, Turn
from rltrace.model.errors import InputError, listed
from rltrace.model.events import Choice, Drawn, EpisodeEnd, Frame, Transition
from rltrace.model.method import NamedDraw
from rltrace.model.numbers import Number, in_full
from rltrace.model.policy import Row
from rltrace.model.scenario import Scenario
from rltrace.model.world import Outcome

DRAWN = Episode()
_FREE = Turn()


class Player(Protocol):
    """Somebody who fills in the places that an episode leaves to chance. None leaves one to the draw."""

    def start(self) -> str | None: ...

    def action(self, state: str, policy: Row | None) -> str | None: ...

    def outcome(self, state: str, action: str) -> Turn | None: ...


def reward_text(outcome: Outcome) -> str:
    reward = in_full(outcome.reward)
    return f"normal({reward}, {in_full(outcome.spread)})" if outcome.spread else reward


def describe(outcome: Outcome) -> str:
    return f"{reward_text(outcome)}, {outcome.next_state}"


def too_many_steps(scenario: Scenario) -> InputError:
    cause = f"the run passes the limit of {limits.STEPS:,} steps"
    return InputError(cause, scenario.places.get("sample"), "Draw fewer episodes, or set max_steps.")


def impossible_draw(scenario: Scenario, draw: NamedDraw, position: int) -> InputError:
    """The position counts from 1."""
    value: Any = draw.show(scenario[draw.key][position - 1])
    cause = f"{value}, number {position} of {draw.key.name}, {draw.impossible}"
    return InputError(cause, scenario.places.get(draw.key.name), "Change it, or end the list before it.")


class Experience:
    """One episode at a time, held against the world: what may happen, given what is forced."""

    def __init__(self, scenario: Scenario, chances: Distributions, streams: Streams) -> None:
        self.scenario, self.world, self.chances, self.streams = scenario, scenario.world, chances, streams
        self.player: Player | None = None
        self.episode, self.turns_done = DRAWN, 0

    def start(self, episode: Episode) -> str:
        self.episode, self.turns_done = episode, 0
        start = self.player.start() if self.player and episode.start is None else episode.start
        return self.chances.start.draw(self.streams.uniform) if start is None else start

    def forced_action(self, s: str) -> str | None:
        episode = self.episode
        if self.turns_done < len(episode.turns):
            action, _, _, item = episode.turns[self.turns_done]
        else:
            is_last = self.turns_done == len(episode.turns)
            action, item = episode.next_action if is_last else None, len(episode.items) - 1
        if action is not None and action not in (legal := self.world.legal[s]):
            mend = f"The actions in {s} are {listed(legal)}. Force the state too, or write ? here."
            raise InputError(
                f"'{action}' cannot be taken in {s}, which was drawn", episode.place_of(item), mend
            )
        return action

    def outcome(self, s: str, a: str) -> tuple[Number, str]:
        """A reward is a float only if it is drawn from a normal distribution, or was forced as one."""
        turns, done = self.episode.turns, self.turns_done
        turn, self.turns_done = turns[done] if done < len(turns) else _FREE, done + 1
        if self.player and turn.reward is None:
            turn = self.player.outcome(s, a) or turn
        if turn.reward is None and turn.next_state is None:
            distribution = self.chances.outcomes[s, a]
        elif self.world.transitions and (self.episode.place or None in turn):
            possible = self._possible_outcomes(s, a, turn)
            if turn.reward is not None and turn.next_state is not None:
                return turn.reward, possible[0].next_state
            distribution = outcome_distribution(possible)
        elif turn.reward is not None and turn.next_state is not None:
            return turn.reward, turn.next_state
        else:
            raise needs_model(self.world)
        _, reward, s2, spread = distribution.draw(self.streams.uniform)
        if turn.reward is not None:
            return turn.reward, s2
        return float(reward) + float(spread) * self.streams.normal() if spread else reward, s2

    def _possible_outcomes(self, s: str, a: str, turn: Turn) -> Sequence[Outcome]:
        """The outcomes that agree with the forced reward and next state."""
        outcomes = self.chances.outcomes[s, a].items
        # An episode that stops after a reward has ended, in whichever terminal state.
        any_end = turn.next_state is not None and turn.item + 2 >= len(self.episode.items) > 0
        arriving = [
            o
            for o in outcomes
            if turn.next_state in (None, o.next_state) or (any_end and o.next_state not in self.world.legal)
        ]
        possible = [o for o in arriving if turn.reward is None or o.spread or o.reward == turn.reward]
        if not possible:
            pair, following = ", ".join(filter(None, (s, a))), turn.next_state or "?"
            reward = "?" if turn.reward is None else in_full(turn.reward)
            raise InputError(
                f"the world's transitions rule out the outcome {reward}, {following} after {pair}",
                self.episode.place_of(turn.item + (1 if arriving else 2)),
                f"They allow: {listed((f'({describe(o)})' for o in outcomes), 6)}.",
            )
        return possible

    def ending(self, s: str) -> Ending:
        if s not in self.world.legal:
            return Ending.TERMINAL
        return Ending.CUT if self.episode.ending is Ending.CUT else Ending.LIMIT

    def check_ending(self, s: str) -> None:
        """A drawn terminal state must not leave forced items over, and returns need an end."""
        episode, ending = self.episode, self.ending(s)
        for turn in episode.turns[self.turns_done :] if ending is Ending.TERMINAL else ():
            if turn.action or turn.reward is not None or turn.next_state is not None:
                cause = f"the episode has ended in {s}, which was drawn, but more is forced"
                mend = "Force the next state, or leave the rest to chance with ..."
                raise InputError(cause, episode.place_of(turn.item), mend)
        if ending is Ending.CUT and self.scenario.algorithm.averages_returns and not self.player:
            cause = f"Monte Carlo needs an episode that has ended, and this one stops in {s}"
            mend = f"End it in {self.world.end}, or add ... to draw the rest."
            raise InputError(cause, episode.place_of(len(episode.items) - 1), mend)


def episodes_in(frames: Iterable[Frame]) -> Iterator[Episode]:
    """What happened in these frames, as forced episodes. The last is cut short if the frames are."""
    start: str | None = None
    turns: list[Turn] = []
    next_action = None
    for frame in frames:
        for event in frame.events:
            if isinstance(event, Transition):
                start, next_action = start if turns else event.state, None
                turns.append(Turn(event.action, event.reward, event.next_state))
            elif isinstance(event, Choice):
                next_action = event.action
            elif isinstance(event, EpisodeEnd):
                yield Episode(start, turns, event.ending, event.next_action)
                turns = []
    if turns:
        yield Episode(start, turns, Ending.CUT, next_action)


def with_draws_of(frames: Sequence[Frame], scenario: Scenario) -> Scenario:
    """The scenario whose named draws are forced to begin as they did in these frames."""
    drawn = [event for frame in frames for event in frame.all(Drawn)]
    for key in (draw.key for draw in scenario.algorithm.draws):
        values = [event.value for event in drawn if event.key == key.name]
        scenario = scenario.with_values({key.attribute: values + (scenario[key] or [])[len(values) :]})
    return scenario

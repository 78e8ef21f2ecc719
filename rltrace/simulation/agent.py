"""The agent of an experiment. It is compiled, works in floats, and draws in the same order as a replay."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from rltrace.engine.experience import impossible_draw, too_many_steps
from rltrace.exploration.epsilon_greedy import EpsilonGreedy
from rltrace.model import limits
from rltrace.model.episode import Ending, Episode
from rltrace.model.memory import CHOICES
from rltrace.model.method import Holds, NamedDraw
from rltrace.model.policy import first_best, tied_place
from rltrace.model.scenario import Scenario
from rltrace.simulation.chance import Stream
from rltrace.simulation.numbering import Numbering, floats, indices
from rltrace.simulation.observer import Observer
from rltrace.simulation.outcome_counts import OutcomeCounts
from rltrace.simulation.schedules import CompiledSchedule
from rltrace.simulation.storage import ArrayStorage
from rltrace.stores.storage import Values, Where

_NONE = -1
_STEPS_BETWEEN_PAUSES = 1000  # At a pause the agent sees whether it has been told to stop.


class Script:
    """Episodes that leave nothing to chance. Each has a turn for each step, and one for where it stops."""

    def __init__(self, episodes: Sequence[Episode], index: Numbering) -> None:
        states = [s for e in episodes for s in (e.start, *(turn.next_state for turn in e.turns))]
        actions = [a for e in episodes for a in (*(turn.action for turn in e.turns), e.next_action)]
        self.first_turn = indices(accumulate((len(e.turns) + 1 for e in episodes), initial=0))
        self.states = indices(map(index.state_number, states))
        self.actions = indices(map(index.number_of, states, actions))
        self.rewards = floats(r for e in episodes for r in (*(turn.reward for turn in e.turns), 0))
        self.last_repeat = indices(accumulate(e.times for e in episodes))
        self.is_cut_short = indices(e.ending is Ending.CUT for e in episodes)


class CompiledDraw:
    def __init__(self, draw: NamedDraw, scenario: Scenario, storage: ArrayStorage, stream: Stream) -> None:
        forced = scenario[draw.key] or ()
        self.forced = indices(storage.index.number_of(*v) if isinstance(v, tuple) else v for v in forced)
        self.stream, self.count = stream, 0
        self.refuse_at = storage.refusal(lambda position: impossible_draw(scenario, draw, position))

    def uniform(self) -> Any:
        return self.stream.uniform()

    def unless_forced(self, value: int) -> Any:
        self.count += 1
        return self.forced[self.count - 1] if self.count <= len(self.forced) else value

    def refuse(self) -> None:
        self.refuse_at(self.count, 0, 0)


class CompiledAgent:
    def __init__(self, scenario: Scenario, storage: ArrayStorage, observer: Observer, stream: Stream) -> None:
        exploration = scenario.exploration
        self.index, self.observer, self.stream = storage.index, observer, stream
        self.script, self.is_stopped = Script(scenario.episodes, storage.index), storage.is_stopped
        self.rule = exploration.rule if exploration else EpsilonGreedy()
        self.exploration = CompiledSchedule(exploration and exploration.schedule, storage.callback)
        self.alpha = CompiledSchedule(scenario.alpha, storage.callback)
        self.choices = storage.tables.get(CHOICES, storage.cells[:0])
        self.chances = np.zeros(len(scenario.world.actions))
        self.has_step_size, self.shares_ties = scenario.alpha is not None, scenario.ties.are_shared
        self.counts_updates = not scenario.algorithm.table_of(Holds.COUNT)
        self.has_fixed_policy, self.has_first_policy = bool(scenario.policy), bool(scenario.initial_policy)
        self.has_exploration = self.explores = exploration is not None
        self.longest = scenario.longest_drawn_episode
        self.refuse_length = storage.refusal(lambda _: too_many_steps(scenario))

        self.steps = self.episodes = self.forced_episodes = self.policy_rows = 0
        self.time = 1  # the step whose ε a choice uses
        self.first_step = self.last_step = self.pause = 0  # of the current episode
        self.state = self.turn = _NONE
        self.last_action, self.earned = 0, 0.0

    def next_episode(self) -> bool:
        script, observer = self.script, self.observer
        if self.state != _NONE:
            self._end_episode()
        if self.forced_episodes < len(script.last_repeat):
            self.turn = script.first_turn[self.forced_episodes]
            self.last_step = self.steps + script.first_turn[self.forced_episodes + 1] - self.turn - 1
            self.state = script.states[self.turn]
        else:
            self.turn = _NONE
            if not observer.wants_episode(self.steps, self.episodes):
                return False
            self.last_step = min(self.steps + self.longest, observer.final_step)
            self.state = self.index.starts.items[self.index.starts.draw(0, self.stream)]
        self.episodes += 1
        self.first_step, self.time, self.earned = self.steps, self.steps + 1, 0.0
        is_first = self.has_first_policy and self.episodes == 1
        self.explores = self.has_exploration and not is_first
        self.policy_rows = self.index.terminal if is_first else 0
        self._plan_pause()
        return not self.is_stopped[0]

    def _end_episode(self) -> None:
        length, has_ended = self.steps - self.first_step, self.state == self.index.terminal
        # An episode that the end of the run cuts off is not counted.
        if self.turn != _NONE or has_ended or length == self.longest:
            is_cut_off = not has_ended and not self.is_cut_short()
            self.observer.count_episode(self.episodes, self.earned, length, self.last_action, is_cut_off)
        if self.turn != _NONE:
            self.forced_episodes += self.episodes == self.script.last_repeat[self.forced_episodes]
        elif self.steps > limits.STEPS:
            self.refuse_length(0, 0, 0)
        self.observer.steps = self.steps

    def _plan_pause(self) -> None:
        self.pause = min(self.last_step, min(self.observer.due_step, self.steps + _STEPS_BETWEEN_PAUSES))

    def start(self) -> int:
        return self.state

    def goes_on(self, s: int) -> bool:
        if s == self.index.terminal:
            return False
        if self.steps >= self.pause:
            if self.steps >= self.last_step or self.is_stopped[0]:
                return False
            if self.steps >= self.observer.due_step:
                self.observer.look()
            self._plan_pause()
        self.time = self.steps + 1
        return True

    def is_cut_short(self) -> bool:
        return self.turn != _NONE and self.script.is_cut_short[self.forced_episodes] != 0

    def _exploration_in(self, s: int) -> Any:
        n = int(self.choices[s]) + 1 if self.exploration.uses_n else 1
        return self.exploration.at(self.time, self.episodes, n)

    def choose(self, Q: Values, s: int) -> Any:
        first = np.int64(self.index.first_action[s])
        if s == self.index.terminal:
            return first
        if not self.explores:
            return self.follow_policy(s)
        parameter = self._exploration_in(s)
        if self.exploration.uses_n:
            self.choices[s] += 1
        if self.turn != _NONE:
            return np.int64(self.script.actions[self.turn])
        if self.index.first_action[s + 1] == first + 1:
            return first
        place = self.rule.draw(Q.row(s), parameter, self.shares_ties, self.stream.uniform())
        return np.int64(np.uint32(first + place))  # Known to have no sign, it is a quicker index.

    def follow_policy(self, s: int) -> Any:
        if self.turn != _NONE:
            return np.int64(self.script.actions[self.turn])
        return np.int64(
            self.index.policies.items[self.index.policies.draw(self.policy_rows + s, self.stream)]
        )

    def take(self, s: int, a: int) -> tuple[float, Any]:
        if self.turn == _NONE:
            outcome = self.index.outcomes.draw(a, self.stream)
            r, s2 = self.index.rewards[outcome], self.index.outcomes.items[outcome]
            if self.index.spreads[outcome]:
                r += self.index.spreads[outcome] * self.stream.normal()
        else:
            r, s2 = self.script.rewards[self.turn], self.script.states[self.turn + 1]
            self.turn += 1
        self.steps += 1
        self.earned += r
        self.state, self.last_action = s2, a
        return r, np.int64(s2)

    def step_size(self, table: Values, where: Where) -> Any:
        n = 1
        if self.alpha.uses_n:
            table.updates[self.index.cell(where)] += self.counts_updates
            n = int(table.updates[self.index.cell(where)])
        return self.alpha.at(self.steps, self.episodes, n)

    def target_policy(self, Q: Values, s: int) -> Any:
        if s == self.index.terminal or self.has_fixed_policy:
            return self.index.fixed_policy[self.index.first_action[s] :]
        chances: Any = self.chances
        self.rule.weigh(Q.row(s), self._exploration_in(s), self.shares_ties, chances)
        return chances

    def best_action(self, Q: Values, s: int, u: float) -> Any:
        values = Q.row(s)
        first, count = first_best(values, self.shares_ties)
        return self.index.first_action[s] + tied_place(values, first, int(u * count))

    def named(self, name: str, value: float) -> float:
        return value

    def solve(self, model: OutcomeCounts, V: Values, γ: float) -> Any:
        model.solve(0, 0, 0)
        return model.solution

"""An agent that draws its experience, works in floats and keeps no record."""

import math
from bisect import bisect
from collections.abc import Iterator, Sequence

from rltrace.algorithms.rules import return_from_next
from rltrace.algorithms.tables import Table, Traces
from rltrace.engine.chance import Draws, Odds
from rltrace.model import limits
from rltrace.model.episode import Ending, Sample
from rltrace.model.errors import InputError
from rltrace.model.events import Event, Frame, Operand, Rule
from rltrace.model.memory import CHOICES, Memory, counts_of
from rltrace.model.numbers import Number
from rltrace.model.policy import Row, epsilon_greedy, uniform
from rltrace.model.scenario import Scenario
from rltrace.model.world import NO_ACTION, World


def too_many_steps(scenario: Scenario) -> InputError:
    cause = f"the run passes the limit of {limits.STEPS:,} steps"
    return InputError(cause, scenario.places.get("sample"), "Draw fewer episodes, or set max_steps.")


def needs_policy(scenario: Scenario, state: str) -> InputError:
    key = (
        "epsilon or policy" if "epsilon" in scenario.algorithm.keys else "policy (such as 'policy: uniform')"
    )
    cause = f"an action cannot be drawn{f' in {state}' if state else ''}, because there is no policy"
    return InputError(cause, scenario.places.get("sample", scenario.places.get("episodes")), f"Add {key}.")


class DrawingAgent:
    def __init__(self, scenario: Scenario, memory: Memory, draws: Draws, odds: Odds) -> None:
        self.scenario, self.memory, self.draws, self.odds = scenario, memory, draws, odds
        self.steps, self.episode = memory.steps, memory.episodes  # begun so far
        self.last_step = 0  # at which the current episode is cut off
        self.final_step = self.final_episode = math.inf  # at which the sample is complete
        self.longest = scenario.max_steps or limits.EPISODE_STEPS
        self.earned = 0.0  # in the current episode
        self.legal = scenario.world.legal
        self.Q = memory.tables.get("Q", {})
        self.choices = memory.tables.get(CHOICES)
        self.counts = {
            name: memory.tables.get("N") or memory.tables.get(counts_of(name))
            for name in scenario.algorithm.learned_tables
        }
        self.fixed_actions = odds.policy
        self.shares_ties = scenario.ties.are_shared
        self._set_parameters(exact=False)

    def _set_parameters(self, exact: bool) -> None:
        scenario = self.scenario
        self.gamma: Number = scenario.gamma if exact else float(scenario.gamma)
        self.lambda_: Number = scenario.lambda_ if exact else float(scenario.lambda_)
        self.alpha_at = scenario.alpha.formula(exact) if scenario.alpha else None
        self.epsilon_at = scenario.epsilon.formula(exact) if scenario.epsilon else None
        # Most runs have a constant ε, and it is asked for at every step.
        is_constant = self.epsilon_at and scenario.epsilon and not scenario.epsilon.counters
        self.constant_epsilon = float(self.epsilon_at(1, 1, 1)) if self.epsilon_at and is_constant else None

    def table(self, name: str) -> Table:
        return Table(name, self.memory.tables[name])

    def traces(self, table: Table) -> Traces:
        return Traces(table, self.table("E"), self.scenario.traces == "replacing")

    def episodes(self) -> Iterator[str]:
        unit, amount = self.scenario.sample
        self.final_step = self.steps + amount if unit == "steps" else math.inf
        self.final_episode = self.episode + amount if unit == "episodes" else math.inf
        while self.steps < self.final_step and self.episode < self.final_episode:
            self._begin_episode()
            self.last_step = int(min(self.last_step, self.final_step))
            yield self._draw_start()

    def sample_left(self) -> Sample:
        left = min(self.final_step - self.steps, self.final_episode - self.episode)
        return self.scenario.sample._replace(amount=int(left))

    def _begin_episode(self) -> None:
        self.episode += 1
        self.earned = 0.0
        self.last_step = min(self.steps + self.longest, limits.STEPS + 1)
        first = self.odds.initial_policy if self.episode == 1 else None
        usual = None if self.epsilon_at else self.odds.policy
        self.fixed_actions = usual if first is None else first

    def _draw_start(self) -> str:
        bounds, states = self.odds.start
        return states[bisect(bounds, self.draws.start())] if bounds else states[0]

    def is_over(self, s: str) -> bool:
        return s not in self.legal or self.steps >= self.last_step

    def ending(self, s: str) -> Ending:
        return Ending.LIMIT if s in self.legal else Ending.TERMINAL

    def _epsilon(self, s: str, t: int) -> Number | None:
        n = self.choices[s][NO_ACTION] + 1 if self.choices else 1
        return self.epsilon_at(t, self.episode, n) if self.epsilon_at else None

    def choose(self, s: str, ahead: bool = False) -> str:
        """One draw decides both whether to explore and which action it is."""
        if self.fixed_actions is not None:
            bounds, actions = self.fixed_actions[s]
            return actions[bisect(bounds, self.draws.action())] if bounds else actions[0]
        epsilon = self.constant_epsilon
        if epsilon is None:
            epsilon = self._scheduled_epsilon(s, self.steps + 1 - ahead)
        actions = self.odds.ranked[s]
        if len(actions) == 1:
            return actions[0]
        if epsilon is None:
            raise needs_policy(self.scenario, s)
        u = self.draws.action()
        if u < epsilon:
            return actions[int(u / epsilon * len(actions))]
        row = self.Q[s]
        values = list(row.values())
        top = max(values)
        if (tied := values.count(top)) == 1:
            return self.legal[s][values.index(top)]
        greedy = actions if tied == len(actions) else [a for a in actions if row[a] == top]
        place = int((u - epsilon) / (1 - epsilon) * tied) if self.shares_ties else 0
        return greedy[place if place < tied else -1]

    def _scheduled_epsilon(self, s: str, t: int) -> float | None:
        epsilon = self._epsilon(s, t)
        if self.choices:
            self.choices[s][NO_ACTION] += 1
        return None if epsilon is None else float(epsilon)

    def choose_next(self, s: str) -> str:
        return self.choose(s, True) if s in self.legal else NO_ACTION

    def take(self, s: str, a: str) -> tuple[Number, str]:
        self.steps += 1
        bounds, results = self.odds.outcomes[s, a]
        reward, spread, s2, _ = results[bisect(bounds, self.draws.outcome())] if bounds else results[0]
        if spread:
            reward += spread * self.draws.noise()
        self.earned += reward
        return reward, s2

    def target_policy(self, s: str) -> Row:
        """Best liked first, so that floats are added in the order in which lanes add them."""
        if s not in self.legal:
            return {}
        if self.scenario.policy:
            policy = self.scenario.policy[s]
        else:
            policy = epsilon_greedy(
                self.Q[s], self._epsilon(s, self.steps) or 0 * self.gamma, self.scenario.ties
            )
        return {a: policy[a] for a in self.odds.ranked[s]}

    def toss(self) -> tuple[bool, float]:
        side, chance = divmod(2 * self.draws.coin(), 1)
        forced = self.scenario.coin
        return forced[self.steps - 1] == 1 if self.steps <= len(forced) else side == 0, chance

    def step_size(self, table: Table, s: str, a: str) -> Number:
        assert self.alpha_at
        counts = self.counts[table.name]
        if counts is None:
            return self.alpha_at(self.steps, self.episode, 1)
        if "N" not in self.memory.tables:
            self._count(counts_of(table.name), s, a)
        return self.alpha_at(self.steps, self.episode, counts[s][a])

    def _count(self, table: str, s: str, a: str) -> None:
        self.memory.tables[table][s][a] += 1

    def work(self, name: str, rule: Rule, *operands: Operand) -> Operand:
        return rule(*operands)

    def returns(self, rewards: list[Number]) -> Sequence[Operand]:
        g, gamma = 0.0, self.gamma
        return [g := return_from_next(reward, gamma, g) for reward in reversed(rewards)][::-1]

    def solve(self, world: World) -> Sequence[Number]:
        from rltrace.planning.solver import Solver

        solver = Solver(world, self.scenario, exact=not isinstance(self.gamma, float))
        return solver.as_numbers(solver.evaluate(uniform(world.legal))) if world.states else []

    def remark(self, template: str, *names: str) -> None:
        pass

    def note(self, event: Event) -> None:
        pass

    def end_step(self) -> Frame | None:
        return None

    def end_episode(self, s: str) -> Frame | None:
        if self.steps > limits.STEPS:
            raise too_many_steps(self.scenario)
        return None

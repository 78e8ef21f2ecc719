"""The agent of a replay. It works in fractions while they stay short, and then in floats."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from rltrace.engine.chance import Stream, needs_policy
from rltrace.engine.experience import DRAWN, impossible_draw
from rltrace.engine.storage import OutcomeCounts, Table
from rltrace.engine.timeline import Timeline
from rltrace.engine.traced import Parameter, Traced
from rltrace.model.episode import Ending
from rltrace.model.errors import InputError
from rltrace.model.events import Averaging, BestAction, Choice, Drawn, Frame, ImpliedModel, Transition, Update
from rltrace.model.memory import CHOICES
from rltrace.model.method import Holds, Learns, NamedDraw, Store
from rltrace.model.numbers import Number
from rltrace.model.policy import first_best, tied_place
from rltrace.model.quantities import Cell
from rltrace.model.schedule import Schedule
from rltrace.model.terms import leaf
from rltrace.model.world import NO_ACTION
from rltrace.stores.storage import MissingValue, Value, Values, Where
from rltrace.stores.tables import implied_cells


class RecordedDraw:
    def __init__(self, draw: NamedDraw, uniform: Stream, timeline: Timeline) -> None:
        self.draw, self.uniform, self.scenario, self.journal = (
            draw,
            uniform,
            timeline.scenario,
            timeline.journal,
        )
        self.forced, self.count = self.scenario[draw.key] or (), 0

    def unless_forced(self, value: Any) -> Any:
        value = self.forced[self.count] if self.count < len(self.forced) else value
        self.count += 1
        if self.journal.is_tracing:
            self.journal.events.append(Drawn(self.draw.key.name, value))
        return value

    def refuse(self) -> None:
        raise impossible_draw(self.scenario, self.draw, self.count)


class ReplayAgent:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline, self.experience, self.journal = timeline, timeline.experience, timeline.journal
        self.scenario = scenario = timeline.scenario
        self.chances, self.legal = self.experience.chances, scenario.world.legal
        self.next_episode, self.goes_on, self.named = (
            timeline.next_episode,
            timeline.goes_on,
            self.journal.named,
        )
        self.has_step_size = scenario.alpha is not None
        self.alpha_at = scenario.alpha and self._formula(scenario.alpha, "the step size")
        schedule = scenario.exploration and scenario.exploration.schedule
        self.exploration_at = schedule and self._formula(schedule, schedule.symbol)
        self.choices = (
            Table(timeline.storage, Store(CHOICES)) if CHOICES in timeline.storage.memory.tables else None
        )
        self.counts_updates = not scenario.algorithm.table_of(Holds.COUNT)
        self.keeps_trail = scenario.algorithm.learns is not Learns.AT_EACH_STEP
        self.shares_ties = scenario.ties.are_shared
        self.tried: set[tuple[str, str]] = set()

    def arguments(self) -> list[object]:
        """What the method's function gets after the agent."""
        scenario, method, timeline = self.scenario, self.scenario.algorithm, self.timeline
        draws = {
            draw.key.name: RecordedDraw(draw, self.experience.streams.named(index), timeline)
            for index, draw in enumerate(method.draws)
        }
        stores = {name: timeline.storage.built(store) for name, store in scenario.stores.items()}
        return [
            self.journal.parameters.setdefault(name, Parameter(name, value, self.journal))
            if type(value) is Fraction
            else value
            for name, value in scenario.arguments(stores | draws).items()
        ]

    def _formula(self, schedule: Schedule, name: str) -> Callable[[int, int, int], Number]:
        journal, exactly, in_floats = self.journal, schedule.formula(True), schedule.formula(False)

        def value_at(t: int, k: int, n: int) -> Number:
            if not journal.is_exact:
                return in_floats(t, k, n)
            value: Number = journal.checked(exactly(t, k, n), f"{name} is no short fraction")
            return value

        return value_at

    def start(self) -> str | None:
        return self.timeline.state

    def is_cut_short(self) -> bool:
        return self.experience.ending(self.timeline.state or "") is Ending.CUT

    def _exploration_in(self, s: str, t: int) -> Number | None:
        n = self.choices.number(s) + 1 if self.choices else 1
        return self.exploration_at(t, self.timeline.episodes, n) if self.exploration_at else None

    def _row(self, Q: Values, s: str) -> dict[str, Number] | None:
        """A forced action needs no values, so it does no harm if some are missing."""
        try:
            return {a: Q.number((s, a)) for a in self.legal[s]}
        except MissingValue:
            return None

    def choose(self, Q: Values, s: str) -> str:
        if s not in self.legal:
            return NO_ACTION
        scenario, timeline, experience = self.scenario, self.timeline, self.experience
        is_first = timeline.episodes == 1 and scenario.initial_policy
        if is_first or not scenario.exploration:
            return self.follow_policy(s, bool(is_first))
        rule = scenario.exploration.rule
        parameter = self._exploration_in(s, timeline.steps + (not timeline.is_in_step))
        assert parameter is not None
        if self.choices:
            self.choices[s] = self.choices.number(s) + 1
        actions = self.chances.ranked[s]
        forced = None if experience.episode is DRAWN else experience.forced_action(s)
        if forced is None and experience.player and len(actions) > 1:
            row = self._row(Q, s)
            forced = experience.player.action(s, row and rule.probabilities(row, parameter, scenario.ties))
        if forced is not None or len(actions) == 1:
            action = forced or actions[0]
        else:
            action = actions[
                rule.draw(Q.row(s), float(parameter), self.shares_ties, experience.streams.uniform())
            ]
        if self.journal.is_tracing:
            choice = Choice(
                timeline.steps + 1, s, action, forced is not None, parameter, self._row(Q, s), None
            )
            self.journal.events.append(choice)
        timeline.next_action = action
        return action

    def follow_policy(self, s: str, is_first: bool = False) -> str:
        experience, actions = self.experience, self.legal[s]
        policy = self.scenario.initial_policy if is_first else self.scenario.policy
        chances = self.chances.initial_policy if is_first else self.chances.policy
        forced = None if experience.episode is DRAWN else experience.forced_action(s)
        if forced is None and experience.player and len(actions) > 1:
            forced = experience.player.action(s, policy[s] if policy else None)
        if forced is not None or len(actions) == 1:
            action = forced or actions[0]
        elif chances is None:
            raise needs_policy(self.scenario, s)
        else:
            action = chances[s].draw(experience.streams.uniform)
        if self.journal.is_tracing and action != NO_ACTION:
            fixed = policy[s] if policy else None
            choice = Choice(self.timeline.steps + 1, s, action, forced is not None, None, None, fixed)
            self.journal.events.append(choice)
        self.timeline.next_action = action
        return action

    def take(self, s: str, a: str) -> tuple[Value, str]:
        timeline, journal = self.timeline, self.journal
        reward, s2 = self.experience.outcome(s, a)
        timeline.steps += 1
        timeline.state, timeline.is_in_step, timeline.next_action = s2, True, None
        self.tried.add((s, a))
        if type(reward) is float:
            journal.checked(reward, "a reward is drawn from a normal distribution")
        if journal.is_tracing or self.keeps_trail:
            transition = Transition(s, a, reward, s2, self.experience.turns_done)
            if journal.is_tracing:
                journal.events.append(transition)
            if self.keeps_trail:
                timeline.trail.append(transition)
        return journal.operand("reward", reward if journal.is_exact else float(reward)), s2

    def step_size(self, table: Values, where: Where) -> Value:
        assert self.alpha_at
        if table.updates and self.counts_updates:
            table.updates[where] = table.updates.number(where) + 1
        n = table.updates.number(where) if table.updates else 1
        return self.journal.operand("alpha", self.alpha_at(self.timeline.steps, self.timeline.episodes, n))

    def target_policy(self, Q: Values, s: str) -> Sequence[Number]:
        scenario = self.scenario
        if s not in self.legal:
            return ()
        if scenario.policy:
            return [scenario.policy[s][a] for a in self.chances.ranked[s]]
        parameter = self._exploration_in(s, self.timeline.steps)
        assert scenario.exploration and parameter is not None
        if self.journal.is_tracing:
            self.journal.events.append(Averaging(parameter))
        chances = [parameter] * len(self.legal[s])
        scenario.exploration.rule.weigh(Q.row(s), parameter, self.shares_ties, chances)
        if type(chances[0]) is float:
            self.journal.checked(chances[0], "a probability is no fraction")
        return chances

    def best_action(self, Q: Values, s: str, u: float) -> str:
        if s not in self.legal:
            return NO_ACTION
        actions, values = self.chances.ranked[s], Q.row(s)
        first, count = first_best(values, self.shares_ties)
        action = actions[tied_place(values, first, int(u * count))]
        if self.journal.is_tracing:
            self.journal.events.append(BestAction(self.journal.stores[id(Q)], s, action, count > 1))
        return action

    def solve(self, model: OutcomeCounts, V: Table, γ: Parameter) -> Mapping[str, Value]:
        from rltrace.planning.implied_model import implied_values

        counts = {s: model.counts[s] for s in model.states()}
        self.journal.events.append(ImpliedModel(counts))
        values = {s: V.number(s) for s in self.legal}
        values |= implied_values(counts, values, self.scenario, self.journal.is_exact)
        ends = dict.fromkeys((s2 for own in counts.values() for _, s2 in own), Fraction(0))
        return {
            s: Traced(leaf("next_values", value, Cell(V.name, s))) for s, value in (ends | values).items()
        }

    def overwrite(self, frame: Frame, cells: Mapping[Cell, Number]) -> None:
        """Sets cells as somebody else has them, with what follows from that."""
        scenario, tables = self.scenario, self.timeline.storage.memory.tables
        written = {
            c: value for c, value in cells.items() if c.action in tables.get(c.name, {}).get(c.state, ())
        }
        for cell, value in written.items():
            if scenario.holds(cell.name) is Holds.COUNT and value < 0:
                raise InputError(
                    f"the run cannot go on from a negative {cell}", scenario.places.get("errata")
                )

        def stored(cell: Cell) -> Number:
            value: Number = tables[cell.name][cell.state][cell.action]
            return value

        written |= implied_cells(scenario, written, lambda cell: written.get(cell, stored(cell)))
        frame.events.extend(Update(cell, stored(cell), value) for cell, value in written.items())
        for (name, s, a), value in written.items():
            tables[name][s][a] = value

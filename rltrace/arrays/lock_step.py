"""The one-step methods, in many runs at once. Each run is a lane, and a tick takes a step in every lane.

A lane whose episode has ended spends one tick going to a start. That tick is a step like any other,
with a step size of 0, so no lane ever waits for another.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from rltrace.algorithms.rules import reward_target, td_target, toward
from rltrace.arrays import streams
from rltrace.arrays.choosing import Chooser, Flags
from rltrace.arrays.layout import Layout
from rltrace.arrays.sparse import Floats, Indices
from rltrace.model import limits
from rltrace.model.memory import CHOICES, Memory, counts_of
from rltrace.model.schedule import FLOATS, Arithmetic, Schedule, compiled
from rltrace.model.world import NO_ACTION

ALGORITHMS = ("sarsa", "q-learning", "expected-sarsa", "td0", "bandit")
_ROUNDING = 1e-12


def _last_repeats(values: list[float]) -> Callable[[Floats], Floats]:
    listed = np.array([0, *values])
    return lambda t: listed.take(t.astype(np.intp), mode="clip")


_LANES: Arithmetic = {
    **FLOATS,
    "/": np.divide,
    "^": np.power,
    "min": np.minimum,
    "max": np.maximum,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "log": np.log,
    "number": lambda x: x if isinstance(x, np.ndarray) else float(x),
    "list": _last_repeats,
}


def can_follow(schedule: Schedule) -> bool:
    """In floats, a schedule such as 2^t/(1 + 2^t) comes to ∞/∞."""
    counters = np.logspace(3, 9, 7)
    with np.errstate(all="ignore"):
        return not np.isnan(compiled(schedule.expression, _LANES)(counters, counters, counters)).any()


class Block(NamedTuple):
    """What some ticks did, as tick × lane."""

    ticks: range
    states: Indices  # before each tick, and after the last
    cells: Indices  # updated, within the lane's table
    old: Floats
    earned: Floats  # in the episode so far
    is_cut: Flags
    scheduled: list[tuple[Schedule, Floats]]

    def faults(self) -> list[tuple[Schedule, Flags, Floats]]:
        """Where each schedule left [0, 1]."""
        return [
            (s, ~((values >= -_ROUNDING) & (values <= 1 + _ROUNDING)), values) for s, values in self.scheduled
        ]


class Lanes:
    """`memories` holds each run's tables at the start, or one for all."""

    def __init__(self, layout: Layout, chooser: Chooser, runs: range, memories: Sequence[Memory]) -> None:
        self.layout, self.chooser, self.scenario = layout, chooser, layout.scenario
        scenario, count, main = self.scenario, len(runs), layout.scenario.algorithm.main_table

        def stacked(tables: Sequence[Floats]) -> Floats:
            """Place × lane × state: a row is one gather, and its largest value one pass."""
            lanes = np.array(tables).reshape(len(tables), -1, layout.width).transpose(1, 0, 2)
            return np.broadcast_to(lanes, (len(lanes), count, layout.width)).copy()

        self.tables = stacked([layout.table(memory.tables[main]) for memory in memories])
        self.updates = self.choices = None
        if scenario.alpha and "n" in scenario.alpha.counters:
            counted = "N" if "N" in memories[0].tables else counts_of(main)
            self.updates = stacked([layout.table(memory.tables[counted]) for memory in memories]).ravel()
        if CHOICES in memories[0].tables:
            made = [[*(row[NO_ACTION] for row in memory.tables[CHOICES].values()), 0] for memory in memories]
            self.choices = stacked(list(np.array(made, float))).ravel()
        self.tick = 0
        self.keys = streams.keys_of(scenario.seed, runs)
        self.lanes = np.arange(count)  # those that still run
        self.state = np.full(count, layout.ended)
        self.place = np.zeros(count, np.intp)
        self.earned = np.zeros(count)
        self.deadline = np.zeros(count, np.intp)  # the tick after which the episode is cut off
        self.t = np.broadcast_to([memory.steps + 1.0 for memory in memories], count).copy()
        self.k = np.broadcast_to([float(memory.episodes) for memory in memories], count).copy()

    def keep(self, chosen: Flags) -> None:
        self.keys = self.keys[:, chosen]
        for name in ("lanes", "state", "place", "earned", "deadline", "t", "k"):
            setattr(self, name, getattr(self, name)[chosen])

    def advance(self, count: int) -> Block:
        ticker = _Ticker(self, range(self.tick, self.tick + count))
        with np.errstate(all="ignore"):
            ticker.run()
        self.tick += count
        return ticker.block


class _Ticker:
    """One block of ticks."""

    def __init__(self, lanes: Lanes, ticks: range) -> None:
        self.lanes, self.layout, self.scenario = lanes, lanes.layout, lanes.scenario
        scenario, shape = self.scenario, (len(ticks), len(lanes.lanes))
        self.rows = lanes.tables.reshape(len(lanes.tables), -1)
        self.bases = lanes.lanes * self.layout.width
        self.draws, self.rewards, self.spreads, self.next_states = self.layout.outcomes
        start_limits, starts = self.layout.odds.start
        self.start_limits, self.starts = (
            np.array(start_limits),
            np.array(list(map(self.layout.state_index, starts))),
        )
        self.explores = scenario.epsilon is not None
        self.epsilon, self.alpha = (_constant(schedule) for schedule in (scenario.epsilon, scenario.alpha))
        varying = [
            schedule for schedule in (scenario.alpha, scenario.epsilon) if schedule and schedule.counters
        ]
        self.formulas = {schedule.symbol: compiled(schedule.expression, _LANES) for schedule in varying}
        self.counts_time = any(schedule.counters - {"n"} for schedule in varying)
        self.logs = {schedule.symbol: np.zeros(shape) for schedule in varying}
        self.block = Block(
            ticks,
            np.empty((len(ticks) + 1, shape[1]), np.intp),
            np.empty(shape, np.intp),
            np.empty(shape),
            np.empty(shape),
            np.zeros(shape, bool),
            [(schedule, self.logs[schedule.symbol]) for schedule in varying],
        )

    def _draw(self) -> None:
        keys, ticks, unused = self.lanes.keys, self.block.ticks, np.empty((len(self.block.ticks), 0))
        chooses = self.explores or len(self.layout.fixed_policy[0].limits)
        self.for_action = streams.uniforms(keys[streams.ACTION], ticks) if chooses else unused
        if self.explores and self.epsilon is not None:
            self.for_action = self.lanes.chooser.prepare(self.for_action, self.epsilon)
        is_chancy = len(self.draws.limits) or len(self.start_limits)
        self.for_outcome = streams.uniforms(keys[streams.OUTCOME], ticks) if is_chancy else unused
        self.noise = streams.normals(keys, ticks) if self.spreads.any() else None

    def _scheduled(self, symbol: str, i: int, n: Any, states: Indices) -> Floats:
        """What an ended lane would get is never used, so it is not held against the schedule."""
        values: Floats = self.formulas[symbol](self.lanes.t, self.lanes.k, n)
        np.copyto(self.logs[symbol][i], values, where=states != self.layout.ended)
        return values

    def _epsilon(self, i: int, states: Indices, at: Indices, is_a_choice: bool) -> Any:
        if self.epsilon is not None:
            return self.epsilon
        n, choices = None, self.lanes.choices
        if choices is not None:
            n = choices.take(at) + 1
            if is_a_choice:
                choices[at] = n
        return self._scheduled("ε", i, n, states)

    def _choose(self, i: int, states: Indices, at: Indices) -> Indices:
        if not self.explores:
            policy, places = self.layout.fixed_policy
            return places.take(policy.draw(states, self.for_action[i]))
        chooser, prepared = self.lanes.chooser, self.for_action[i]
        if self.epsilon is None:
            prepared = chooser.prepare(prepared, self._epsilon(i, states, at, is_a_choice=True))
        return chooser.choose(self.rows.take(at, axis=1, mode="clip"), states, prepared)

    def _expected(self, i: int, states: Indices, at: Indices) -> Floats:
        chooser, rows = self.lanes.chooser, self.rows.take(at, axis=1, mode="clip")
        if self.scenario.policy:
            return chooser.weighed(rows, self.layout.target_policy.take(states, axis=1))
        return chooser.expected(rows, states, self._epsilon(i, states, at, is_a_choice=False))

    def _step_size(self, i: int, states: Indices, cell: Indices) -> Any:
        assert self.scenario.alpha
        n, updates = None, self.lanes.updates
        if updates is not None:
            updates[cell] = n = updates.take(cell) + 1
        return np.where(
            states != self.layout.ended, self._scheduled(self.scenario.alpha.symbol, i, n, states), 0.0
        )

    def run(self) -> None:
        self._draw()
        lanes, layout, block, bases = self.lanes, self.layout, self.block, self.bases
        name, gamma = self.scenario.algorithm.name, np.float64(self.scenario.gamma)
        Q, plane, width, ended = (
            self.rows.ravel(),
            np.intp(self.rows.shape[1]),
            np.intp(layout.width),
            np.intp(layout.ended),
        )
        longest = self.scenario.max_steps or limits.EPISODE_STEPS
        may_cut = (
            longest < len(block.ticks) or (lanes.deadline[lanes.state != ended] < block.ticks.stop).any()
        )
        is_on = np.append(np.ones(ended), 0.0)
        step_sizes = is_on * (self.alpha or 0.0)
        s, place, earned = lanes.state, lanes.place, lanes.earned
        block.states[0], at = s, bases + s

        for i, tick in enumerate(block.ticks):
            on = is_on.take(s, mode="clip")
            if self.counts_time:
                lanes.k += 1 - on
            if name != "sarsa":
                place = self._choose(i, s, at)
            if name == "td0":
                move, cell, block.cells[i] = place * width + s, at, s
            else:
                move, cell = np.add(place * width, s, out=block.cells[i]), place * plane + at
            outcome = self.draws.draw(move, self.for_outcome[i])
            r = self.rewards.take(outcome, mode="clip")
            s2 = self.next_states.take(outcome, out=block.states[i + 1], mode="clip")
            if self.noise is not None:
                r += self.spreads.take(outcome, mode="clip") * self.noise[i]
            if may_cut or len(self.start_limits):
                starting = (s == ended).nonzero()[0]
                lanes.deadline[starting] = tick + longest
                if len(self.start_limits):
                    s2[starting] = self.starts[
                        self.start_limits.searchsorted(self.for_outcome[i][starting], "right")
                    ]
            at2 = bases + s2

            if name == "sarsa":
                place = self._choose(i, s2, at2)
                target = td_target(r, gamma, Q.take(place * plane + at2, mode="clip"))
            elif name == "q-learning":
                target = td_target(r, gamma, np.maximum.reduce(self.rows.take(at2, axis=1, mode="clip")))
            elif name == "expected-sarsa":
                target = td_target(r, gamma, self._expected(i, s2, at2))
            else:
                target = td_target(r, gamma, Q.take(at2, mode="clip")) if name == "td0" else reward_target(r)
            alpha = self._step_size(i, s, cell) if self.alpha is None else step_sizes.take(s, mode="clip")
            Q[cell] = toward(Q.take(cell, out=block.old[i], mode="clip"), alpha, target)

            earned = np.add(earned * on, r, out=block.earned[i])
            if self.counts_time:
                lanes.t += on
            if may_cut and len(cut := (lanes.deadline == tick).nonzero()[0]):
                block.is_cut[i, cut] = s2[cut] != ended
                s2[cut], at2[cut] = ended, bases[cut] + ended
            s, at = s2, at2

        lanes.state, lanes.place, lanes.earned = s, place, earned
        if not may_cut:
            was_ended = block.states[-2::-1] == ended
            latest = block.ticks[-1] - was_ended.argmax(axis=0)
            lanes.deadline = np.where(was_ended.any(axis=0), latest + longest, lanes.deadline)


def _constant(schedule: Schedule | None) -> np.float64 | None:
    return np.float64(schedule.formula(exact=False)(1, 1, 1)) if schedule and not schedule.counters else None

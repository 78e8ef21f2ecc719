"""Whether the greedy policy of a table earns V* from the start, for many tables at once."""

from collections.abc import Iterable

import numpy as np

from rltrace.arrays.choosing import Flags
from rltrace.arrays.layout import Layout
from rltrace.arrays.sparse import Floats, Indices
from rltrace.planning.exact_model import Values
from rltrace.planning.loops import ENDED
from rltrace.planning.solver import Solver

Edge = tuple[int, int, int, int]  # it leads to a state, from a state, if an action is greedy in a state


class _Edges:
    """Steps between states. Each is open for a table in which its action is greedy."""

    def __init__(self, edges: Iterable[Edge]) -> None:
        columns = np.array(sorted(set(edges)), np.intp).reshape(-1, 4).T
        targets, self.sources, self.places, self.choosers = columns
        self.targets, self.first_edges = np.unique(targets, return_index=True)

    def reached(self, origins: Flags, is_greedy: Flags, stops: Flags | None = None) -> Flags:
        """Table × state. The search of a table ends early once it has come to one of its `stops`."""
        reached, is_open = origins.copy(), is_greedy[:, self.places, self.choosers]
        growing: Indices = np.arange(len(reached) if len(self.targets) else 0)
        while len(growing):
            known = reached[growing]
            arrives = np.logical_or.reduceat(
                is_open[growing] & known[:, self.sources], self.first_edges, axis=1
            )
            goes_on = (arrives & ~known[:, self.targets]).any(axis=1)
            known[:, self.targets] |= arrives
            reached[growing] = known
            growing = growing[goes_on if stops is None else goes_on & ~(known & stops[growing]).any(axis=1)]
        return reached


class Optimality:
    """It knows only the states that best actions reach from a start, and numbers them in that order."""

    def __init__(self, layout: Layout, solver: Solver, optimum: Values) -> None:
        self.layout, world, loops = layout, layout.world, solver.loops
        self.is_best = np.zeros((layout.places, layout.width), bool)
        states = [layout.state_index(s) for s in layout.odds.start[1]]
        number = {state: position for position, state in enumerate(states)}
        self.start_count, best = len(states), solver.best(optimum)

        def place_of(state: int, action: int) -> int:
            return layout.columns[state].index(world.legal[layout.states[state]][action])

        for state, actions in enumerate(best):
            self.is_best[[place_of(state, action) for action in actions], state] = True
        steps, ending, paying = [], [], []
        for state in states:
            for action in best[state]:
                move = (place_of(state, action), number[state])
                paying += [move] if loops.pays[state][action] else []
                for successor in loops.successors[state][action]:
                    if successor == ENDED:
                        ending.append(move)
                        continue
                    if successor not in number:
                        number[successor] = len(states)
                        states.append(successor)
                    steps.append((number[successor], *move))

        self.states = np.array(states)
        self.forward = _Edges((to, origin, place, origin) for to, place, origin in steps)
        self.backward = _Edges((origin, to, place, origin) for to, place, origin in steps)
        self.ends, self.pays = self._moves(ending), self._moves(paying)
        self.has_value = np.array([optimum[state] != 0 for state in states])
        self.may_loop = layout.scenario.gamma == 1 and bool(loops.staying(dict(enumerate(best))))

    def _moves(self, moves: Iterable[tuple[int, int]]) -> Flags:
        flags = np.zeros((self.layout.places, len(self.states)), bool)
        for move in moves:
            flags[move] = True
        return flags

    def _loops_for_ever(self, is_greedy: Flags) -> Flags:
        """Table × state. With γ = 1, best actions earn V* only if they end or come to rest at a 0."""
        is_owed = self.backward.reached(self.has_value | (is_greedy & self.pays).any(axis=1), is_greedy)
        return ~self.backward.reached(~is_owed | (is_greedy & self.ends).any(axis=1), is_greedy)

    def of_greedy_policies(self, tables: Floats) -> Flags:
        rows = tables.reshape(len(tables), self.layout.places, -1).take(self.states, axis=2)
        is_greedy = rows == rows.max(axis=1, keepdims=True)
        if not self.layout.scenario.ties.are_shared:
            is_greedy &= is_greedy.cumsum(axis=1) == 1
        errs = (is_greedy & ~self.is_best[:, self.states]).any(axis=1)
        if self.may_loop:
            errs |= self._loops_for_ever(is_greedy)
        verdict: Flags = ~errs.any(axis=1)
        # The others are optimal only if the policy never comes to a state in which it errs.
        doubtful = (~verdict & ~errs[:, : self.start_count].any(axis=1)).nonzero()[0]
        starts = np.tile(np.arange(len(self.states)) < self.start_count, (len(doubtful), 1))
        reached = self.forward.reached(starts, is_greedy[doubtful], stops=errs[doubtful])
        verdict[doubtful] = ~(reached & errs[doubtful]).any(axis=1)
        return verdict

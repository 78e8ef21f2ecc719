"""The planner of a replay: it holds V, decides when sweeps stop, and makes the frames."""

from collections.abc import Callable, Mapping
from functools import cached_property

from rltrace.engine.plan_snapshot import PlanSnapshot
from rltrace.methods.planner import Backup
from rltrace.model import limits
from rltrace.model.errors import InputError, listed
from rltrace.model.events import Event, Frame, Picks, Plan, PlanKind, Remark, ToFloats
from rltrace.model.numbers import ZERO, Number, equal, size
from rltrace.model.policy import Policy, uniform
from rltrace.model.quantities import Cell, Moment
from rltrace.model.scenario import Scenario
from rltrace.planning.exact_model import Values
from rltrace.planning.solver import NotFinite, Solver


class Planner:
    def __init__(self, scenario: Scenario, emit: Callable[[Frame], object]) -> None:
        self.scenario, self.states, self.emit = scenario, scenario.world.states, emit
        self.is_told_when_to_stop = bool(scenario.sweeps or scenario.tolerance)
        self.has_settled = False
        self.solver = Solver(scenario.world, scenario)
        start = {cell.state: value for cell, value in scenario.init.items()}
        default = scenario.default_value or ZERO
        self.V = self.solver.model.vector([start.get(s, default) for s in self.states])
        self.plan = Plan(PlanKind.REST, self.V, self.V, policy=scenario.policy or scenario.initial_policy)
        self.remarks: list[Event] = []
        self.iterations = self.sweeps_done = 0
        self.tried: set[int] = set()  # the hashes of the policies evaluated
        self.has_said_floats = False

    def arguments(self) -> list[object]:
        return []

    @cached_property
    def policy(self) -> Policy:
        return self.scenario.policy or self.scenario.initial_policy or uniform(self.scenario.world.legal)

    def _record(self, kind: PlanKind, V: Values, backup: Backup, policy: Policy | Picks | None) -> None:
        self.plan = Plan(kind, self.V, V, backup, self.solver.change(self.V, V), policy)
        self.V = V

    def next_sweep(self) -> bool:
        scenario = self.scenario
        if self.has_settled:
            return False
        if scenario.sweeps or not scenario.tolerance:
            return self.sweeps_done < (scenario.sweeps or scenario.first_sweeps)
        if self.sweeps_done == limits.SWEEPS:
            raise InputError(
                f"after {limits.SWEEPS:,} sweeps, the limit, "
                f"a value still changes by {float(self.plan.change):.3g}",
                scenario.places.get("tolerance"),
                "Use a larger tolerance, or leave it out to get the fixed point itself.",
            )
        return True

    def sweep(self, backup: Backup, π: Policy | None = None) -> None:
        scenario = self.scenario
        if scenario.gamma == 1 and scenario.tolerance and not (scenario.sweeps or self.sweeps_done):
            # Values that are not finite are named now, not after the last sweep.
            self._limit(π)
        self._record(PlanKind.SWEEP, self.solver.sweep(self.V, backup, π, scenario.in_place), backup, π)
        self.sweeps_done += 1
        self.has_settled = scenario.tolerance is not None and self.plan.change < scenario.tolerance
        is_last = self.has_settled or (self.sweeps_done == scenario.sweeps and not self.plan.change)
        if scenario.gamma == 1 and is_last:
            self._check_settled(backup, π)
        self.emit(self.frame(Moment("sweep", self.sweeps_done)))

    def _limit(self, policy: Policy | None) -> Values:
        """The true values. A solver of its own keeps this run in fractions."""
        solver = self.solver if self.solver.why_floats else Solver(self.scenario.world, self.scenario)
        return solver.evaluate(policy) if policy else solver.optimum(self.V)[0]

    def _check_settled(self, backup: Backup, policy: Policy | None) -> None:
        """A loop that pays 0 keeps whatever value it is once given, even one that no policy earns."""
        loops = self.solver.loops
        stays = loops.under(policy)[0] if policy else loops.free_stays
        try:
            true = self._limit(policy) if stays else []
        except NotFinite:
            return
        again = self.solver.sweep(self.V, backup, policy)
        held = [i for i in stays if equal(again[i], self.V[i]) and not equal(self.V[i], true[i])]
        slack = (self.scenario.tolerance or 0) if policy is None else 0
        stuck = [i for i in held if policy or self.V[i] > true[i] + slack or self.V[i] < 0]
        if stuck := stuck or self._held_by_chance(policy, true):
            first = stuck[0]
            raise InputError(
                f"with γ = 1 the sweeps settle at V({self.states[first]}) = {float(self.V[first]):.6g}, "
                f"but its true value is {float(true[first]):.6g}: a loop that pays 0 "
                f"({listed((self.states[i] for i in stuck), 6)}) keeps any value",
                self.scenario.places.get("gamma"),
                "Leave out sweeps and tolerance to get the true values, or use a gamma below 1.",
            )

    def _held_by_chance(self, policy: Policy | None, true: Values) -> list[int]:
        """Where chance moves within the loop, its values even out and never quite stop changing."""
        loops, slack = self.solver.loops, self.scenario.tolerance or 0
        gaps = {i: self.V[i] - value for i, value in enumerate(true) if not equal(self.V[i], value)}
        if policy:
            return loops.never_leaving(policy, [i for i, gap in gaps.items() if size(gap) > slack])
        return sorted(loops.staying({i: loops.free_actions(i) for i, gap in gaps.items() if gap > slack}))

    def solve(self, backup: Backup, π: Policy | Picks | None = None) -> None:
        if π is None:
            V = self.solver.optimum(self.V)[0]
            self.solver.refuse_fair_loops(V)
        else:
            V = self.solver.evaluate(π)
        self._record(PlanKind.SOLUTION, V, backup, π)
        if not self.scenario.algorithm.improves_policy:
            self._end_iteration()

    def improve(self, policy: Policy | Picks) -> Picks | None:
        current = self.solver.picks_of(policy)
        improved = self.solver.improve(self.V, current)
        if improved == current and self.scenario.gamma == 1:
            improved = self._stay_where_free(current)
        elif self.scenario.gamma == 1 and self.solver.loops.under(improved)[1]:
            improved = self._leave_tied_loops(improved)
        # In floats, rounding could bring a policy back.
        self.tried.add(hash(tuple(current)))
        if hash(tuple(improved)) in self.tried:
            improved = current
            self.solver.refuse_fair_loops(self.V)
        limits.within(self.iterations, limits.SWEEPS, "iterations", self.scenario.places.get("gamma"))
        self.plan = self.plan._replace(improved=improved)
        self._end_iteration()
        # A student's own policy may have taken the improved one's place by now.
        return None if self.plan.improved == current else self.plan.improved

    def _stay_where_free(self, picks: Picks) -> Picks:
        """Staying for free is worth 0, but its look-ahead only ties with the state's own value."""
        stays = {i: a for i, a in self.solver.loops.free_stays.items() if self.V[i] < 0}
        if stays:
            names = listed((self.states[i] for i in stays), 6)
            self.remarks.append(
                Remark(
                    f"No look-ahead is better, but a loop that pays 0 for ever beats V in {names}: take it."
                )
            )
        return [stays.get(state, pick) for state, pick in enumerate(picks)]

    def _leave_tied_loops(self, picks: Picks) -> Picks:
        """A loop whose rewards average 0 ties with the way out, and a policy that takes it has no value."""
        leaving = self.solver.earning_actions(self.V, [[pick] for pick in picks])
        if leaving:
            names = listed((self.states[i] for i in sorted(leaving)), 6)
            self.remarks.append(
                Remark(f"In {names}, the tie goes to an action that leads on, not round a loop.")
            )
        return self.solver.first_of([leaving.get(state, [pick]) for state, pick in enumerate(picks)])

    def _end_iteration(self) -> None:
        self.iterations += 1
        self.emit(self.frame(Moment("iteration", self.iterations)))

    def frame(self, moment: Moment) -> Frame:
        plan = self.plan
        if moment.kind == "end":
            policy = plan.policy if plan.improved is None else plan.improved
            sweeps = self.sweeps_done if plan.kind is PlanKind.SWEEP and plan.change else 0
            plan = Plan(
                PlanKind.REST, self.V, self.V, policy=policy, improved=plan.improved, unsettled_after=sweeps
            )
        events, self.remarks = [plan, *self.remarks], []
        if self.solver.why_floats and not self.has_said_floats:
            self.has_said_floats = True
            events.append(ToFloats(self.solver.why_floats))
        return Frame(moment, events)

    def overwrite(self, frame: Frame, cells: Mapping[Cell, Number]) -> None:
        written = {cell.state: value for cell, value in cells.items() if cell.name == "V"}
        self.V = self.solver.model.vector(
            [written.get(s, v) for s, v in zip(self.states, self.V, strict=True)]
        )
        frame.events[0] = frame.all(Plan)[0]._replace(overwritten=written)
        if self.plan.improved and (taken := {s: a for name, s, a in cells if name == "policy"}):
            legal, picks = self.scenario.world.legal, zip(self.states, self.plan.improved, strict=True)
            improved = [legal[s].index(taken[s]) if s in taken else pick for s, pick in picks]
            self.plan = self.plan._replace(improved=improved)

    def snapshot(self, frame: Frame) -> PlanSnapshot:
        return PlanSnapshot(self.scenario, frame, self.solver)

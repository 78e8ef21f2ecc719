"""What each known mistake would give for a quantity at a moment."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from rltrace.engine.lookup import by_moment, snapshots_at
from rltrace.engine.run import Run
from rltrace.engine.snapshot import LearningSnapshot, Snapshot
from rltrace.methods import METHODS
from rltrace.methods.keys import GAMMA
from rltrace.mistakes.catalogue import Rival
from rltrace.mistakes.precision import is_same
from rltrace.mistakes.slips import Context, slips, wrong_cell
from rltrace.model.errors import InputError
from rltrace.model.events import EpisodeEnd, Frame, Plan, PlanKind, Transition, Update
from rltrace.model.numbers import ONE, Number
from rltrace.model.policy import Ties, best_actions
from rltrace.model.quantities import UPDATE_QUANTITIES, Ask, Cell, Moment, Quantity, Value
from rltrace.model.scenario import Scenario
from rltrace.model.schedule import SAMPLE_MEAN, Call
from rltrace.model.terms import Term

_REMEMBERED = 6  # earlier values of a cell


def rivals_at(scenario: Scenario, asks: Iterable[Ask], occurrence: int = -1) -> dict[Ask, list[Rival]]:
    """Where a frame updates a cell more than once, `occurrence` says which update is meant."""
    return {
        ask: [rival for rival in every if not is_same(rival.value, right)]
        for ask, (right, every) in right_and_rivals(scenario, asks, occurrence).items()
    }


def right_and_rivals(
    scenario: Scenario, asks: Iterable[Ask], occurrence: int = -1
) -> dict[Ask, tuple[Value, list[Rival]]]:
    """Also the mistakes that happen to give the right value."""
    grouped = by_moment(asks)
    if not grouped:
        return {}
    tracker = _ContextTracker(
        scenario, {q for quantities in grouped.values() for q in quantities}, occurrence
    )
    found: dict[Ask, tuple[Value, Context | None, Context | None, list[Rival]]] = {}
    run, waiting = Run(scenario), set(grouped)
    for frame in run.frames_as_computed():
        snapshot = run.snapshot(frame)
        tracker.observe(snapshot)
        if not waiting:
            break  # one frame late, which tells the next action
        waiting.discard(frame.moment)
        for quantity in grouped.get(frame.moment, ()):
            own, policy_rivals = (
                tracker.context_of(snapshot, quantity),
                list(_about_the_policy(snapshot, quantity)),
            )
            right = own.term.value if own and occurrence >= 0 else snapshot.value(quantity)
            found[frame.moment, quantity] = (right, own, tracker.latest_beside(quantity), policy_rivals)
        if frame.moment in scenario.overwrites:
            run.overwrite(frame)
            tracker.forget(scenario.overwrites[frame.moment])

    replayed = _with_other_settings(scenario, grouped)
    rivals = {}
    for ask, (right, own, beside, policy_rivals) in found.items():
        misplaced = [rival for rival in wrong_cell(beside) if rival.written_to == ask[1]] if beside else []
        every = [*misplaced, *(slips(own) if own else ()), *policy_rivals, *replayed[ask]]
        rivals[ask] = (right, every)
    return rivals


class _ContextTracker:
    """Follows a run, and keeps the context of the latest update of each cell that will be asked about."""

    def __init__(self, scenario: Scenario, wanted: set[Quantity], occurrence: int) -> None:
        self.scenario, self.wanted, self.occurrence = scenario, wanted, occurrence
        self.wanted_states = {quantity.state for quantity in wanted}
        self.wants_parts = any(not quantity.state for quantity in wanted)
        self.history: defaultdict[Cell, deque[Number]] = defaultdict(lambda: deque(maxlen=_REMEMBERED))
        self.origins: dict[Cell, Context] = {}
        self.latest: Context | None = None  # of the latest step's update
        self.awaiting_action: list[Context] = []
        self.plans: deque[Plan] = deque(maxlen=2)

    def observe(self, snapshot: Snapshot) -> None:
        frame = snapshot.frame
        self._tell_next_action(frame)
        if (plan := frame.first(Plan)) and plan.kind is not PlanKind.REST:
            self.plans.append(plan)
        transition, seen = frame.first(Transition), defaultdict[Cell, int](int)
        if transition:
            self.latest = None
        for update in frame.all(Update):
            cell = update.cell
            is_own = cell in self.wanted and self.occurrence in (-1, seen[cell])
            is_near = transition and (self.wants_parts or transition.next_state in self.wanted_states)
            is_learned = cell.name in self.scenario.learned_tables
            if update.term and (is_own or (is_near and is_learned and not self.latest)):
                context = self._context(snapshot, update.working, cell.name)
                self.latest = self.latest or (context if is_learned and transition else None)
                if is_own:
                    self.origins[cell] = context
            if update.term and update.old is not None and update.old != update.new:
                self.history[cell].appendleft(update.old)
            seen[cell] += bool(update.term)

    def _tell_next_action(self, frame: Frame) -> None:
        transition, end = frame.first(Transition), frame.first(EpisodeEnd)
        for context in self.awaiting_action:
            context.next_action = transition.action if transition else end.next_action if end else None
        self.awaiting_action = []

    def _context(self, snapshot: Snapshot, term: Term, table: str = "Q") -> Context:
        # A count that was not raised is left to `not-averaged`.
        leaves = [part for part in term.walk() if part.kind == "leaf" and part.role != "count"]
        read = {part.cell: part.number for part in leaves if part.cell}
        earlier = {cell: [v for v in self._earlier(cell) if v != value] for cell, value in read.items()}
        context = Context(
            self.scenario, snapshot.frame, term, {c: values for c, values in earlier.items() if values}
        )
        used = term.find("next_value")
        is_control = isinstance(snapshot, LearningSnapshot) and self.scenario.algorithm.controls
        if is_control and used and used.cell and used.cell.state in self.scenario.world.legal:
            assert isinstance(snapshot, LearningSnapshot)
            table = self.scenario.algorithm.main_table if self.scenario.is_labelled(table) else table
            context.next_row = snapshot.row_before(table, used.cell.state)
            # An update that is replayed from a model has no next action.
            if (step := snapshot.transition) and step.next_state == used.cell.state:
                self.awaiting_action.append(context)
        return context

    def _earlier(self, cell: Cell) -> Iterable[Number]:
        index = self.scenario.world.index
        return (
            [plan.before[index[cell.state]] for plan in self.plans]
            if self.plans and cell.state in index
            else self.history.get(cell, ())
        )

    def context_of(self, snapshot: Snapshot, quantity: Quantity) -> Context | None:
        if quantity in self.origins:
            return self.origins[quantity]
        if (term := snapshot.working(quantity)) is None:
            return None
        if self.latest and quantity.name in UPDATE_QUANTITIES and snapshot.moment.kind == "step":
            self.awaiting_action.append(context := replace(self.latest, term=term))
            return context
        return self._context(snapshot, term)

    def latest_beside(self, quantity: Quantity) -> Context | None:
        return None if self.origins.get(quantity) is self.latest else self.latest

    def forget(self, cells: Iterable[Cell]) -> None:
        for cell in cells:
            self.origins.pop(cell, None)


def _about_the_policy(snapshot: Snapshot, quantity: Quantity) -> Iterator[Rival]:
    name, s, a = quantity
    ties = snapshot.scenario.ties
    other = Ties("first") if ties.are_shared else Ties("random")
    how = "with ties going to the first action" if ties.are_shared else "with tied actions sharing"
    if name == "greedy":
        yield Rival("tie-rule", other.among(snapshot.best(s)), None, how)
    if name == "policy":
        yield Rival(
            "tie-rule",
            (ties.order(snapshot.best(s))[0],),
            None,
            "by leaving an action that is still among the best",
        )
    if name == "pi" and isinstance(snapshot, LearningSnapshot) and (policy := snapshot.exploring_policy(s)):
        assert snapshot.scenario.exploration
        yield Rival("tie-rule", (snapshot.exploring_policy(s, ties=other) or policy)[a], None, how)
        greedy = ties.among(best_actions(snapshot.row_for_choosing(s)))
        rule, is_greedy = snapshot.scenario.exploration.rule, [action in greedy for action in policy]
        for mistake, chances in rule.misweighed(list(policy.values()), is_greedy):
            yield Rival(mistake, chances[list(policy).index(a)])


def _other_settings(scenario: Scenario) -> Iterator[tuple[str, str, Scenario]]:
    """Mistakes that are made all along: one setting changed, on the same experience."""
    algorithm, alpha = scenario.algorithm, scenario.alpha
    if other := METHODS.get(algorithm.mistaken_for):
        yield "other-rule", f"with {other.title}'s target in every update", scenario.changed(algorithm=other)
    if GAMMA in algorithm.required and scenario.gamma != 1 and (not algorithm.plans or scenario.sweeps):
        yield "no-discount", "with γ left out of every update", scenario.changed(gamma=ONE)
    for key in scenario.keys:
        for mistake, how, value in key.mix_ups(scenario):
            yield mistake, how, scenario.changed().with_values({key.attribute: value})
    if alpha and alpha.expression == SAMPLE_MEAN:
        over_all = replace(alpha, expression=Call("/", (Fraction(1), "t")))
        yield "not-averaged", "with 1/t for 1/n in every update", scenario.changed(alpha=over_all)


def _with_other_settings(
    scenario: Scenario, grouped: Mapping[Moment, list[Quantity]]
) -> dict[Ask, list[Rival]]:
    rivals = defaultdict(list)
    for mistake, how, changed in _other_settings(scenario):
        # The other setting may not run on this trace, and then it explains nothing.
        with suppress(InputError):
            for snapshot in snapshots_at(changed, grouped):
                for quantity in grouped[snapshot.moment]:
                    if quantity.name not in ("pi", scenario.exploration and scenario.exploration.rule.key):
                        rivals[snapshot.moment, quantity].append(
                            Rival(mistake, snapshot.value(quantity), None, how)
                        )
    return rivals

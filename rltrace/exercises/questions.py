"""What a quiz asks before something is shown, and what a worksheet asks."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from rltrace.engine.positions import is_fixed_point
from rltrace.engine.run import Run
from rltrace.engine.snapshot import Snapshot, probabilities_of
from rltrace.mistakes.catalogue import Rival
from rltrace.mistakes.diagnosis import rivals_at
from rltrace.mistakes.slips import Context, slips
from rltrace.model import limits
from rltrace.model.errors import InputError
from rltrace.model.events import Choice, Update
from rltrace.model.method import Holds
from rltrace.model.quantities import Ask, Quantity, Value
from rltrace.model.scenario import Scenario
from rltrace.model.terms import Term


class Question(NamedTuple):
    kind: str  # value, return, probability, greedy or cell
    quantity: Quantity  # for `cell`, the answer
    right: Value
    rivals: Callable[[], list[Rival]]
    term: Term | None = None
    choice: Choice | None = None


def questions_about(items: Iterable[object], snapshot: Snapshot, asks_more: bool) -> Iterator[Question]:
    """`items` are the events and quantities that are about to be shown."""
    if is_fixed_point(snapshot.frame, snapshot.scenario):
        return  # it is not reached by hand
    for item in items:
        if isinstance(item, Update):
            yield from (q for q in _about_update(item, snapshot) if asks_more or q.kind == "value")
        elif asks_more and isinstance(item, Choice):
            policy = probabilities_of(item, snapshot.scenario)
            if policy and len(policy) > 1:
                asked = Quantity("pi", item.state, item.action)
                yield Question(
                    "probability", asked, policy[item.action], _rivals(snapshot, asked), choice=item
                )
        elif asks_more and isinstance(item, Quantity):
            yield from _greedy(item.state, snapshot)


def _rivals(snapshot: Snapshot, quantity: Quantity, occurrence: int = -1) -> Callable[[], list[Rival]]:
    ask = (snapshot.moment, quantity)
    return cache(lambda: rivals_at(snapshot.scenario, [ask], occurrence)[ask])


def _greedy(state: str, snapshot: Snapshot) -> Iterator[Question]:
    if len(snapshot.scenario.world.legal[state]) > 1 and snapshot.best(state):
        yield Question("greedy", Quantity("greedy", state), tuple(snapshot.best(state)), list)


def _about_update(update: Update, snapshot: Snapshot) -> Iterator[Question]:
    scenario, frame, cell, term = snapshot.scenario, snapshot.frame, update.cell, update.working
    algorithm = scenario.algorithm
    if scenario.holds(cell.name) is Holds.SUM and (g := term.find("g")):
        yield Question("return", cell, g.value, lambda: list(slips(Context(scenario, frame, g))), g)
    if cell.name not in scenario.learned_tables:
        return
    is_alone = (
        frame.moment.kind == "step" and len(snapshot.updates()) == 1 and not scenario.is_labelled(cell.name)
    )
    if is_alone:
        yield Question("cell", cell, None, list, term)
    writes = [other for other in frame.all(Update) if other.cell == cell and other.term]
    occurrence = next((index for index, other in enumerate(writes) if other is update), -1)
    yield Question(
        "value", cell, update.new, _rivals(snapshot, cell, occurrence if len(writes) > 1 else -1), term
    )
    if (is_alone and algorithm.controls) or algorithm.ends_at_fixed_point:
        yield from _greedy(cell.state, snapshot)


def every_update(scenario: Scenario, most: int) -> dict[Ask, Value]:
    """Of a cell that is updated twice at one moment, the last value. A fixed point is not found by hand."""
    run, questions = Run(scenario), dict[Ask, Value]()
    for frame in run:
        if not is_fixed_point(frame, scenario):
            questions |= {(frame.moment, cell): new for cell, new in run.snapshot(frame).new_values().items()}
        limits.within(
            len(questions), most, "questions or more", None, "Use a shorter run or a smaller world."
        )
    if not questions:
        raise InputError("there is nothing to ask: the run makes no update", None, "Add episodes or sample.")
    return questions

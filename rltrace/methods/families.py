"""What the declarations of a method for V and of its twin for Q have in common."""

from collections.abc import Iterator

from rltrace.methods.keys import N_STEPS
from rltrace.model.episode import Ending
from rltrace.model.events import EpisodeEnd, Frame
from rltrace.model.method import Holds, Store
from rltrace.model.scenario import Scenario
from rltrace.stores.returns import RETURNS

MONTE_CARLO_CONVENTION = "Updates follow the episode, in time order."
N_STEP_CONVENTION = "A cell is updated n steps after its visit; the last updates follow the episode's end."
TRACE_CONVENTION = (
    "Each step fades every trace by γ·λ and then raises the visited one. Traces start at 0 in each episode."
)


def monte_carlo_stores(values: Store) -> tuple[Store, ...]:
    sums = Store("G", values.axes, Holds.SUM, about="G is the sum of a cell's returns, and N their number.")
    return sums, Store("N", values.axes, Holds.COUNT), values, RETURNS


def updates_left_undone(frame: Frame, scenario: Scenario) -> Iterator[str]:
    for end in frame.all(EpisodeEnd):
        if end.ending is Ending.CUT and (count := min(scenario[N_STEPS] - 1, end.length)):
            undone = "update is" if count == 1 else f"{count} updates are"
            yield f"The trace is cut short, so the last {undone} left undone."

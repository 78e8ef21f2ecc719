"""Dyna-Q: Q-learning that also replays what it has seen (Sutton and Barto, section 8.2)."""

from collections.abc import Iterator

from rltrace.methods.agent import Agent, Draw
from rltrace.methods.keys import ALPHA, GAMMA
from rltrace.model import limits
from rltrace.model.errors import InputError, listed
from rltrace.model.events import Drawn, Frame
from rltrace.model.keys import Key, MixUp
from rltrace.model.method import Method, NamedDraw, Store, Task
from rltrace.model.scenario import Scenario
from rltrace.parsing.nodes import Node, Scalar
from rltrace.parsing.rows import Row, rows_in
from rltrace.parsing.values import whole_number
from rltrace.stores.storage import Action, Index, Journal, State, Storage, Value, Values, Where
from rltrace.stores.tables import ACTION_VALUES


def dyna_q(agent: Agent, Q: Values, model: "Model", replays: Draw, γ: Value, planning: int) -> None:
    while agent.next_episode():
        s = agent.start()
        while agent.goes_on(s):
            a = agent.choose(Q, s)
            r, s2 = agent.take(s, a)
            update(agent, Q, (s, a), r, s2, γ)
            model.remember(s, a, r, s2)
            for _ in range(planning):
                pair = replays.unless_forced(model.draw_pair(replays))
                if not model.is_tried[pair]:
                    replays.refuse()
                update(agent, Q, pair, model.reward(pair), model.next_states[pair], γ)
            s = s2


def update(agent: Agent, Q: Values, pair: Where, r: Value, s2: State, γ: Value) -> None:
    α = agent.step_size(Q, pair)
    Q[pair] += α * (r + γ * Q.max(s2) - Q[pair])


class Model:
    """The last outcome of each pair that has been tried."""

    def __init__(self, storage: Storage, store: Store) -> None:
        self.index: Index = storage.index
        self.journal: Journal = storage.journal
        self.rewards, self.next_states = storage.by_cell(float), storage.by_cell(int)
        self.is_tried, self.actions_tried = storage.by_cell(int), storage.by_cell(int)
        self.states = storage.list_of_cells(int)

    def remember(self, s: State, a: Action, r: Value, s2: State) -> None:
        pair = self.index.cell((s, a))
        self.rewards[pair], self.next_states[pair] = self.journal.plain(r), s2
        if not self.is_tried[pair]:
            if not self.actions_tried[s]:
                self.states.append(s)
            self.is_tried[pair] = 1
            self.actions_tried[s] += 1

    def reward(self, pair: Where) -> Value:
        return self.journal.operand("reward", self.rewards[pair])

    def draw_pair(self, draw: Draw) -> Where:
        """A state that has been seen, and then an action that has been tried there."""
        s = self.states[int(draw.uniform() * self.states.size())]
        left = 1 + int(draw.uniform() * self.actions_tried[s])
        for a in self.index.actions(s):
            left -= self.is_tried[self.index.cell((s, a))]
            if left == 0:
                break
        return self.index.cell((s, a))


def _read_replays(node: Node, scenario: Scenario) -> Iterator[tuple[str, str]]:
    """Each row is a pair, or several. A pair may stand in parentheses."""
    legal = scenario.world.legal
    for row in map(Row, rows_in(node)):
        if all(item.startswith("(") and item not in legal for item in row.items):
            for index, item in enumerate(row.items):
                yield from _read_replays(Scalar(item[1:-1], row.place_of(index)), scenario)
        elif len(row) % 2:
            raise InputError("a replay is a state and an action", row.place, "Write rows such as '- s, a'.")
        else:
            for index in range(0, len(row), 2):
                s = row.known(index, "state", legal)
                yield s, row.known(index + 1, "action", legal[s], s)


def _shown(pair: tuple[str, str]) -> str:
    return f"({','.join(pair)})"


def _remarks(frame: Frame, scenario: Scenario) -> Iterator[str]:
    if pairs := [_shown(drawn.value) for drawn in frame.all(Drawn)]:
        yield f"The first update is for this step. Then the model replays {listed(pairs)}."


def _mix_ups(scenario: Scenario) -> Iterator[MixUp]:
    if scenario[PLANNING]:
        yield MixUp("no-replays", "with the replays left out", 0)


PLANNING = Key(
    "planning",
    "number",
    "The updates that Dyna-Q replays from its model after each step.",
    read=lambda node: whole_number(node, "planning", least=0, most=limits.UPDATES_A_STEP),
    example="5",
    symbol="planning",
    mix_ups=_mix_ups,
)
REPLAYS = Key(
    "replays",
    "rows",
    "The pairs s, a that Dyna-Q replays first.",
    read_in=lambda node, scenario: list(_read_replays(node, scenario)),
)
MODEL = Store(
    "model",
    holds=None,
    build=Model,
    caveat="These conditions are for Q-learning's own updates. The model keeps only each pair's last "
    "outcome, so where outcomes are random, its replays may settle away from the true values.",
)
METHOD = Method(
    name="dyna-q",
    title="Dyna-Q",
    run=dyna_q,
    task=Task.CONTROL,
    stores=(ACTION_VALUES, MODEL),
    required=(GAMMA, ALPHA, PLANNING),
    draws=(
        NamedDraw(
            REPLAYS,
            "then replayed",
            write=", ".join,
            show=_shown,
            per_step=lambda scenario: scenario[PLANNING],
            impossible="has not been tried by then, so the model has no outcome for it",
        ),
    ),
    convention="After each step's own Q-learning update come those of the replayed pairs, in order, "
    "each on the last reward and next state seen for its pair.",
    seeks_optimum=True,
    remarks=_remarks,
)

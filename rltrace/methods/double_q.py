"""Double Q-learning: one table picks an action, and the other values it (Sutton and Barto, section 6.7)."""

from collections.abc import Iterator

from rltrace.methods.agent import Agent, Draw
from rltrace.methods.keys import ALPHA, GAMMA
from rltrace.model.events import BestAction, Frame
from rltrace.model.keys import Key
from rltrace.model.method import Axes, Holds, Method, NamedDraw, Store, Task
from rltrace.model.scenario import Scenario
from rltrace.parsing.nodes import Node
from rltrace.parsing.rows import Row
from rltrace.stores.storage import Value, Values


def double_q(agent: Agent, Q1: Values, Q2: Values, Q: Values, coin: Draw, γ: Value) -> None:
    while agent.next_episode():
        s = agent.start()
        while agent.goes_on(s):
            a = agent.choose(Q, s)
            r, s2 = agent.take(s, a)
            u = 2 * coin.uniform()
            mine, other = (Q1, Q2) if coin.unless_forced(1 + int(u)) == 1 else (Q2, Q1)
            a2 = agent.best_action(mine, s2, u - int(u))
            α = agent.step_size(mine, (s, a))
            mine[s, a] += α * (r + γ * other[s2, a2] - mine[s, a])
            Q[s, a] = (Q1[s, a] + Q2[s, a]) / 2
            s = s2


def _read_coin(node: Node) -> list[int]:
    row = Row(node)
    return [int(row.known(index, "table", ("1", "2"))) for index in range(len(row))]


def _remarks(frame: Frame, scenario: Scenario) -> Iterator[str]:
    for table, s2, a2, was_tied in frame.all(BestAction):
        drawn = ", drawn among those that tie" if was_tied else ""
        yield f"The coin picks {table}. Its best action in {s2} is a′ = {a2}{drawn}."


COIN = Key("coin", "row", "The table, 1 or 2, that each step of double Q-learning updates.", _read_coin)
METHOD = Method(
    name="double-q",
    title="double Q-learning",
    run=double_q,
    task=Task.CONTROL,
    stores=(Store("Q1", Axes.PAIR), Store("Q2", Axes.PAIR), Store("Q", Axes.PAIR, Holds.MEAN)),
    required=(GAMMA, ALPHA),
    draws=(NamedDraw(COIN, "table updated", write=str, show="Q{}".format, options=(1, 2)),),
    convention="A coin picks the table to update, and the other one values its best action. Q is their mean.",
    seeks_optimum=True,
    draws_among_ties=True,
    remarks=_remarks,
)

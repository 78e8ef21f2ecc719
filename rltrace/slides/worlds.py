"""A world that is no grid: its diagram, its table of transitions, and a bandit's bars."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from rltrace.engine.experience import reward_text
from rltrace.engine.run import Run
from rltrace.model.events import Transition
from rltrace.model.numbers import Notation, Number
from rltrace.model.quantities import Cell
from rltrace.model.scenario import Scenario
from rltrace.model.world import Outcome
from rltrace.slides.blocks import READ, WRITTEN, Box, Table
from rltrace.slides.inks import cell_key
from rltrace.slides.pictures import Arrow, Bar, Bars, Diagram, Emphasis, Graph
from rltrace.slides.tables import ROWS_IN_A_STEP, TableView, part_of
from rltrace.slides.view import View

_MOST_STATES, _MOST_ARROWS, _LONGEST_NAME = 12, 40, 20  # of a world that is drawn
_MOST_OUTCOMES, _MOST_ACTIONS, _MOST_BARS = 6, 12, 16
_FRAMES_LOOKED_AT = 2000  # for the transitions of a world without a model
_STRONG = "ink"


class Edge(NamedTuple):
    state: str
    action: str
    outcome: Outcome
    first_seen: int = 0  # the step, in a world without a model

    def carries(self, step: Transition) -> bool:
        (_, reward, next_state, spread), pair = self.outcome, (self.state, self.action)
        return (
            pair == (step.state, step.action)
            and next_state == step.next_state
            and (bool(spread) or reward == step.reward)
        )


def _reward(outcome: Outcome, notation: Notation) -> str:
    text = reward_text(outcome) if outcome.spread else notation.ratio(outcome.reward).text
    return f"+{text}" if outcome.reward > 0 and not outcome.spread else text


def _with_chance(words: Iterable[str], outcome: Outcome, notation: Notation) -> str:
    chance = f" ({notation.ratio(outcome.probability).text})" if 0 < outcome.probability < 1 else ""
    return ", ".join(filter(None, words)) + chance


@lru_cache(maxsize=4)
def _seen(scenario: Scenario) -> list[Edge]:
    edges: dict[tuple[str, str, Number, str], Edge] = {}
    for frame in islice(Run(scenario), _FRAMES_LOOKED_AT):
        for s, a, r, s2, _ in frame.all(Transition):
            edges.setdefault((s, a, r, s2), Edge(s, a, Outcome(Fraction(0), r, s2), frame.steps))
    return list(edges.values())


def _edges(scenario: Scenario, states: Sequence[str], steps: int | None = None) -> list[Edge]:
    world = scenario.world
    if world.transitions:
        return [Edge(s, a, o) for s in states for a in world.legal[s] for o in world.outcomes(s, a)]
    return [e for e in _seen(scenario) if e.state in states and (steps is None or e.first_seen <= steps)]


def transitions_table(scenario: Scenario, view: View, states: Sequence[str], steps: int = 0) -> Table:
    """Without a model, it has what has been seen in so many steps."""
    world, notation, is_bandit = scenario.world, view.notation, scenario.algorithm.is_bandit
    outcomes: dict[tuple[str, str], list[str]] = {}
    edges = _edges(scenario, states, steps)
    for s, a, outcome, _ in edges:
        words = ["" if is_bandit else outcome.next_state, _reward(outcome, notation)]
        outcomes.setdefault((s, a), []).append(_with_chance(words, outcome, notation))

    def box(s: str, a: str) -> Box:
        lines = outcomes.get((s, a), ["-"])
        shown = lines[: view.most(_MOST_OUTCOMES)]
        return Box(
            "\n".join(shown + ([f"and {len(lines) - len(shown):,} more"] if shown != lines else [])), "words"
        )

    used = {a for _, a in outcomes}
    actions = [a for a in world.actions if a in used][: view.most(_MOST_ACTIONS)]
    what = "reward" if is_bandit else "next state, reward"
    what += " (probability)" if any(0 < edge.outcome.probability < 1 for edge in edges) else ""
    parts = [part_of(len(states), len(world.states), "states"), part_of(len(actions), len(used), "actions")]
    caption = "; ".join(
        filter(None, [f"{'The world' if world.transitions else 'Seen so far'}: {what}", *parts])
    )
    if is_bandit and len(states) == 1:
        return Table(
            ["arm", "pays"], [[Box(a), box(states[0], a)] for a in actions], caption, is_context=True
        )
    rows = [[Box(s), *(box(s, a) for a in actions)] for s in states if actions]
    return Table(["from", *(a or "to" for a in actions)], rows, caption, is_context=True)


@lru_cache(maxsize=4)
def _graph(scenario: Scenario, notation: Notation) -> tuple[Graph, dict[Edge, Arrow]] | None:
    world = scenario.world
    if len(world.states) > _MOST_STATES or len(edges := _edges(scenario, world.states)) > _MOST_ARROWS:
        return None
    if max(map(len, (*world.states, *world.terminal, *world.actions))) > _LONGEST_NAME:
        return None
    arrows = {
        e: Arrow(
            e.state,
            e.outcome.next_state,
            _with_chance([e.action, _reward(e.outcome, notation)], e.outcome, notation),
        )
        for e in edges
    }
    ends = tuple(dict.fromkeys(arrow.target for arrow in arrows.values() if arrow.target not in world.legal))
    positions = tuple((s, x, y) for s, (x, y) in world.positions.items() if s in (*world.states, *ends))
    return Graph(world.states, ends, tuple(arrows.values()), positions), arrows


class Highlights(NamedTuple):
    """What a diagram marks."""

    inks: Mapping[tuple[str, str], Emphasis] = {}  # by state and action, which is empty for V
    taken: Sequence[Transition] = ()
    chosen: Sequence[tuple[str, str]] = ()  # the actions of a policy or of a backup
    ahead: tuple[str, str] | None = None
    agent: str | None = None

    def of(self, edge: Edge) -> Emphasis | None:
        pair = (edge.state, edge.action)
        own = self.inks.get(pair) if edge.action else None
        if any(map(edge.carries, self.taken)):
            of_state = self.inks.get((edge.state, ""))
            return next((each for each in (own, of_state) if each and each.ink == WRITTEN), Emphasis(_STRONG))
        if own and own.ink == WRITTEN and any(pair == (step.state, step.action) for step in self.taken):
            return None  # The action was taken, but this outcome did not follow.
        if own or pair == self.ahead:
            return own or Emphasis(_STRONG, is_dashed=True)
        return Emphasis(_STRONG) if pair in self.chosen else None


def world_table(
    scenario: Scenario, view: View, states: Sequence[str], steps: int = 0, marks: Highlights = Highlights()
) -> list[Table]:
    """The transitions from these states, with a diagram of the whole world where that can be drawn."""
    table = transitions_table(
        scenario, view, states[:ROWS_IN_A_STEP] if view.detail != "full" else states, steps
    )
    if view.has_pictures and not scenario.algorithm.is_bandit and (drawn := _graph(scenario, view.notation)):
        graph, arrows = drawn
        shown: dict[Arrow, Emphasis | None] = {}
        for edge, arrow in arrows.items():
            if edge.first_seen <= steps:
                shown[arrow] = shown.get(arrow) or marks.of(edge)
        # A state takes the ink of its cells, and what is written counts before what is read.
        ranked = sorted(marks.inks.items(), key=lambda item: item[1].ink == WRITTEN)
        inks = {s: emphasis._replace(cell="" if a else emphasis.cell) for (s, a), emphasis in ranked}
        is_all_seen = all(any(edge.carries(step) for edge in arrows) for step in marks.taken)
        table = table._replace(picture=Diagram(graph, shown, inks, marks.agent) if is_all_seen else None)
    return [table] if table.rows or table.picture else []


def highlights(sheet: TableView, chosen: Sequence[tuple[str, str]] = ()) -> Highlights:
    scenario = sheet.snapshot.scenario
    valued = (*scenario.learned_tables, scenario.algorithm.main_table)
    inks = {
        (cell.state, cell.action): Emphasis(ink, ink == READ, cell_key(cell, cell in sheet.stale))
        for ink, cells in ((READ, sheet.read), (WRITTEN, sheet.changed))
        for cell in cells
        if cell.name in valued
    }
    return Highlights(inks, sheet.taken, chosen, sheet.ahead, sheet.agent)


def bandit_bars(sheet: TableView) -> list[Table]:
    snapshot, scenario = sheet.snapshot, sheet.snapshot.scenario
    world, pulled = scenario.world, [step.action for step in sheet.taken]
    s = sheet.focus[0] if sheet.focus else world.states[0]
    cells = [Cell("Q", s, a) for a in world.legal[s]]
    if len(cells) > _MOST_BARS or (len(world.states) > 1 and not sheet.focus):
        return []
    bars, reach = [], [0.0]
    for cell in cells:
        mean = world.expected_reward(s, cell.action) if world.transitions else None
        box, estimate = sheet.box(cell), float(sheet.value(cell) or 0)
        text = "" if mean is None else sheet.view.notation.value(mean).text
        bars.append(
            Bar(
                cell.action, estimate, box, None if mean is None else float(mean), text, cell.action in pulled
            )
        )
        # The scale is the same before and after the update.
        values = (mean, sheet.value(cell), snapshot.before(cell), snapshot.row("Q", s)[cell.action])
        reach += [float(value or 0) for value in values]
    return [Table([], [], picture=Bars(bars, min(reach), max(reach)), is_context=True)]

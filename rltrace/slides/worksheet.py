"""What a student is given: all that the answers depend on, and nothing that was worked out."""

from collections.abc import Iterable
from itertools import count

from rltrace.engine.experience import reward_text
from rltrace.engine.run import Run
from rltrace.exercises.walks import SMALL_WORLD
from rltrace.model import limits
from rltrace.model.coursework import ANSWERS_FILE
from rltrace.model.episode import Ending
from rltrace.model.errors import listed
from rltrace.model.method import Holds, NamedDraw
from rltrace.model.numbers import Notation, in_full
from rltrace.model.quantities import Ask
from rltrace.model.scenario import Scenario
from rltrace.slides.blocks import Block, Box, Slide, Table, Tables, said
from rltrace.slides.opening import conventions, map_blocks, settings
from rltrace.slides.prose import titled, verbatim
from rltrace.slides.spelling import spelled, spelled_quantity
from rltrace.slides.tables import TableView, captioned, given_tables, has_untried_cells
from rltrace.slides.view import Medium, View

_BLANK = "…" * 8


def _table(columns: dict[str, list[str]], caption: str) -> Table:
    """Columns that are empty throughout are left out."""
    kept = {title: texts for title, texts in columns.items() if any(texts)}
    rows = [[Box(text, "words") for text in row] for row in zip(*kept.values(), strict=True)]
    return Table(list(kept), rows, caption)


def _drawn_at(step: int, draw: NamedDraw, scenario: Scenario) -> str:
    count = draw.per_step(scenario)
    return " ".join(map(draw.show, scenario[draw.key][(step - 1) * count : step * count]))


def _steps(scenario: Scenario) -> Table:
    is_bandit, course, step = scenario.algorithm.is_bandit, scenario.symbols.course, count(1)
    rows = []
    for number, episode in enumerate(scenario.episodes, 1):
        state, following = episode.start, [*(turn.action for turn in episode.turns[1:]), episode.next_action]
        for (action, reward, next_state, _), next_action in zip(episode.turns, following, strict=True):
            t = next(step)
            rows.append(
                {
                    "episode": "" if is_bandit else str(number),
                    "step": str(t),
                    "s": state,
                    "a": action,
                    **course.outcome_columns(in_full(reward or 0), "" if is_bandit else next_state or ""),
                    "a′": next_action if scenario.algorithm.chooses_ahead else "",
                    **{draw.column: _drawn_at(t, draw, scenario) for draw in scenario.algorithm.draws},
                }
            )
            state = next_state
    return _table({title: [row[title] or "" for row in rows] for title in rows[0]}, "What happens")


def _model(scenario: Scenario) -> Table:
    world = scenario.world
    rows = [(s, a, o) for s in world.states for a in world.legal[s] for o in world.outcomes(s, a)]
    columns = {"s": [s for s, _, _ in rows], "a": [a for _, a, _ in rows]}
    outcomes = [scenario.symbols.course.outcome_columns(reward_text(o), o.next_state) for *_, o in rows]
    columns[", ".join(outcomes[0])] = [", ".join(outcome.values()) for outcome in outcomes]
    return _table(columns | {"p": [in_full(o.probability) for *_, o in rows]}, "The transitions")


def _starting_tables(scenario: Scenario) -> list[Table]:
    algorithm, world = scenario.algorithm, scenario.world
    if algorithm.plans and not scenario.sweeps:
        return []
    visited = {s for e in scenario.episodes for s in (e.start, *(turn.next_state for turn in e.turns))}
    only = [s for s in world.states if s in visited] if len(world.states) > SMALL_WORLD else []
    has_thirds = any(
        "/" in in_full(value)
        for value in (
            scenario.default_value or 0,
            *scenario.init.values(),
            *(v for store in scenario.stores.values() for v in store.labels.values()),
        )
    )
    view, run = View(Notation(limits.SHOWN_DIGITS, has_thirds), "full", medium=Medium.TEXT), Run(scenario)
    sheet = TableView(run.snapshot(next(iter(run))), view, only=only)
    names = [name for name in scenario.stored_tables if scenario.holds(name) not in (Holds.TRACE, Holds.MEAN)]
    return [captioned(table, "At the start") for table in sheet.tables(names, is_result=True)]


def problem_blocks(scenario: Scenario, medium: Medium = Medium.TEXT) -> list[Block]:
    world, algorithm = scenario.world, scenario.algorithm
    rules, in_english = conventions(scenario, most_states=len(world.states)), scenario.symbols.in_english
    if not algorithm.is_bandit and not world.grid:
        ends = scenario.terminal_states
        rules.append(f"Terminal, and worth 0: {listed(ends)}." if ends else "No state is terminal.")
    if any(episode.ending is Ending.CUT for episode in scenario.episodes):
        rules.append("An episode that has not ended is only cut short: targets read its last state as usual.")
    if algorithm.averages_next_action and scenario.exploration and not scenario.policy:
        rule, schedule = scenario.exploration
        whose = "the target's" if "n" in schedule.counters else "the step's own"
        rules = [each for each in rules if each != in_english(rule.convention)]
        rules.append(in_english(f"With {whose} {schedule.symbol}, {rule.formula}"))
    if has_untried_cells(scenario):
        rules.append("A value in ( ) has no return behind it yet.")
    given = [_steps(scenario)] if scenario.episodes else [] if world.grid else [_model(scenario)]
    blocks = [
        *map_blocks(scenario, View(medium=medium), is_whole=algorithm.plans),
        *said(settings(scenario), style="strong"),
        verbatim(" ".join(rules))[0]._replace(joins=True),
        *(
            Block(Tables(tables))
            for tables in (_starting_tables(scenario), given_tables(scenario), given)
            if tables
        ),
    ]
    return spelled(blocks, scenario)


def precision(scenario: Scenario) -> str:
    return (
        f"Give each number exactly, or rounded to {scenario.digits} decimals or to three significant digits."
    )


def sheet_slides(scenario: Scenario, asks: Iterable[Ask], medium: Medium) -> list[Slide]:
    rows = [
        [Box(str(moment)), Box(str(spelled_quantity(quantity, scenario)), "words"), Box(_BLANK, "muted")]
        for moment, quantity in asks
    ]
    instructions = said(
        f"Work out each value as it is just after that moment, and write it in {ANSWERS_FILE}.",
        f"{precision(scenario)} A fraction will do.",
    )
    questions = Block(Tables([Table(["after", "quantity", "your answer"], rows)]))
    return [
        titled(scenario.heading, problem_blocks(scenario, medium)),
        Slide("Questions", [*instructions, questions]),
    ]

"""The slide of one moment of a learning run."""

from collections.abc import Callable
from dataclasses import replace

from rltrace.engine.snapshot import LearningSnapshot
from rltrace.model.episode import Ending
from rltrace.model.errors import listed
from rltrace.model.events import EpisodeEnd, ImpliedModel, Update
from rltrace.model.method import Learns
from rltrace.model.numbers import Notation, Number, subscripted
from rltrace.model.quantities import Quantity
from rltrace.slides.blocks import GLUE, Block, Box, Table, Tables, View, said, sentence
from rltrace.slides.draft import Draft
from rltrace.slides.maps import learner_tables
from rltrace.slides.steps import step_blocks, trail_text
from rltrace.slides.tables import LEGEND, ROWS_IN_A_RESULT, TableView, has_untried_cells, with_column
from rltrace.slides.typeset import Typesetter
from rltrace.slides.working import cells_read, working_blocks

_MOST_GREEDY = 16


def _setting(symbol: str, value: Number | None, notation: Notation) -> str:
    return "" if value is None else f"{symbol} {notation.ratio(value).sign} {notation.ratio(value).text}"


def _exploration(snapshot: LearningSnapshot, notation: Notation) -> str:
    exploration = snapshot.scenario.exploration
    return _setting(exploration.schedule.symbol, snapshot.exploration(), notation) if exploration else ""


def _step_title(snapshot: LearningSnapshot, notation: Notation) -> str:
    scenario, frame = snapshot.scenario, snapshot.frame
    is_one_episode = (
        not scenario.sample.amount and sum(episode.times for episode in scenario.episodes[:2]) == 1
    )
    counts_episodes = scenario.algorithm.learns is not Learns.AT_EACH_STEP or not (
        is_one_episode or scenario.algorithm.is_bandit
    )
    alpha = snapshot.working(Quantity("alpha"))
    parts = [
        f"t = {frame.steps}",
        f"k = {frame.episodes}" if counts_episodes else "",
        _exploration(snapshot, notation) if not snapshot.follows_initial_policy else "",
        _setting(scenario.alpha.symbol, alpha.value, notation) if alpha and scenario.alpha else "",
    ]
    return " · ".join(filter(None, parts))


def _policy_after_episode(snapshot: LearningSnapshot, notation: Notation) -> list[Block]:
    scenario = snapshot.scenario
    states = scenario.world.states
    if len(states) > _MOST_GREEDY:
        states = tuple(dict.fromkeys(step.state for step in snapshot.frame.trail))[:_MOST_GREEDY]
    states = tuple(filter(snapshot.greedy, states))
    greedy = ", ".join(f"{s}{GLUE}→{GLUE}{' or '.join(snapshot.greedy(s))}" for s in states)
    asked = [Quantity("greedy", s) for s in states]
    blocks = [Block(sentence(f"The greedy policy: {greedy}."), 1, reveals=asked)]
    if scenario.exploration:
        now = f"Now k = {snapshot.frame.episodes + 1} and {_exploration(snapshot, notation)}"
        following = f"{now}: the next episode is {scenario.exploration.rule.title} in the new Q."
        blocks.append(Block(sentence(following), 2, joins=True))
    return blocks


def _implied_model(model: ImpliedModel, view: View) -> list[Block]:
    rows = [
        [
            Box(s),
            Box(view.notation.value(r).text),
            Box(s2, "words"),
            Box(f"{count} of {sum(counts.values())}"),
        ]
        for s, counts in model.counts.items()
        for (r, s2), count in counts.items()
    ]
    shown = rows[: view.most(ROWS_IN_A_RESULT)]
    caption = "The model that the episodes imply" + (
        f" ({len(shown)} of {len(rows):,} rows)" if shown != rows else ""
    )
    table = Block(Tables([Table(["s", "r", "s′", "seen"], shown, caption)]))
    return [table, *said("V solves V(s) = Σ p·(r + γ·V(s′)) for this model, in all states at once:")]


def _result_tables(sheet: TableView) -> list[Table]:
    snapshot, tables = sheet.snapshot, learner_tables(sheet, is_result=True)
    world = snapshot.scenario.world
    if not snapshot.scenario.algorithm.controls or world.grid or sheet.printed:
        return tables
    main = tables.pop(-1 - len(snapshot.scenario.labelled_tables))
    labels = [row[0].text for row in main.rows]
    if world.has_states:
        greedy = [listed(snapshot.greedy(s), 6) for s in labels]
    else:
        greedy = [("yes" if arm in snapshot.greedy(world.states[0]) else "") for arm in labels]
    # The learned table comes first, where it is looked for.
    return [with_column(main, "greedy", greedy), *tables]


def _tables_while_waiting(sheet: TableView) -> list[Table]:
    """Until the episode ends, all that matters is what the agent chooses by, and where it is."""
    scenario = sheet.snapshot.scenario
    if scenario.world.grid:
        return learner_tables(sheet)[:1]
    return sheet.tables(["Q"]) if scenario.algorithm.controls else []


def _story(snapshot: LearningSnapshot, view: View) -> tuple[str, list[Block]]:
    """The title, and what happens before the arithmetic."""
    frame, algorithm = snapshot.frame, snapshot.scenario.algorithm
    if transition := snapshot.transition:
        return _step_title(snapshot, view.notation), step_blocks(snapshot, transition, view)
    if end := frame.first(EpisodeEnd):
        story = []
        if algorithm.averages_returns:
            story += said(
                f"{subscripted('e', frame.episodes)} = {trail_text(frame.trail, view.notation, True)}"
            )
        if end.ending is Ending.LIMIT:
            used = " Its returns count only the rewards so far." if algorithm.averages_returns else ""
            story += said(f"The episode is cut off here, before it has ended.{used}", style="slip")
        return f"End of episode {frame.episodes}", story
    if frame.moment.kind == "start":
        untried = ", and ( ) one never tried" if has_untried_cells(snapshot.scenario) else ""
        return "", said(f"{LEGEND}{untried}.", style="muted")
    title = f"Result after {frame.steps:,} step{'s' * (frame.steps != 1)}"
    title += f" in {frame.episodes:,} episodes" if 1 < frame.episodes != frame.steps else ""
    return title, [block for model in frame.all(ImpliedModel) for block in _implied_model(model, view)]


def learning_draft(snapshot: LearningSnapshot, view: View) -> Draft:
    frame, scenario, kind = snapshot.frame, snapshot.scenario, snapshot.moment.kind
    updates = [update for update in frame.all(Update) if update.term]
    title, story = _story(snapshot, view)
    stage = max((block.stage + 1 for block in story), default=0) if updates else 0
    story += said(*scenario.algorithm.remarks(frame, scenario), stage=stage)
    arithmetic = working_blocks(
        updates, Typesetter(scenario, view.notation), stage, view.most(view.most_updates)
    )

    sheet = TableView(snapshot, view, dict.fromkeys(update.cell for update in updates))
    earlier = [(0, sheet.before())] if updates else []
    draw: Callable[[TableView], list[Table]] | None = _result_tables if kind == "end" else learner_tables
    if step := snapshot.transition:
        read = cells_read([update.working for update in snapshot.updates()[:1]])
        sheet = replace(sheet, read=read, agent=step.next_state, focus=[step.state, step.next_state])
        earlier = [(0, sheet.before(step.state))]
        if scenario.world.grid:
            earlier.append((story[0].stage, sheet.before(step.next_state)))
        if scenario.algorithm.learns is not Learns.AT_EACH_STEP:
            draw = _tables_while_waiting
    elif kind == "episode" and not updates:
        draw = None
    is_improved = (
        kind == "episode"
        and scenario.algorithm.controls
        and scenario.algorithm.learns is Learns.AFTER_EACH_EPISODE
    )
    after = _policy_after_episode(snapshot, view.notation) if is_improved else []
    return Draft(title, story, arithmetic, sheet, draw, earlier, after)

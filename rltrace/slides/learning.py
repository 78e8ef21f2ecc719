"""The slide of one moment of a learning run."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from rltrace.engine.snapshot import LearningSnapshot
from rltrace.model.episode import Ending
from rltrace.model.events import Choice, EpisodeEnd, ImpliedModel, Transition, Update
from rltrace.model.method import Holds, Learns
from rltrace.model.quantities import END, Quantity
from rltrace.slides.blocks import GLUE, Block, Box, Role, Table, Tables, said, sentence
from rltrace.slides.draft import Draft
from rltrace.slides.grid_tables import grid_result, grid_tables
from rltrace.slides.results import greedy_path, with_greedy
from rltrace.slides.steps import StepStory, episode_text, exploration_text, settings_text
from rltrace.slides.tables import ROWS_IN_A_RESULT, TableView, captioned, part_of
from rltrace.slides.typeset import Typesetter
from rltrace.slides.view import View
from rltrace.slides.working import Group, Working, groups_of, marks_of
from rltrace.slides.worlds import bandit_bars, highlights, world_table

_MOST_GREEDY = 16


def _policy_after_episode(snapshot: LearningSnapshot, view: View) -> list[Block]:
    scenario = snapshot.scenario
    states = scenario.world.states
    if len(states) > _MOST_GREEDY:
        states = tuple(dict.fromkeys(step.state for step in snapshot.frame.trail))[:_MOST_GREEDY]
    states = tuple(filter(snapshot.greedy, states))
    greedy = ", ".join(f"{s}{GLUE}→{GLUE}{' or '.join(snapshot.greedy(s))}" for s in states)
    asked = [Quantity("greedy", s) for s in states]
    blocks = [Block(sentence(f"The greedy policy: {greedy}."), 1, reveals=asked)]
    if scenario.exploration:
        now = f"Now k = {snapshot.frame.episodes + 1} and {exploration_text(snapshot, view.notation)}"
        following = f"{now}: the next episode is {scenario.exploration.rule.title} in the new Q."
        blocks.append(Block(sentence(following), 2 if view.is_terminal else 1, joins=True))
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
    table = Table(["s", "r", "s′", "seen"], shown, part_of(len(shown), len(rows), "rows"))
    block = Block(Tables([captioned(table, "The model that the episodes imply")]))
    return [block, *said("V solves V(s) = Σ p·(r + γ·V(s′)) for this model, in all states at once:")]


def _picture(sheet: TableView, chosen: Sequence[tuple[str, str]] = ()) -> list[Table]:
    """A step's own sentences tell of the world where there are no pictures."""
    snapshot, scenario = sheet.snapshot, sheet.snapshot.scenario
    if not sheet.view.has_pictures or snapshot.moment.kind == "start":
        return []
    if scenario.algorithm.is_bandit:
        return bandit_bars(sheet)
    states = sheet.states_in_play[:1] if snapshot.moment.kind == "step" else []
    seen = snapshot.frame.steps - (snapshot.moment.kind == "step" and not sheet.taken)
    return world_table(scenario, sheet.view, states, seen, highlights(sheet, chosen))


def _tables(sheet: TableView) -> list[Table]:
    scenario = sheet.snapshot.scenario
    return grid_tables(sheet) if scenario.world.grid else [*_picture(sheet), *sheet.tables(scenario.tables)]


def _result_tables(path: Sequence[str], sheet: TableView) -> list[Table]:
    snapshot, scenario = sheet.snapshot, sheet.snapshot.scenario
    world = scenario.world
    if world.grid:
        return grid_result(sheet, path)
    tables = sheet.tables(scenario.tables, is_result=True)
    if not scenario.algorithm.controls or sheet.printed:
        return [*_picture(sheet), *tables]
    main = tables.pop(-1 - len(scenario.labelled_tables))
    greedy = [(s, a) for s in world.states[:_MOST_GREEDY] for a in snapshot.greedy(s)]
    # The learned table comes first, where it is looked for.
    return [*_picture(replace(sheet, changed=(), read=()), greedy), with_greedy(main, snapshot), *tables]


def _tables_while_waiting(sheet: TableView) -> list[Table]:
    """Until the episode ends, all that matters is what the agent chooses by, and where it is."""
    scenario = sheet.snapshot.scenario
    if scenario.world.grid:
        return grid_tables(sheet)[:1]
    return [*_picture(sheet), *(sheet.tables(["Q"]) if scenario.algorithm.controls else [])]


def _picture_alone(sheet: TableView) -> list[Table]:
    """No table has changed, so none is shown again."""
    return [table for table in _tables(sheet)[:1] if table.picture] if sheet.view.has_pictures else []


def _as_story(blocks: Sequence[Block]) -> list[Block]:
    return [block._replace(role=Role.STORY) for block in blocks]


def _step_draft(snapshot: LearningSnapshot, step: Transition, sheet: TableView) -> Draft:
    view, frame, scenario = sheet.view, snapshot.frame, snapshot.scenario
    told = StepStory(snapshot, step, Typesetter(scenario, view.notation), view)
    ahead = next(((c.state, c.action) for c in frame.all(Choice) if c.for_step > frame.steps), None)
    focus = [step.state, step.next_state, *sheet.focus]
    sheet = replace(sheet, agent=step.next_state, focus=focus, taken=[step], ahead=ahead)
    observed = replace(sheet.before(step.next_state), taken=[step])
    earlier = [(0, sheet.before(step.state)), (told.observing, observed)]
    if ahead and view.has_pictures:
        earlier.append((told.observing + 1, replace(observed, ahead=ahead)))
    draw = _tables if scenario.algorithm.learns is Learns.AT_EACH_STEP else _tables_while_waiting
    is_worth_showing = sheet.changed or view.is_staged or view.has_pictures
    settings = settings_text(snapshot, view.notation)
    return Draft(
        told.title, told.blocks(), [], sheet, draw if is_worth_showing else None, earlier, settings=settings
    )


def _about_returns(snapshot: LearningSnapshot, view: View) -> list[Block]:
    frame, scenario = snapshot.frame, snapshot.scenario
    counts = scenario.algorithm.table_of(Holds.COUNT)
    counted = sum(update.cell.name == counts for update in frame.all(Update))
    repeats = len(frame.trail) - counted if counted else 0
    visits = "1 step is a repeat visit, whose return does"
    if repeats > 1:
        visits = f"{repeats:,} steps are repeat visits, whose returns do"
    trail = episode_text(frame, frame.trail, Typesetter(scenario, view.notation), has_ended=True)
    return said(trail, f"{visits} not count." if repeats else "")


def _episode_draft(snapshot: LearningSnapshot, end: EpisodeEnd, sheet: TableView) -> Draft:
    view, frame, algorithm = sheet.view, snapshot.frame, snapshot.scenario.algorithm
    story = _about_returns(snapshot, view) if algorithm.averages_returns else []
    if end.ending is Ending.LIMIT:
        used = " Its returns count only the rewards so far." if algorithm.averages_returns else ""
        story += said(f"The episode is cut off here, before it has ended.{used}", style="slip")
    if not sheet.changed:
        what = "it is cut off" if end.ending is Ending.LIMIT else "it is over"
    else:
        what = "learn from its returns" if algorithm.averages_returns else "make its last updates"
    sheet = replace(sheet, taken=frame.trail[-ROWS_IN_A_RESULT:])
    is_improved = algorithm.controls and algorithm.learns is Learns.AFTER_EACH_EPISODE
    return Draft(
        f"Episode {frame.episodes}: {what}",
        _as_story(story),
        [],
        sheet,
        _tables if sheet.changed else _picture_alone if story else None,
        earlier=[(0, replace(sheet.before(), taken=sheet.taken))],
        after=_policy_after_episode(snapshot, view) if is_improved else [],
        settings=settings_text(snapshot, view.notation) if sheet.changed else "",
    )


def _result_draft(snapshot: LearningSnapshot, sheet: TableView) -> Draft:
    frame = snapshot.frame
    title = f"Result after {frame.steps:,} step{'s' * (frame.steps != 1)}"
    title += f" in {frame.episodes:,} episodes" if 1 < frame.episodes != frame.steps else ""
    story = [block for model in frame.all(ImpliedModel) for block in _implied_model(model, sheet.view)]
    earlier, path = [(0, sheet.before())] if sheet.changed else [], greedy_path(snapshot)
    return Draft(title, story, [], sheet, partial(_result_tables, path.states), earlier, said(path.remark))


def _after_all(groups: Sequence[Group], snapshot: LearningSnapshot, view: View) -> TableView:
    """Where the updates take turns, only the last one is marked."""
    takes_turns = (
        view.is_staged and not view.is_quiz and len(groups[: view.most(view.most_updates)]) == len(groups)
    )
    marks = [marks_of(group, snapshot.scenario) for group in (groups[-1:] if takes_turns else groups)]
    written = dict.fromkeys(cell for each in marks for cell in each.written)
    read = dict.fromkeys(cell for each in marks for cell in each.read)
    updated = dict.fromkeys(update.cell.state for group in groups for update in group)
    return TableView(snapshot, view, written, read, focus=list(updated))


def _after_each(groups: Sequence[Group], sheet: TableView, stage: int) -> Iterator[tuple[int, TableView]]:
    """The tables as each update but the last leaves them."""
    scenario, focus = sheet.snapshot.scenario, sheet.states_in_play
    for index, group in enumerate(groups[:-1][: sheet.view.most(sheet.view.most_updates)]):
        pending = {update.cell: update.old for later in groups[:index:-1] for update in reversed(later)}
        written, read, _ = marks_of(group, scenario)
        yield stage + index, replace(sheet, changed=written, read=read, pending=pending, focus=focus)


def learning_draft(snapshot: LearningSnapshot, view: View) -> Draft:
    frame, scenario = snapshot.frame, snapshot.scenario
    groups = groups_of([update for update in frame.all(Update) if update.term], scenario)
    sheet = _after_all(groups, snapshot, view)
    if step := snapshot.transition:
        draft = _step_draft(snapshot, step, sheet)
    elif end := frame.first(EpisodeEnd):
        draft = _episode_draft(snapshot, end, sheet)
    else:
        draft = (
            _result_draft(snapshot, sheet) if snapshot.moment == END else Draft("", [], [], sheet, _tables)
        )

    stage = max((block.stage + 1 for block in draft.story), default=0) if groups else 0
    remarks = _as_story(said(*scenario.algorithm.remarks(frame, scenario), stage=stage))
    turns = _after_each(groups, draft.sheet, stage) if view.is_staged and not view.is_quiz else ()
    working = Working(Typesetter(scenario, view.notation), frame, view).blocks(groups, stage)
    return draft._replace(story=[*draft.story, *remarks], working=working, earlier=[*draft.earlier, *turns])

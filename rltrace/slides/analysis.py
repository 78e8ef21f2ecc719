"""The slides of `rltrace analyze`."""

from collections.abc import Iterator
from itertools import islice

from rltrace.analysis.convergence import Condition, glie, robbins_monro
from rltrace.analysis.theory import Analysis
from rltrace.engine.snapshot import LearningSnapshot, Snapshot
from rltrace.model.errors import listed
from rltrace.model.numbers import ZERO, equal
from rltrace.model.quantities import Cell
from rltrace.slides.blocks import Block, Box, Equations, Slide, Table, Tables, said
from rltrace.slides.maps import whole_maps
from rltrace.slides.opening import settings, world_blocks
from rltrace.slides.plan_remarks import loops_remark
from rltrace.slides.prose import paragraphs, titled
from rltrace.slides.spelling import spelled_slide
from rltrace.slides.tables import ROWS_IN_A_RESULT, TableView, captioned, part_of, with_column
from rltrace.slides.typeset import Typesetter
from rltrace.slides.view import View

_CELLS_WORKED = 16


def analysis_slides(analysis: Analysis, view: View) -> Iterator[Slide]:
    return (spelled_slide(slide, analysis.scenario) for slide in _slides(analysis, view))


def _slides(analysis: Analysis, view: View) -> Iterator[Slide]:
    scenario, world = analysis.scenario, analysis.world
    lacks = "The world has no transitions, so the true values and the Bellman check cannot be given."
    opening = [
        *paragraphs(world.about, "muted"),
        *world_blocks(scenario, view._replace(detail=None)),
        *said(settings(scenario), style="strong"),
    ]
    opening += said(
        lacks * (not world.transitions), *(f"{p[0].upper()}{p[1:]}." for p in analysis.problems), style="slip"
    )
    yield titled(f"{scenario.heading}, analysed", opening)
    learned = TableView(analysis.end, view).tables(
        [analysis.table, *scenario.labelled_tables], is_result=True
    )
    yield Slide("The run's final table", [Block(Tables(learned)), *_never_tried(analysis)])
    if analysis.optimal and world.has_actions:
        yield Slide("The optimum", _truth(analysis, analysis.optimal, "*", view))
    if analysis.of_policy:
        title = "The final policy's values" if world.has_actions else "The true values"
        yield Slide(title, _which_policy(analysis, view) + _truth(analysis, analysis.of_policy, "^π", view))
    if bellman := _bellman(analysis, view):
        yield Slide("The expected update, and Bellman's equation", bellman)
    if world.transitions:
        yield Slide("Expected rewards", _rewards(analysis, view))
    if not scenario.algorithm.plans:
        conditions = _condition("Robbins–Monro", robbins_monro(scenario)) + _condition("GLIE", glie(scenario))
        caveats = said(*(store.caveat for store in scenario.stores.values()), style="slip")
        yield Slide("Will it converge?", _on_or_off(analysis) + conditions + caveats)


def _never_tried(analysis: Analysis) -> list[Block]:
    if analysis.scenario.algorithm.plans:
        return []
    names = [f"({s},{a})" if s and a else s or a for s, a in analysis.never_tried]
    return said(
        f"Never tried ({len(names):,}): {listed(names, 24)}." if names else "Everything has been tried."
    )


def _which_policy(analysis: Analysis, view: View) -> list[Block]:
    scenario = analysis.scenario
    if not analysis.world.has_actions:
        return []
    if scenario.policy:
        return said("π is the scenario's fixed policy.")
    if scenario.exploration:
        rule, schedule = scenario.exploration
        parameter = f"each state's own {schedule.symbol}"
        if "n" not in schedule.counters and isinstance(analysis.end, LearningSnapshot):
            shown = view.notation.ratio(analysis.end.exploration() or ZERO)
            parameter = f"{schedule.symbol} {shown.sign} {shown.text}"
        return said(f"π is {rule.title} in the final table, with {parameter} as the next step would use it.")
    return said("π is greedy in the final table.")


def _truth(analysis: Analysis, truth: Snapshot, mark: str, view: View) -> list[Block]:
    world, sheet, is_optimum = analysis.world, TableView(truth, view), mark == "*"
    if world.grid:
        caption = f"V{mark}, and optimal actions" if is_optimum else f"V{mark}"
        tables = whole_maps(sheet, truth.greedy if is_optimum else None, caption)
    elif world.has_states:
        tables = [captioned(sheet.tables(["V"], is_result=True)[0], f"V{mark}")]
        if is_optimum:
            tables = [
                with_column(
                    tables[0], "optimal", [listed(truth.greedy(row[0].text), 6) for row in tables[0].rows]
                )
            ]
    else:
        tables = []
    if world.has_actions:
        tables.append(captioned(sheet.tables(["Q"], is_result=True)[0], f"Q{mark}"))
    blocks = [Block(Tables(tables)), *(loops_remark(truth) if is_optimum else [])]
    if not world.has_states:
        best = f" The best arm is {' or '.join(truth.greedy(''))}." if is_optimum else ""
        blocks += said(view.notation.equation(f"V{mark}", truth.state_value("")) + f".{best}")
    if distance := analysis.distance(truth):
        largest, mean = (
            view.notation.value(gap).text for gap in (distance.largest, distance.root_mean_square)
        )
        name = analysis.table + mark
        far = f"The final table is up to {largest} from {name}, in {distance.where}; "
        far += f"the root mean square is {mean}."
        blocks += said(f"The final table is {name}." if equal(distance.largest, ZERO) else far)
    return blocks


def _bellman(analysis: Analysis, view: View) -> list[Block]:
    typesetter, most = Typesetter(analysis.scenario, view.notation), view.most(_CELLS_WORKED)

    def lines(tables: Snapshot) -> Block:
        errors = islice(analysis.expected_errors(tables), most)
        return Block(
            Equations([typesetter.line(cell._replace(name="δ"), e, e.value, "=") for cell, e in errors]),
            joins=True,
        )

    errors = list(analysis.expected_errors(analysis.end))
    if not errors:
        return []
    holding = [str(cell) for cell, error in errors if equal(error.value, ZERO)]
    over_actions = (
        "the largest over the actions" if analysis.seeks_optimum else "π's average over the actions"
    )
    if analysis.table == "Q":
        formula = f"δ(s,a) = Σ p·(r + γ·V(s′)) − Q(s,a), where V(s′) is {over_actions} of Q(s′,·)"
    else:
        formula = f"δ(s) = {f'{over_actions} of ' * analysis.world.has_actions}Σ p·(r + γ·V(s′)), less V(s)"
    blocks = said(
        f"A cell can expect the error {formula}. "
        "Its expected update α·δ is 0 exactly where Bellman's equation holds."
    )
    blocks += [*said("In the final table:", style="strong"), lines(analysis.end)]
    blocks += said(
        f"The equation holds in {len(holding):,} of {len(errors):,} cells"
        f"{': ' * bool(holding)}{listed(holding, 8)}."
    )
    if aim := analysis.aim:
        blocks += [
            *said(f"In {analysis.table}{'*' if analysis.seeks_optimum else '^π'}:", style="strong"),
            lines(aim),
        ]
    is_cut = most is not None and len(errors) > most
    return blocks + said(
        f"These are the first {most} cells{view.hint('; --detail full shows all')}." if is_cut else "",
        style="muted",
    )


def _rewards(analysis: Analysis, view: View) -> list[Block]:
    world, notation = analysis.world, view.notation
    pairs = [(s, a) for s in world.states for a in world.legal[s]]
    shown = pairs[: view.most(ROWS_IN_A_RESULT // 2)]

    def row(s: str, a: str) -> list[Box]:
        terms = [
            (notation.ratio(o.probability).text, notation.value(o.reward).text) for o in world.outcomes(s, a)
        ]
        products = [f"{f'({p})' if '/' in p else p}·{f'({r})' if '-' in r else r}" for p, r in terms]
        total = " + ".join(products if len(products) <= 4 else [*products[:3], "…"])
        return [Box(str(Cell("R", s, a))), Box(total), Box(notation.value(world.expected_reward(s, a)).text)]

    caption = part_of(len(shown), len(pairs), "pairs")
    return [Block(Tables([Table(["", "Σ P·R", "="], [row(*pair) for pair in shown], caption)]))]


def _on_or_off(analysis: Analysis) -> list[Block]:
    name = analysis.scenario.algorithm.heading
    if analysis.is_off_policy:
        aim = "the greedy policy" if analysis.seeks_optimum else "the target policy"
        return said(f"{name} is off-policy here: it learns the values of {aim}, whatever it does to explore.")
    return said(f"{name} is on-policy: it learns the values of the policy that it follows.")


def _condition(name: str, condition: Condition) -> list[Block]:
    verdict, style = {True: ("met", "good"), False: ("not met", "slip"), None: ("cannot tell", "strong")}[
        condition.holds
    ]
    return [*said(f"{name}: {verdict}.", style=style), said(condition.reason)[0]._replace(joins=True)]

"""A frame's updates as lines of arithmetic: the rule once, and then the rule with the numbers put in."""

from collections.abc import Sequence

from rltrace.model.events import Update
from rltrace.model.quantities import Cell
from rltrace.model.terms import Term, working
from rltrace.slides.blocks import Block, Equation, Equations, said
from rltrace.slides.typeset import Typesetter


def cells_read(terms: Sequence[Term]) -> set[Cell]:
    targets = [term.find("target") or term for term in terms]
    return {part.cell for target in targets for part in target.walk() if part.kind == "leaf" and part.cell}


def _groups(updates: Sequence[Update], learned: Sequence[str]) -> list[list[Update]]:
    """Each learned cell's update, with the counts, sums and traces that lead up to it."""
    groups: list[list[Update]] = [[]]
    for update in updates:
        groups[-1].append(update)
        if update.cell.name in learned:
            groups.append([])
    trailing = groups.pop()
    return [*groups[:-1], groups[-1] + trailing] if groups else []


def more_updates(count: int, stage: int) -> list[Block]:
    text = f"… and {count:,} more update{'s' * (count > 1)}, which --detail full shows."
    return said(text, style="muted", stage=stage) if count > 0 else []


def working_blocks(
    updates: Sequence[Update], typesetter: Typesetter, stage: int, most: int | None
) -> list[Block]:
    """A stage for each learned cell."""
    groups = _groups(updates, typesetter.scenario.algorithm.learned_tables)
    formulas: dict[str, Equation] = {}
    blocks: list[Block] = []
    has_delta = False
    for group in groups[:most]:
        lines, reveals = [], list[object](group)
        for update in group if most is None else group[-most:]:
            term = working(update)
            delta = term.find("delta")
            if delta and delta.cell and not has_delta:
                formulas["δ"] = typesetter.formula(delta.cell, delta.children[0], "=")
            if not term.find("probabilities") or term.find("alpha"):
                formula = typesetter.formula(update.cell, term)
                formulas.setdefault(formula.text, formula)
            if (g := term.find("g")) and g.cell and update.cell.name != "G":
                parts = []  # the return has its line with G
            else:
                parts = [] if has_delta else typesetter.part_lines(term)
            has_delta = has_delta or delta is not None
            lines += [*parts, typesetter.line(update.cell, term, update.new)]
        blocks.append(
            Block(Equations(lines), stage + len(blocks), (), len(lines) < 3, reveals, is_working=True)
        )
    if not blocks:
        return []
    if formulas:
        blocks.insert(0, Block(Equations(list(formulas.values())), stage, is_formula=True))
    else:
        blocks[0] = blocks[0]._replace(joins=False)
    return blocks + more_updates(len(groups) - len(groups[:most]), blocks[-1].stage)

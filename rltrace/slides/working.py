"""A frame's updates as lines of arithmetic: the rule once, and then the rule with the numbers put in."""

from collections.abc import Sequence

from rltrace.model.events import Update
from rltrace.model.quantities import Cell
from rltrace.model.terms import Term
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
    groups = _groups(updates, typesetter.scenario.learned_tables)
    formulas: dict[str, Equation] = {}
    blocks: list[Block] = []
    last_delta, shown = None, set[str]()
    for group in groups[:most]:
        lines, reveals = list[Equation](), list[object](group)
        shown = shown if last_delta else set()
        for update in group if most is None else group[-most:]:
            term = update.working
            delta = term.find("delta")
            # Traces and weights share one δ, whose working is shown once.
            if delta and delta.cell and delta != last_delta:
                last_delta, shown = delta, {line.text for line in lines}
                formulas["δ"] = typesetter.formula(delta.cell, delta.children[0], "=")
            if not term.find("probabilities") or term.find("alpha"):
                formula = typesetter.formula(update.cell, term)
                formulas.setdefault(formula.text, formula)
            parts = [line for line in typesetter.part_lines(term) if line.text not in shown]
            shown.update(line.text for line in parts)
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

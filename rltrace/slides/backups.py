"""The backups of a sweep: which of them teach something, their working, and the rest in a line."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rltrace.engine.plan_snapshot import PlanSnapshot
from rltrace.model.errors import listed
from rltrace.model.events import PlanKind, Update
from rltrace.model.numbers import Number
from rltrace.model.quantities import Cell
from rltrace.model.terms import Term, total
from rltrace.model.world import World
from rltrace.slides.blocks import Block, Equation, Equations, Role, sentence
from rltrace.slides.inks import Marks
from rltrace.slides.pictures import Flow
from rltrace.slides.typeset import Typesetter
from rltrace.slides.view import View
from rltrace.slides.working import MOST_FOLDED

_FEW_STATES = 3  # So few are all worked, alike or not.
_FIRST_SWEEPS, _MOST_WORKED, _MOST_NAMED, _MOST_FOLDS = 2, 3, 6, 3
_WORD = re.compile(r"\([^()]*\)|[^\s(),.;:!?'’\"$*]+")


class Backup(NamedTuple):
    update: Update
    lines: Sequence[Equation]
    folded: Sequence[Equation]
    marks: Marks
    actions: Sequence[str]  # whose look-aheads are shown
    flows: Sequence[Flow]


def factored(look_ahead: Term, world: World) -> Term:
    """On a grid, a reward that all outcomes share is taken out of their sum: r + γ·Σ p·V(s′)."""
    rewards = [operand for operand in look_ahead.walk() if operand.role == "rewards"]
    if not world.grid or len(rewards) < 2 or any(reward.value != rewards[0].value for reward in rewards):
        return look_ahead
    gamma, products = look_ahead.find("gamma"), []
    for addend in look_ahead.children:
        chance, value = addend.find("probabilities"), addend.find("next_values")
        assert chance and value and gamma
        products.append(chance * value)
    assert gamma
    return rewards[0] + gamma * total(products)


def _named_states(snapshot: PlanSnapshot) -> list[str]:
    """Those that the moment's note and errata are about."""
    scenario, states = snapshot.scenario, snapshot.world.index
    named = [claim.quantity.state for claim in scenario.errata if claim.moment == snapshot.moment]
    for note in (claim.why for claim in scenario.notes if claim.moment == snapshot.moment):
        for word in _WORD.findall(note):
            # The first argument of V(b) or Q(b,left) is a state, and so is a grid's (3, 3).
            named += [word.replace(" ", ""), word.strip("()").partition(",")[0]]
        named += [s for s in snapshot.world.states[:MOST_FOLDED] if " " in s and s in note]
    return [s for s in dict.fromkeys(named) if s in states][:_MOST_NAMED]


def _few(states: Sequence[str]) -> str:
    return listed(states, 3 if len(states) > 5 else 5)


class Sweep:
    def __init__(self, snapshot: PlanSnapshot, view: View, typesetter: Typesetter) -> None:
        self.snapshot, self.view, self.typesetter, self.world = snapshot, view, typesetter, snapshot.world
        self.is_sweep = snapshot.plan.kind is PlanKind.SWEEP
        self.alike = self._alike()
        self.worked = [self._backup(s) for s in self._chosen()]

    def _alike(self) -> dict[tuple[Number, Number], list[str]]:
        """The states by their old and new values, with the most unusual change first."""
        groups: dict[tuple[Number, Number], list[str]] = {}
        plan = self.snapshot.plan
        for s, old, new in zip(self.world.states, plan.before, plan.after, strict=False):
            groups.setdefault((old, new), []).append(s)
        old, new = max(groups, key=lambda values: len(groups[values]))
        usual = float(new - old) if len(groups[old, new]) > len(self.world.states) / 3 else 0
        return dict(sorted(groups.items(), key=lambda item: -abs(float(item[0][1] - item[0][0]) - usual)))

    def _chosen(self) -> Sequence[str]:
        states, view = self.world.states, self.view
        if view.detail == "full" or view.is_quiz or len(states) <= _FEW_STATES:
            return states[: view.most(view.most_updates)]
        is_early = self.is_sweep and self.snapshot.moment.number <= _FIRST_SWEEPS
        most = _MOST_WORKED if is_early or (self.is_sweep and not self.world.grid) else 1
        chosen, has_a_change = _named_states(self.snapshot), any(old != new for old, new in self.alike)
        for (old, new), group in self.alike.items():
            if len(chosen) >= most or (old == new and (chosen or has_a_change)):
                continue
            # A state with a choice teaches more than one that can only leave.
            chosen += (
                [] if set(group) & set(chosen) else [max(group, key=lambda s: len(self.world.legal[s]) > 1)]
            )
        return sorted(chosen, key=self.world.index.__getitem__)

    def _backup(self, s: str, is_folded: bool = False) -> Backup:
        typesetter, update = self.typesetter, self.snapshot.backup(s)
        term, sign = update.working, ":=" if self.is_sweep else "="
        parts = typesetter.named_parts(term)
        best = max(parts, key=lambda part: part.value, default=None)
        is_long = any(part.children[0].kind == "+" for part in parts)
        # The map shows where one action leads, so a picture has only the best action's look-ahead.
        has_only_best = self.view.has_pictures and self.world.grid and term.kind == "max" and is_long
        shown = [best] if best and has_only_best and self.view.detail != "full" and not is_folded else parts
        marks = self._marks(s, shown or [term])

        def look_ahead(part: Term) -> Equation:
            assert part.cell
            working = factored(part.children[0], self.world)
            if part is (best if term.kind == "max" else shown[0]):
                # Its rule names the states that this action leads to, and so is no rule for Q(s,a).
                line = typesetter.ruled_line(part.cell, working, part.value, "=", marks)
                return line._replace(rule=line.rule and line.rule._replace(left=line.left))
            return typesetter.line(part.cell, working, part.value, "=", marks=self._marks(s, [part]))

        own = typesetter.ruled_line(
            update.cell, term if parts else factored(term, self.world), update.new, sign, marks
        )
        policy = self.snapshot.policy(s)
        actions = [part.cell.action for part in shown if part.cell] or [
            a for a in self.world.legal[s] if not policy or policy[a]
        ]
        folded = [look_ahead(part) for part in parts if part not in shown and self.view.can_unfold]
        return Backup(update, [*map(look_ahead, shown), own], folded, marks, actions, self._flows(s, actions))

    def _marks(self, s: str, terms: Iterable[Term]) -> Marks:
        read = dict.fromkeys(
            o.cell for term in terms for o in term.walk() if o.cell and o.role == "next_values"
        )
        stale = [cell for cell in read if not self.snapshot.is_read_fresh(cell.state, s)]
        return Marks([Cell("V", s)], read, stale)

    def _flows(self, s: str, actions: Sequence[str]) -> list[Flow]:
        chances: dict[str, Number] = {}
        for outcome in (outcome for a in actions for outcome in self.world.outcomes(s, a)):
            chances[outcome.next_state] = chances.get(outcome.next_state, 0) + outcome.probability
        ratio = self.view.notation.ratio
        return [
            Flow(s, s2, ratio(p).text if len(actions) == 1 and p < 1 else "") for s2, p in chances.items()
        ]

    def blocks(self, title: str) -> list[Block]:
        """A stage for each backup that is worked."""
        blocks = []
        for stage, (update, lines, folded, *_) in enumerate(self.worked, 1):
            heading = f"{title}: back up {'state ' * update.cell.state.isdigit()}{update.cell.state}"
            blocks.append(Block(Equations(lines), stage, (), False, [update], Role.WORKING, folded, heading))
        return blocks + self._the_rest(len(blocks))

    def _the_rest(self, stage: int) -> list[Block]:
        worked = {backup.update.cell.state for backup in self.worked}
        rest = [s for s in self.world.states if s not in worked]
        if not rest:
            return []
        becoming, same = dict[str, list[str]](), list[str]()
        for (old, new), group in self.alike.items() if self.is_sweep else ():
            if states := [s for s in group if s not in worked]:
                shown = self.view.notation.value(new).in_words
                (same if old == new else becoming.setdefault(shown, [])).extend(states)
        changed = sorted(becoming.items(), key=lambda item: -len(item[1]))[:_MOST_FOLDS]
        outcomes = [f"becomes {value} in {_few(states)}" for value, states in changed]
        outcomes += [f"stays as it is in {_few(same)}"] if same else []
        text = f"V {'; it '.join(outcomes)}. " if outcomes else ""
        if others := len(rest) - len(same) - sum(len(states) for _, states in changed):
            text += f"{others:,} more backup{'s are' if others > 1 else ' is'} not shown."
        text = text.strip() + self.view.hint(" --detail full works them all.")
        opened = rest[:MOST_FOLDED] if self.view.can_unfold else []
        folded = [line for s in opened for line in self._backup(s, is_folded=True).lines]
        return [Block(sentence(text), stage, folded=folded)]

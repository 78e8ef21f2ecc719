"""Asking the student for what a played step needs."""

from collections.abc import Callable, Mapping, Sequence

from rltrace.engine.experience import describe
from rltrace.model.episode import Turn
from rltrace.model.errors import InputError, listed
from rltrace.model.numbers import Number
from rltrace.model.scenario import Scenario
from rltrace.parsing.nodes import typed
from rltrace.parsing.rows import Row, known_name
from rltrace.parsing.values import as_name


class AskedPlayer:
    def __init__(self, scenario: Scenario, ask: Callable[[str], str]) -> None:
        self.scenario, self.world, self.ask = scenario, scenario.world, ask

    def _name(self, question: str, what: str, names: Sequence[str], may_draw: bool = False) -> str | None:
        """By its name, or by a start that only one name has."""
        answer = as_name(self.ask(f"{question} {listed(names)}{'; Enter lets the policy draw' * may_draw}:"))
        if may_draw and not answer:
            return None
        fitting = [name for name in names if name.casefold().startswith(answer.casefold())]
        return fitting[0] if len(fitting) == 1 else known_name(typed(answer), what, names)

    def start(self) -> str | None:
        can_draw = self.world.start or len(self.world.states) == 1
        return None if can_draw else self._name("A new episode. Start in", "state", self.world.states)

    def action(self, state: str, policy: Mapping[str, Number] | None) -> str | None:
        question = f"Action{f' in {state}' if state else ''}?"
        return self._name(question, "action", self.world.legal[state], may_draw=policy is not None)

    def another_action(self, state: str, taken: str) -> str:
        question = f"What if, instead of {taken}{f' in {state}' if state else ''}:"
        return self._name(question, "action", self.world.legal[state]) or taken

    def outcome(self, state: str, action: str) -> Turn | None:
        return None if self.world.transitions else self.another_outcome(state, action)

    def another_outcome(self, state: str, action: str) -> Turn:
        world, pair = self.world, ", ".join(filter(None, (state, action)))
        if not world.transitions:
            return self._typed_outcome(pair)
        outcomes = world.outcomes(state, action)
        if any(outcome.spread for outcome in outcomes):
            return self._typed_outcome(pair)
        if len(outcomes) == 1:
            raise InputError(f"{pair} has only one outcome: {describe(outcomes[0])}")
        numbers = [str(number) for number in range(1, len(outcomes) + 1)]
        offered = listed(f"{number} for ({describe(o)})" for number, o in zip(numbers, outcomes, strict=True))
        chosen = outcomes[
            int(known_name(typed(self.ask(f"After {pair}: {offered}?")), "outcome", numbers)) - 1
        ]
        return Turn(action, chosen.reward, chosen.next_state)

    def _typed_outcome(self, pair: str) -> Turn:
        world, is_bandit = self.world, self.scenario.algorithm.is_bandit
        wanted = "the reward" if is_bandit else f"the reward and the next state, as in 1, {world.states[0]}"
        row = Row(typed(self.ask(f"What follows {pair}? Give {wanted}:")))
        if len(row) != 2 - is_bandit:
            row.refuse_any_decimal_comma()
            raise InputError(f"give {wanted}")
        next_state = world.end if is_bandit else row.known(1, "state", (*world.states, *world.terminal))
        return Turn(None, row.number(0, "a reward"), next_state)

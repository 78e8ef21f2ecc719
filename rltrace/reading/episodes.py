"""Rows of s, a, r, s', a', r', … to forced episodes."""

from rltrace.model import limits
from rltrace.model.episode import Ending, Episode, Sample, Turn
from rltrace.model.errors import InputError, Problems, quoted
from rltrace.model.method import Method
from rltrace.model.numbers import Number
from rltrace.model.scenario import Scenario
from rltrace.model.world import NO_ACTION, NO_STATE, World
from rltrace.parsing.fields import Fields
from rltrace.parsing.nodes import Entries, Node
from rltrace.parsing.rows import Row, rows_in
from rltrace.parsing.values import keyword, whole_number
from rltrace.reading.inner_keys import EPISODE_KEYS, SAMPLE_KEYS

CHANCE, REST = "?", "..."


def read_episodes(node: Node, scenario: Scenario) -> list[Episode]:
    world, algorithm = scenario.world, scenario.algorithm
    problems, episodes, steps = Problems(), [], 0
    states = dict.fromkeys((*world.states, *world.terminal))
    for item in rows_in(node):
        try:
            row, times, ending = _described(item, problems) if isinstance(item, Entries) else (item, 1, None)
            episodes.append(_with_ending(_Reader(Row(row), world, algorithm, states).episode(times), ending))
        except InputError as error:
            problems.add(error)
            continue
        steps += times * max(1, len(episodes[-1].turns))
        limits.within(steps, limits.STEPS, "steps in a run", item.place)
    problems.stop_if_any()
    return episodes


def _described(node: Entries, problems: Problems) -> tuple[Node, int, Node | None]:
    """The row, how often it is repeated, and its key `ending`."""
    fields = Fields(node, EPISODE_KEYS, problems)
    if "episode" not in fields:
        raise InputError("this episode needs its row", node.place, 'Write {episode: "B, 1", times: 6}.')
    times = whole_number(fields["times"], "times") if "times" in fields else 1
    return fields["episode"], times, fields.get("ending")


def _with_ending(episode: Episode, ending: Node | None) -> Episode:
    if ending is None:
        return episode
    keyword(ending, "ending", EPISODE_KEYS["ending"].choices)
    if episode.ending is not Ending.CUT:
        cause = "only an episode that stops before a terminal state can be cut off"
        raise InputError(cause, ending.place, "Remove the key, or end the row in a state or an action.")
    return episode._replace(ending=Ending.LIMIT)


def read_sample(node: Node, scenario: Scenario) -> Sample:
    problems = Problems()
    fields = Fields(node, SAMPLE_KEYS, problems)
    problems.stop_if_any()
    if len(fields) != 1:
        raise InputError(
            "sample takes either episodes or steps", node.place, "Write 'sample: {episodes: 10}'."
        )
    ((unit, value),) = fields.items()
    amount = whole_number(value, unit, least=0)
    limits.within(scenario.forced_steps + amount, limits.STEPS, "steps in a run", value.place)
    return Sample(unit, amount)


class _Reader:
    """Reads one row from left to right. None stands for ?, and for whatever ... leaves out."""

    def __init__(self, row: Row, world: World, algorithm: Method, states: dict[str, None]) -> None:
        self.row, self.world, self.algorithm, self.states = row, world, algorithm, states
        self.is_bandit = algorithm.is_bandit
        self.is_open = row.items[-1:] == [REST]
        self.length = len(row) - self.is_open
        self.position = 0
        present = {"s": world.has_states, "a": world.has_actions, "r": True, "s'": not self.is_bandit}
        columns = [column for column, is_present in present.items() if is_present]
        self.order = f"The order is {', '.join(columns)}."

    @property
    def _has_more(self) -> bool:
        return self.position < self.length

    def _next(self) -> int | None:
        """The index of the next item, unless it is left to chance."""
        index = self.position
        self.position += 1
        if index < self.length and self.row.items[index] == REST:
            raise self.row.error(
                index, "... draws the rest, so it must come last", "Write ? to draw one item."
            )
        return index if index < self.length and self.row.items[index] != CHANCE else None

    def _state(self) -> str | None:
        return None if (index := self._next()) is None else self.row.known(index, "state", self.states)

    def _action(self, state: str | None) -> str | None:
        if not self.world.has_actions:
            return NO_ACTION
        if (index := self._next()) is None:
            return None
        legal = self.world.actions if state is None else self.world.legal[state]
        if (name := self.row.items[index]) not in legal and name in self.world.actions:
            raise self.row.error(
                index, f"'{name}' cannot be taken in {state}", f"The actions there are {', '.join(legal)}."
            )
        return self.row.known(index, "action", legal, state or "")

    def _reward(self) -> Number | None:
        if (index := self._next()) is None:
            return None
        mend = self.order if self.world.has_actions else f"{self.order} The world lists no actions."
        return self.row.number(index, "a reward", mend)

    def episode(self, times: int) -> Episode:
        row, world = self.row, self.world
        state = start = self._state() if world.has_states else NO_STATE
        if start is not None and start not in world.legal:
            raise row.error(0, f"an episode cannot start in {start}, which is terminal")
        turns: list[Turn] = []
        next_action, stops_at_action = None, False
        while self._has_more:
            if state is not None and state not in world.legal:
                row.refuse_decimal_comma(self.position - 1)
                mend = "One pull is an episode. " if self.is_bandit else ""
                cause = f"the episode has ended, but {quoted(row.items[self.position])} follows"
                raise row.error(self.position, cause, f"{mend}Start the next episode on a line of its own.")
            item = self.position - (not world.has_actions)
            action = self._action(state)
            if not self._has_more and not self.is_open:
                next_action, stops_at_action = action, True
                break
            reward = self._reward()
            state = self._next_state()
            turns.append(Turn(action, reward, state, item))

        ending = Ending.OPEN if self.is_open else Ending.CUT
        if state is not None and state not in world.legal:
            ending = Ending.TERMINAL
        if ending is Ending.CUT:
            self._check_cut(turns, state, stops_at_action)
        return Episode(start, turns, ending, next_action, times, row.place, row.typed)

    def _next_state(self) -> str | None:
        if self.is_bandit:
            if self._has_more and self.row.items[self.position] in self.world.terminal:
                self.position += 1
            return self.world.end
        if self._has_more or self.is_open:
            return self._state()
        if not self.world.has_actions:
            return self.world.end
        self.row.refuse_decimal_comma(self.length - 2)
        raise self.row.error(
            self.length - 1, "the episode stops after a reward", f"Add {self.world.end} or the next state."
        )

    def _check_cut(self, turns: list[Turn], state: str | None, stops_at_action: bool) -> None:
        last = self.length - 1
        if not turns:
            raise InputError(
                "this episode has no step", self.row.place, f"{self.order} Or add ... to draw the rest."
            )
        if self.algorithm.chooses_ahead and state is not None and not stops_at_action:
            cause = f"{self.algorithm.title} needs the action chosen in {state}"
            raise self.row.error(last, cause, "Add it, or write ? to draw it.")

"""An agent that follows forced episodes before it draws, works in fractions, and records everything."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from rltrace.algorithms.rules import midpoint
from rltrace.engine.chance import Draws, Odds, needs_model, outcome_lottery
from rltrace.engine.exact_agent import ExactAgent
from rltrace.engine.journal import RecordedTable
from rltrace.engine.script import Player, check_legal, check_nothing_left, possible_outcomes
from rltrace.model.episode import Ending, Episode, Turn
from rltrace.model.errors import InputError
from rltrace.model.events import (
    Averaging,
    Choice,
    EpisodeEnd,
    Event,
    Frame,
    Operand,
    Remark,
    Rule,
    Transition,
)
from rltrace.model.memory import CHOICES, Memory
from rltrace.model.numbers import ZERO, Number
from rltrace.model.policy import Row, epsilon_greedy
from rltrace.model.quantities import Cell, Moment
from rltrace.model.scenario import Scenario
from rltrace.model.world import NO_ACTION

_DRAWN = Episode()
_FREE = Turn()


class Narrator(ExactAgent):
    def __init__(
        self,
        scenario: Scenario,
        memory: Memory,
        draws: Draws,
        odds: Odds,
        script: Iterable[Episode],
        player: Player | None = None,
    ) -> None:
        super().__init__(scenario, memory, draws, odds)
        self.script, self.player = script, player
        self.forced = _DRAWN  # the current episode
        self.turns_done = 0
        self.next_action: str | None = None
        self.chosen_epsilon: Number | None = None

    @property
    def is_drawing(self) -> bool:
        """Whether the forced episodes are behind it."""
        return self.forced is _DRAWN

    def table(self, name: str) -> RecordedTable:
        return self._recorded(name)

    def episodes(self) -> Iterator[str]:
        for episode in self.script:
            for _ in range(episode.times):
                self._begin_episode()
                self.forced = episode
                forced_until = self.steps + len(episode.turns)
                is_open = episode.ending is Ending.OPEN
                self.last_step = max(self.last_step, forced_until) if is_open else forced_until
                start = self.player.start() if self.player and episode.start is None else episode.start
                yield self._draw_start() if start is None else start
        self.forced = _DRAWN
        yield from super().episodes()

    def _begin_episode(self) -> None:
        super()._begin_episode()
        self.turns_done, self.trail, self.next_action = 0, [], None

    def ending(self, s: str) -> Ending:
        return Ending.CUT if s in self.legal and self.forced.ending is Ending.CUT else super().ending(s)

    def _forced_action(self, s: str) -> str | None:
        episode = self.forced
        if self.turns_done < len(episode.turns):
            action, _, _, item = episode.turns[self.turns_done]
        else:
            is_last = self.turns_done == len(episode.turns)
            action, item = episode.next_action if is_last else None, len(episode.items) - 1
        if action is not None:
            check_legal(self.scenario.world, s, action, episode, item)
        return action

    def choose(self, s: str, ahead: bool = False) -> str:
        scenario, fixed, epsilon = self.scenario, None, None
        if self.fixed_actions is None:
            epsilon = self.chosen_epsilon = self._epsilon(s, self.steps + 1 - ahead)
            if self.choices:
                self._count(CHOICES, s, NO_ACTION)
        else:
            policy = scenario.policy if self.fixed_actions is self.odds.policy else scenario.initial_policy
            fixed = policy[s] if policy else None
        forced = None if self.forced is _DRAWN else self._forced_action(s)
        if forced is None and self.player and len(self.legal[s]) > 1:
            chances = fixed if epsilon is None else epsilon_greedy(self.Q[s], epsilon, scenario.ties)
            forced = self.player.action(s, chances)
        action = super().choose(s, ahead) if forced is None else forced
        if action != NO_ACTION:
            values = None if epsilon is None else dict(self.Q[s])
            self.note(Choice(self.steps + 1, s, action, forced is not None, epsilon, values, fixed))
        self.next_action = action
        return action

    def target_policy(self, s: str) -> Row:
        if s in self.legal and not self.scenario.policy:
            self.note(Averaging(self._epsilon(s, self.steps) or ZERO))
        return super().target_policy(s)

    def _scheduled_epsilon(self, s: str, t: int) -> float | None:
        return None if self.chosen_epsilon is None else float(self.chosen_epsilon)

    def take(self, s: str, a: str) -> tuple[Number, str]:
        turns = self.forced.turns
        turn = turns[self.turns_done] if self.turns_done < len(turns) else _FREE
        if self.player and turn.reward is None:
            turn = self.player.outcome(s, a) or turn
        reward, s2 = self._outcome(s, a, turn)
        self.steps += 1
        self.turns_done += 1
        self.next_action = None
        transition = Transition(s, a, reward, s2, self.turns_done)
        self.journal.events.append(transition)
        if self.scenario.algorithm.waits_for_end:
            self.trail.append(transition)
        return reward if self.journal.is_exact else float(reward), s2

    def _outcome(self, s: str, a: str, turn: Turn) -> tuple[Number, str]:
        world = self.scenario.world
        if turn.reward is None and turn.next_state is None:
            lottery = self.odds.outcomes[s, a]
        elif world.transitions and (self.forced.place or None in turn):
            lottery = outcome_lottery(possible_outcomes(world, s, a, turn, self.forced))
            if turn.reward is not None and turn.next_state is not None:
                return turn.reward, lottery[1][0][2]
        elif turn.reward is not None and turn.next_state is not None:
            return turn.reward, turn.next_state
        else:
            raise needs_model(world)
        result = self._drawn(lottery)
        return self._reward(result) if turn.reward is None else turn.reward, result[2]

    def _count(self, table: str, s: str, a: str) -> None:
        self.table(table).overwrite(s, a, self.memory.tables[table][s][a] + 1)

    def work(self, name: str, rule: Rule, *operands: Operand) -> Operand:
        return self.journal.work(Cell(name) if name else None, rule, *operands)

    def returns(self, rewards: list[Number]) -> Sequence[Operand]:
        return self.journal.returns(rewards, self.gamma)

    def remark(self, template: str, *names: str) -> None:
        self.note(Remark(template.format(*names)))

    def note(self, event: Event) -> None:
        self.journal.events.append(event)

    def end_step(self) -> Frame:
        return self.close(Moment("step", self.steps))

    def end_episode(self, s: str) -> Frame:
        if self.forced.ending is Ending.OPEN:
            self._check_length(s, self.forced.place or self.scenario.places.get("sample"))
        ending, scenario = self.ending(s), self.scenario
        if ending is Ending.TERMINAL:
            check_nothing_left(self.forced, self.turns_done, s)
        elif ending is Ending.CUT and scenario.algorithm.averages_returns and not self.player:
            cause = f"Monte Carlo needs an episode that has ended, and this one stops in {s}"
            place = self.forced.place_of(len(self.forced.items) - 1)
            raise InputError(cause, place, f"End it in {scenario.world.end}, or add ... to draw the rest.")

        next_action = self.next_action or (self.forced.next_action if ending is not Ending.TERMINAL else None)
        self.note(EpisodeEnd(ending, next_action))
        return self.close(Moment("episode", self.episode))

    def overwrite(self, frame: Frame, cells: Mapping[Cell, Number]) -> None:
        """And what follows: the mean of two tables, and the sum that a mean of returns stands for."""
        tables, algorithm = self.memory.tables, self.scenario.algorithm
        written = {
            c: value for c, value in cells.items() if c.action in tables.get(c.name, {}).get(c.state, ())
        }
        for (name, s, a), value in written.items():
            if name == "N" and value < 0:
                raise InputError(
                    f"the run cannot go on from a negative {Cell(name, s, a)}",
                    self.scenario.places.get("errata"),
                )
            self.table(name).overwrite(s, a, value)
        for (name, s, a), value in written.items():
            is_mean = name == algorithm.main_table and algorithm.averages_returns and not self.scenario.alpha
            if name in ("Q1", "Q2"):
                self.table("Q").overwrite(s, a, midpoint(tables["Q1"][s][a], tables["Q2"][s][a]))
            elif is_mean and Cell("G", s, a) not in written:
                self.table("G").overwrite(s, a, value * tables["N"][s][a])
        frame.events.extend(self.journal.events)
        self.journal.events.clear()

"""What the agent does in a step: where it is, what it chooses, and what it observes."""

from collections.abc import Sequence

from rltrace.engine.snapshot import LearningSnapshot, probabilities_of
from rltrace.model.events import Choice, Frame, Transition
from rltrace.model.method import Learns
from rltrace.model.numbers import Notation, Number, subscripted
from rltrace.model.quantities import Quantity
from rltrace.model.scenario import Scenario
from rltrace.slides.blocks import GLUE, Block, Role, Sentence, Span, sentence
from rltrace.slides.opening import constants_of
from rltrace.slides.typeset import Typesetter
from rltrace.slides.view import View

_LONGEST_STRIP, _MOST_ACTIONS, LONGEST_TRAIL = 60, 12, 12
_DIRECTIONS = ("up", "down", "left", "right", "north", "south", "east", "west", "forward", "back")


def _is(name: str, value: str, sign: str = "=") -> str:
    return f"{name}{GLUE}{sign}{GLUE}{value}"


def _setting(symbol: str, value: Number | None, notation: Notation) -> str:
    shown = None if value is None else notation.ratio(value)
    return _is(symbol, shown.text, shown.sign) if shown else ""


def exploration_text(snapshot: LearningSnapshot, notation: Notation) -> str:
    exploration = snapshot.scenario.exploration
    return _setting(exploration.schedule.symbol, snapshot.exploration(), notation) if exploration else ""


def settings_text(snapshot: LearningSnapshot, notation: Notation) -> str:
    """The counters and the parameters, as this step or the end of this episode uses them."""
    scenario, frame, is_step = snapshot.scenario, snapshot.frame, snapshot.transition is not None
    is_one_episode = (
        not scenario.sample.amount and sum(episode.times for episode in scenario.episodes[:2]) == 1
    )
    counts_episodes = scenario.algorithm.learns is not Learns.AT_EACH_STEP or not (
        is_one_episode or scenario.algorithm.is_bandit
    )
    has_t = (
        any("t" in each.counters for each in scenario.schedules)
        or not scenario.symbols.course.counts_from_zero
    )
    alpha, constants = snapshot.working(Quantity("alpha")), constants_of(scenario)
    parts = [
        _is("t", str(frame.steps)) if is_step and has_t else "",
        _is("k", str(frame.episodes)) if is_step and counts_episodes else "",
        exploration_text(snapshot, notation) if is_step and not snapshot.follows_initial_policy else "",
        _setting(scenario.alpha.symbol, alpha.value, notation) if alpha and scenario.alpha else "",
        *(_is(symbol, constants[symbol]) for symbol in "γλ" if symbol in constants),
    ]
    return " · ".join(filter(None, parts))


def strip(scenario: Scenario, here: str, origin: str | None = None) -> Sentence:
    """The states in a row, with the agent's in brackets and where it came from."""
    world = scenario.world
    states: Sequence[str] = () if world.grid else (*world.states[:20], *scenario.terminal_states[:20])
    if here not in states or sum(len(s) + 3 for s in states) > _LONGEST_STRIP:
        states = list(dict.fromkeys(filter(None, (origin, here))))
    start, stop = states.index(origin or here), states.index(here)
    spans = []
    for index, state in enumerate(states):
        arrow = {(index - 1, index): "→", (index, index - 1): "←"}.get((start, stop), GLUE)
        spans += [Span(f"{GLUE}{arrow} ")] if index > 0 else []
        spans.append(
            Span(f"[{state}]", "agent") if state == here else Span(state, "" if state == origin else "muted")
        )
    remark = "it stays" if origin == here else (f"from {origin}" if abs(start - stop) > 1 else "")
    return Sentence([*spans, Span(f"  ({remark})", "muted")] if remark else spans)


def trail_text(trail: Sequence[Transition], typesetter: Typesetter, has_ended: bool = False) -> str:
    is_whole = len(trail) <= LONGEST_TRAIL * (1 + 2 * has_ended)
    steps = [
        (s, a, typesetter.notation.value(r).text, s2)
        for s, a, r, s2, _ in (trail if is_whole else trail[-LONGEST_TRAIL:])
    ]
    if typesetter.course.has_reward_last:
        items = [f"({', '.join(filter(None, (s, a, s2, r)))})" for s, a, r, s2 in steps]
        return ", ".join(items if is_whole else ["…", *items])
    items = [trail[0].state if is_whole else "…", *(item for _, *rest in steps for item in rest)]
    return ", ".join(filter(None, items))


def episode_text(
    frame: Frame, trail: Sequence[Transition], typesetter: Typesetter, has_ended: bool = False
) -> str:
    return f"{subscripted('e', frame.episodes)} = {trail_text(trail, typesetter, has_ended)}"


class StepStory:
    """In stages: choose, take, observe, and choose the next."""

    def __init__(
        self, snapshot: LearningSnapshot, step: Transition, typesetter: Typesetter, view: View
    ) -> None:
        self.snapshot, self.step, self.typesetter, self.view = snapshot, step, typesetter, view
        self.scenario, self.t = snapshot.scenario, snapshot.frame.steps
        choices = [(choice, self._choice(choice)) for choice in snapshot.frame.all(Choice)]
        self.choices = [(choice, line) for choice, line in choices if line]
        self.taking = sum(choice.for_step == self.t for choice, _ in self.choices)
        # The title of a picture names the action, so it needs no stage of its own.
        self.observing = 1 if view.has_pictures else self.taking + self.scenario.world.has_actions

    @property
    def title(self) -> str:
        s, a, _, s2, _ = self.step
        if self.scenario.algorithm.is_bandit:
            what = f"in {s}, pull {a}" if len(self.scenario.world.states) > 1 else f"pull {a}"
        elif not a:
            what = f"from {s} to {s2}"
        else:
            what = f"from {s}, go {a}" if a.casefold() in _DIRECTIONS else f"in {s}, choose {a}"
        return f"Step {self.t}: {what}"

    def _symbol(self, letter: str, steps_ahead: int = 0) -> str:
        is_by_episode = self.typesetter.course.counts_from_zero and not self.scenario.algorithm.is_bandit
        return self.typesetter.indexed(letter, (self.step.turn if is_by_episode else self.t) + steps_ahead)

    def _choice(self, choice: Choice) -> Sentence | None:
        snapshot, notation = self.snapshot, self.view.notation
        symbol, policy = self._symbol("a", choice.for_step - self.t), probabilities_of(choice, self.scenario)
        if policy is None:
            is_ahead = choice.for_step > self.t
            return sentence(f"The next action is {_is(symbol, choice.action)}.") if is_ahead else None
        own_epsilon = ""
        if (exploration := self.scenario.exploration) and choice.parameter not in (
            None,
            snapshot.exploration(),
        ):
            # With n in ε a step can use two of them, and the heading has the later one.
            own_epsilon = f" with {_setting(exploration.schedule.symbol, choice.parameter, notation)}"
        spans = [Span(f"{symbol} ~ π({f'·|{choice.state}' if choice.state else '·'}){own_epsilon}:  ")]
        shown = list(policy) if len(policy) <= _MOST_ACTIONS else [choice.action]
        for action in shown:
            chance = notation.ratio(policy[action])
            text = f"{action}{':' * action[-1:].isdigit()}{GLUE}{'' if chance.is_exact else '≈'}{chance.text}"
            spans += [Span(text, "strong" if action == choice.action else ""), Span("   ")]
        if not policy[choice.action]:
            remark = f"  The trace takes {choice.action}, though the policy gives it probability 0."
            return Sentence([*spans, Span(remark, "slip")])
        if self.view.has_pictures:  # The picture shows the choice, and has little room beside it.
            return Sentence([Span("Next, " if choice.for_step > self.t else ""), *spans[:-1]])
        words = (
            "So it is" if policy[choice.action] == 1 else "Say it is" if choice.is_forced else "The draw is"
        )
        return Sentence([*spans, Span(f"  {words.replace(' ', GLUE)}{GLUE}{choice.action}.")])

    def _observation(self) -> Block:
        step, scenario = self.step, self.scenario
        has_actions, is_bandit = scenario.world.has_actions, scenario.algorithm.is_bandit
        reward = self.view.notation.value(step.reward)
        take = f"We take {_is(self._symbol('a'), step.action)}"
        observed = _is(self._symbol("r"), reward.text, reward.sign)
        observed += "" if is_bandit else f", {_is(self._symbol('s', 1), step.next_state)}"
        whole = sentence(f"{take} and observe {observed}." if has_actions else f"We observe {observed}.")
        if self.typesetter.course.has_reward_last and not is_bandit:
            letters = scenario.symbols.in_formula("(s, a, s′, r)" if has_actions else "(s, s′, r)")
            lead = Span(f"We observe {letters} = ", is_verbatim=True)
            whole = Sentence([lead, Span(f"{trail_text([step], self.typesetter)}.")])
        return Block(whole, self.observing, [(self.taking, sentence(f"{take}."))] if has_actions else [])

    def blocks(self) -> list[Block]:
        scenario, frame, step, observing = self.scenario, self.snapshot.frame, self.step, self.observing
        blocks = [
            Block(line, 0, reveals=[choice]) for choice, line in self.choices if choice.for_step == self.t
        ]
        blocks.append(self._observation())
        blocks += [Block(line, observing + 1, reveals=[c]) for c, line in self.choices if c.for_step > self.t]
        if scenario.algorithm.is_bandit:
            where = [Block(sentence(f"We are in {step.state}."))] if len(scenario.world.states) > 1 else []
            return [block._replace(joins=True, role=Role.STORY) for block in (*where, *blocks)]

        if step.turn == 1:
            blocks.insert(
                0,
                Block(sentence(f"Episode {frame.episodes} starts in {_is(self._symbol('s'), step.state)}.")),
            )
        if not self.view.has_pictures:
            moved = strip(scenario, step.next_state, step.state)
            blocks.insert(0, Block(moved, observing, [(0, strip(scenario, step.state))]))
        if step.next_state not in scenario.world.legal:
            ending = f"{step.next_state} is terminal: it is worth 0, and the episode ends."
            blocks.append(Block(sentence(ending), observing))
        if frame.trail:
            so_far = frame.trail[max(0, step.turn - LONGEST_TRAIL - 1) : step.turn]
            blocks.append(Block(sentence(episode_text(frame, so_far, self.typesetter)), observing))
        return [block._replace(joins=True, role=Role.STORY) for block in blocks]

"""What the agent does in a step: where it is, what it chooses, and what it observes."""

from collections.abc import Sequence

from rltrace.engine.snapshot import LearningSnapshot, probabilities_of
from rltrace.model.events import Choice, Transition
from rltrace.model.numbers import Notation, subscripted
from rltrace.model.scenario import Scenario
from rltrace.slides.blocks import GLUE, Block, Sentence, Span, View, sentence

_LONGEST_STRIP, _MOST_ACTIONS, _LONGEST_TRAIL = 60, 12, 12


def _is(name: str, value: str, sign: str = "=") -> str:
    return f"{name}{GLUE}{sign}{GLUE}{value}"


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


def trail_text(trail: Sequence[Transition], notation: Notation, has_ended: bool = False) -> str:
    items = [trail[0].state] if len(trail) <= _LONGEST_TRAIL * (1 + 2 * has_ended) else ["…"]
    for step in trail if items != ["…"] else trail[-_LONGEST_TRAIL:]:
        items += [step.action, notation.value(step.reward).text, step.next_state]
    return ", ".join(filter(None, items))


def _choice(choice: Choice, snapshot: LearningSnapshot, notation: Notation) -> Sentence | None:
    symbol, policy = subscripted("a", choice.for_step), probabilities_of(choice, snapshot.scenario)
    if policy is None:
        is_ahead = choice.for_step > snapshot.frame.steps
        return sentence(f"The next action is {_is(symbol, choice.action)}.") if is_ahead else None
    own_epsilon = ""
    if (exploration := snapshot.scenario.exploration) and choice.parameter not in (
        None,
        snapshot.exploration(),
    ):
        # With n in ε a step can use two of them, and the heading has the later one.
        epsilon = notation.ratio(choice.parameter or 0)
        own_epsilon = f" with {_is(exploration.schedule.symbol, epsilon.text, epsilon.sign)}"
    spans = [Span(f"{symbol} ~ π({f'·|{choice.state}' if choice.state else '·'}){own_epsilon}:  ")]
    shown = list(policy) if len(policy) <= _MOST_ACTIONS else [choice.action]
    for action in shown:
        chance = notation.ratio(policy[action])
        text = f"{action}{GLUE}{'' if chance.is_exact else '≈'}{chance.text}"
        spans += [Span(text, "strong" if action == choice.action else ""), Span("   ")]
    if not policy[choice.action]:
        return Sentence(
            [
                *spans,
                Span(f"  The trace takes {choice.action}, though the policy gives it probability 0.", "slip"),
            ]
        )
    words = "So it is" if policy[choice.action] == 1 else "Say it is" if choice.is_forced else "The draw is"
    return Sentence([*spans, Span(f"  {words.replace(' ', GLUE)}{GLUE}{choice.action}.")])


def step_blocks(snapshot: LearningSnapshot, transition: Transition, view: View) -> list[Block]:
    """In stages: choose, take, observe, and choose the next."""
    frame, scenario, notation = snapshot.frame, snapshot.scenario, view.notation
    world, t, is_bandit = scenario.world, frame.steps, scenario.algorithm.is_bandit
    choices = [
        (choice, line) for choice in frame.all(Choice) if (line := _choice(choice, snapshot, notation))
    ]
    before = [Block(line, 0, reveals=[choice]) for choice, line in choices if choice.for_step == t]
    taking = len(before)
    observing = taking + world.has_actions

    reward = notation.value(transition.reward)
    observed = _is(subscripted("r", t), reward.text, reward.sign)
    observed += "" if is_bandit else f", {_is(subscripted('s', t + 1), transition.next_state)}"
    take = f"We take {_is(subscripted('a', t), transition.action)}"
    whole = f"{take} and observe {observed}." if world.has_actions else f"We observe {observed}."
    blocks = [
        *before,
        Block(sentence(whole), observing, [(taking, sentence(f"{take}."))] if world.has_actions else []),
    ]
    blocks += [
        Block(line, observing + 1, reveals=[choice]) for choice, line in choices if choice.for_step > t
    ]
    if is_bandit:
        where = [Block(sentence(f"We are in {transition.state}."))] if len(world.states) > 1 else []
        return [block._replace(joins=True) for block in (*where, *blocks)]

    if transition.turn == 1:
        blocks.insert(
            0,
            Block(
                sentence(f"Episode {frame.episodes} starts in {_is(subscripted('s', t), transition.state)}.")
            ),
        )
    moved = strip(scenario, transition.next_state, transition.state)
    blocks.insert(0, Block(moved, observing, [(0, strip(scenario, transition.state))]))
    if transition.next_state not in world.legal:
        blocks.append(
            Block(
                sentence(f"{transition.next_state} is terminal: it is worth 0, and the episode ends."),
                observing,
            )
        )
    if frame.trail:
        so_far = trail_text(
            frame.trail[max(0, transition.turn - _LONGEST_TRAIL - 1) : transition.turn], notation
        )
        blocks.append(Block(sentence(f"{subscripted('e', frame.episodes)} = {so_far}"), observing))
    return [block._replace(joins=True) for block in blocks]

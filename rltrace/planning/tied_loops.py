"""With γ = 1, an action that only goes round in a loop can tie with one that collects the reward."""

from collections.abc import Collection, Sequence

from rltrace.planning.loops import ENDED, Loops

Actions = Sequence[Collection[int]]  # for each state, places among its legal actions


def _resting(loops: Loops, actions: Actions, zeros: Collection[int]) -> set[int]:
    """The states worth 0 from which these actions can never come to a reward."""
    resting = {state for state in zeros if not any(loops.pays[state][action] for action in actions[state])}
    leaving = [state for state in range(len(actions)) if state not in resting]
    for left in leaving:
        for state, action in loops.sources[left]:
            if state in resting and action in actions[state]:
                resting.remove(state)
                leaving.append(state)
    return resting


def earning_actions(
    loops: Loops, best: Actions, chosen: Actions, zeros: Collection[int]
) -> dict[int, list[int]]:
    """For the states where `chosen` could loop for ever and earn less than V, the best actions that do not.

    `chosen` is what the tie rule leaves of `best`, and `zeros` are the states worth 0. Working back from
    the end, a state is safe once each of its actions may lead to a safe state.
    """
    safe = {ENDED, *_resting(loops, chosen, zeros)}
    onward: dict[int, set[int]] = {}  # for each unsafe state, its best actions that may lead to a safe one
    replaced: dict[int, list[int]] = {}

    def make_safe(states: list[int]) -> None:
        safe.update(states)
        for reached in states:
            onward.pop(reached, None)
            for state, action in loops.sources[reached]:
                if state not in safe and action in best[state]:
                    onward.setdefault(state, set()).add(action)
                    if onward[state].issuperset(chosen[state]):
                        safe.add(state)
                        states.append(state)

    def replace(actions: dict[int, set[int]]) -> None:
        replaced.update({state: sorted(own) for state, own in actions.items()})
        make_safe(list(actions))

    make_safe(list(safe))
    while onward:
        replace(onward)
    # What is left cannot end, and earns its value by coming to a loop that pays nothing.
    free = {state: {*loops.free_actions(state)} & {*best[state]} for state in zeros if state not in safe}
    replace(loops.staying(free))
    while onward:
        replace(onward)
    return replaced

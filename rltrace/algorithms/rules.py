"""Every update formula, once.

A rule is plain arithmetic, so it runs on fractions, floats, NumPy lanes and the terms that draw it.
The names of its parameters are the names of the operands in JSON and in the catalogue of mistakes.
"""

from collections.abc import Sequence
from functools import reduce
from operator import add, mul
from typing import Any

from rltrace.model.terms import Term

Value = Any


def toward(old: Value, alpha: Value, target: Value) -> Value:
    return old + alpha * (target - old)


def td_target(reward: Value, gamma: Value, next_value: Value) -> Value:
    return reward + gamma * next_value


def reward_target(reward: Value) -> Value:
    return reward


def return_target(g: Value) -> Value:
    return g


def discounted_sum(rewards: Sequence[Value], gamma: Value) -> Value:
    total = rewards[0]
    for power in range(1, len(rewards)):
        total = total + gamma**power * rewards[power]
    return total


def return_from_next(reward: Value, gamma: Value, next_return: Value) -> Value:
    return td_target(reward, gamma, next_return)


def n_step_target(rewards: Sequence[Value], gamma: Value, next_value: Value) -> Value:
    return discounted_sum(rewards, gamma) + gamma ** len(rewards) * next_value


def largest(values: Sequence[Value]) -> Value:
    if isinstance(values[0], Term):
        return reduce(lambda a, b: a.joined("max", b), values)
    return max(values)


def expectation(probabilities: Sequence[Value], values: Sequence[Value]) -> Value:
    # Not sum(): its rounding of floats differs between Python versions.
    return reduce(add, map(mul, probabilities, values))


def look_ahead(
    probabilities: Sequence[Value], rewards: Sequence[Value], gamma: Value, next_values: Sequence[Value]
) -> Value:
    targets = [td_target(reward, gamma, value) for reward, value in zip(rewards, next_values, strict=True)]
    return expectation(probabilities, targets)


def one_more(count: Value) -> Value:
    return count + 1


def add_return(total: Value, g: Value) -> Value:
    return total + g


def mean(total: Value, count: Value) -> Value:
    return total / count


def midpoint(first: Value, second: Value) -> Value:
    return (first + second) / 2


def td_error(target: Value, current: Value) -> Value:
    return target - current


def faded(gamma: Value, lambda_: Value, trace: Value) -> Value:
    return gamma * lambda_ * trace


def along_trace(old: Value, alpha: Value, delta: Value, trace: Value) -> Value:
    return old + alpha * delta * trace

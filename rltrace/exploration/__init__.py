"""The rules by which an agent explores, a file each. A scenario has one of their keys."""

from rltrace.exploration import epsilon_greedy, softmax

EXPLORATION_KEYS = (epsilon_greedy.EPSILON, softmax.TEMPERATURE)

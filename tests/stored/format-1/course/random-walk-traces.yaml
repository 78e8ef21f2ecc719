# After a change, expect and errata need new numbers: 'rltrace check' shows what they are.
title: TD(λ) on the random walk
course: Sutton and Barto
source: Sutton and Barto, Reinforcement Learning, the walk of example 6.2; the trace is ours
world: random-walk
algorithm: td-lambda
lambda: 0.5
gamma: 1
alpha: 0.1
init: 0.5
episodes:
  - C, 0, D, 0, E, 1, END
notes:
  step 3: One error moves every state that was visited, each by its trace.

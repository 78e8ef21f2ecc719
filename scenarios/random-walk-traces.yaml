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
expect:
  step 3:
    E: 0, 0, 0.25, 0.5, 1
    V: 0.5, 0.5, 0.5125, 0.525, 0.55

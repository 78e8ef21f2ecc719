title: 2-step TD on the random walk
course: Sutton and Barto
source: Sutton and Barto, Reinforcement Learning, the walk of example 6.2; the trace is ours
world: random-walk
algorithm: n-step-td
n: 2
gamma: 1
alpha: 0.1
init: 0.5
episodes:
  - C, 0, D, 0, E, 1, END
notes:
  end: The reward reaches the last two states. TD(0) would have moved E alone.
expect:
  step 3:
    V(D): 0.55
  episode 1:
    V: 0.5, 0.5, 0.5, 0.55, 0.55

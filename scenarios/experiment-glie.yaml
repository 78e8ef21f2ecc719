title: Is ε = 1/t enough?
course: Experiments, for rltrace simulate
source: SMU lecture 3, 6 March 2023
about: >
  The lecture says that ε = 1/t will do. It does not: the proof counts the visits to each state,
  which is 1/n, and with 1/t most runs circle the ring without finding the best way to the food.
  1/n has the guarantee, but only in the limit, and after 200 episodes it is hardly ahead. What
  works in that time is a slower decay, such as 1/sqrt(n).
world: ladybug
algorithm: sarsa
gamma: 0.5
alpha: 0.1
epsilon: 1/t
ties: first
max_steps: 20
sample: {steps: 3}
experiment:
  runs: 1000
  episodes: 200
  vary: {epsilon: [1/t, 1/n, 1/sqrt(n)]}
  curves: optimal

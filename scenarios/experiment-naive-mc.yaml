title: Monte Carlo must explore
course: Experiments, for rltrace simulate
source: SMU lecture 3, 6 March 2023
about: >
  With ε = 0 the first policy never eats in e, so no run ever finds the food. With ε-greedy episodes
  the runs find it, and Q moves toward Q*. ε = 1/k fades so fast that some runs miss it; 1/sqrt(k)
  does not. Early returns stay in the mean, so Q* is approached slowly.
world: ladybug
algorithm: mc-control
gamma: 0.5
epsilon: 0
initial_policy: {b: left, c: left, d: eat, e: left}
ties: first
max_steps: 20
sample: {episodes: 1}
experiment:
  runs: 200
  episodes: 300
  vary: {epsilon: [0, 1/k, 1/sqrt(k)]}
  curves: optimal, distance

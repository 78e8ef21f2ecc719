title: SARSA and Q-learning approach Q*
course: Experiments, for rltrace simulate
source: SMU lecture 3, 6 March 2023
about: >
  Both schedules count visits, and meet the Robbins–Monro and GLIE conditions. Q-learning gets close
  sooner: SARSA learns the values of the policy that it follows, and that policy still explores.
world: ladybug
algorithm: sarsa
gamma: 0.5
alpha: 1/n^0.6
epsilon: 1/n^0.3
max_steps: 20
sample: {steps: 3}
experiment:
  runs: 200
  episodes: 1000
  vary: {algorithm: [sarsa, q-learning]}
  curves: distance

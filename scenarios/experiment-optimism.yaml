title: Optimism and random ties explore
course: Experiments, for rltrace simulate
source: SMU lecture 3, 6 March 2023
about: >
  From a start of 0 with ties in order, left pays at once and stays ahead, so few runs find the
  best policy. Random ties try the others until one of them pays. From a start of 5 every move
  disappoints, so all of them are tried, whatever the tie rule.
world: ladybug
algorithm: sarsa
gamma: 0.5
alpha: 0.1
epsilon: 0.05
max_steps: 20
sample: {steps: 3}
experiment:
  runs: 1000
  episodes: 100
  vary: {init: [0, 5], ties: [first, random]}
  curves: optimal

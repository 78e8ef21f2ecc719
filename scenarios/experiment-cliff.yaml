title: "Cliff walking: SARSA against Q-learning"
course: Experiments, for rltrace simulate
source: Sutton and Barto, Reinforcement Learning, example 6.6
about: >
  Q-learning finds the shortest path, along the edge, and falls off whenever it explores there.
  SARSA finds a safer one. Over the last 100 of 500 episodes SARSA averages about -27, and
  Q-learning about -50.
world: cliff
algorithm: sarsa
gamma: 1
alpha: 0.5
epsilon: 0.1
sample: {steps: 3}
experiment:
  runs: 1000
  episodes: 500
  vary: {algorithm: [sarsa, q-learning]}

title: A smaller η fluctuates less
course: Experiments, for rltrace simulate
source: Blackboard notes RL1
about: >
  With a constant η the estimate never settles. Its mean is the true value, 0.25, and its spread
  between runs is σ·√(η/(2−η)), where σ ≈ 0.433 is the spread of the reward: 0.144 for η = 0.2,
  and 0.069 for η = 0.05.
world: two-armed
algorithm: bandit
eta: 0.2
policy: uniform        # a greedy agent would leave an unlucky arm alone, which biases its estimate
sample: {steps: 3}
experiment:
  runs: 2000
  steps: 400
  vary: {eta: [0.2, 0.05]}
  watch: Q(s,a1)
  curves: distance

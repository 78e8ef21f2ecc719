title: Constant against decaying α
course: Experiments, for rltrace simulate
source: SMU lecture 3, 6 March 2023
about: >
  The racecar's outcomes are random, so a constant α leaves an error that never shrinks, and a
  smaller α leaves less of it. A decaying α removes it. 1/n meets the conditions but is slow to
  forget the first targets; 1/n^0.7 meets them too, and is quicker. (The ladybug's ring has no
  noise, so there a constant α does no harm to Q-learning.)
world: racecar
algorithm: q-learning
gamma: 0.5
alpha: 0.5
epsilon: 0.5
sample: {steps: 3}
experiment:
  runs: 200
  steps: 5000
  vary: {alpha: [0.5, 0.1, 1/n, 1/n^0.7]}
  curves: distance

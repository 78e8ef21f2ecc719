world: {grid: S . . . 1, actions: [left, right]}
algorithm: sarsa
alpha: 0.1
epsilon: 0.3
sample: {episodes: 2}
seed: 0
gamma: 0.9

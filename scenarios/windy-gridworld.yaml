title: SARSA on the windy grid
course: Sutton and Barto
source: Sutton and Barto, Reinforcement Learning, example 6.5
# To see the episodes shrink toward the shortest path: rltrace simulate windy-gridworld
about: The shortest path takes 15 moves.
world: windy
algorithm: sarsa
gamma: 1
alpha: 0.5
epsilon: 0.1
episodes:
  - (3,2), right, ?, ?, right, ?, ?, left, ?, ?, right
experiment: {runs: 200, episodes: 170, curves: length}
notes:
  step 2: The wind of the column that was left lifts the agent by one row.
expect:
  step 2:
    Q((3,3),right): -0.5
  step 3:
    Q((2,4),left): -0.5

title: The 4×3 world by value iteration
course: Russell and Norvig
source: Russell and Norvig, Artificial Intelligence, the 4×3 world
world:
  grid: |
    .  .  .  +1
    .  #  .  -1
    S  .  .  .
  step_reward: -0.04
  slip: 0.2
  payoff: exit
  cells: x-y-from-1
algorithm: value-iteration
gamma: 1
digits: 3
notes:
  end: From (3,1) the best way is the long one round the wall, away from the risk of slipping into -1.
expect:
  end:
    ~V: |
      0.812  0.868  0.918   1.000
      0.762  #      0.660  -1.000
      0.705  0.655  0.611   0.388
    greedy((3,1)): left

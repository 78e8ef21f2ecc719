world:
  grid: |
    S # 5
    . . .
  step_reward: -1
algorithm: expected-sarsa
gamma: 0.9
alpha: 0.5
epsilon: 1/n
episodes:
  - (0,0), down, -1, (1,0), up, -1, (0,0), down, -1, (1,0)
errata:
  step 3:
    Q((0,0),down): -1

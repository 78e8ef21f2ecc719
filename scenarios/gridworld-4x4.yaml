title: The 4×4 grid under the uniform policy
course: Sutton and Barto
source: Sutton and Barto, Reinforcement Learning, figure 4.1
world:
  grid: |
    T . . .
    . . . .
    . . . .
    . . . T
  step_reward: -1
  cells: index
algorithm: policy-evaluation
digits: 2
gamma: 1
policy: uniform
sweeps: 10
notes:
  sweep 2: The figure prints -1.7 for -1.75.
  end: The sweeps have not settled yet. Without the key sweeps, the linear system gives the values that they tend to.
expect:
  sweep 1:
    V(1): -1
  sweep 2:
    V(1): -1.75
    V(2): -2
  sweep 3:
    ~V: |
      0.0  -2.4 -2.9 -3.0
      -2.4 -2.9 -3.0 -2.9
      -2.9 -3.0 -2.9 -2.4
      -3.0 -2.9 -2.4  0.0
  sweep 10:
    ~V: |
      0.0  -6.1 -8.4 -9.0
      -6.1 -7.7 -8.4 -8.4
      -8.4 -8.4 -7.7 -6.1
      -9.0 -8.4 -6.1  0.0

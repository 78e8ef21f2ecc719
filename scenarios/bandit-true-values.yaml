title: The arms' true values, 0.25 and 0.30
course: Blackboard notes RL1
source: Blackboard notes RL1, exercise 2.3
# To hold the exercise's estimates against these: rltrace analyze bandit-exercise
about: An arm's value is its expected reward, $\sum P \cdot R$.
world:
  about: The blackboard gives only the two means. The rewards and their chances are assumed.
  transitions:
    - s, a1, 1, END, 0.25
    - s, a1, 0, END, 0.75
    - s, a2, 0.4, END, 0.75
    - s, a2, 0, END, 0.25
algorithm: value-iteration
gamma: 0
sweeps: 1
expect:
  end:
    R(s,a1): 0.25
    R(s,a2): 0.30
    greedy(s): a2

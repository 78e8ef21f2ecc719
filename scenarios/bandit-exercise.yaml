title: "Exercise 2: a bandit with η = 0.2"
course: Blackboard notes RL1
source: Blackboard notes RL1, exercise 2
world: two-armed
algorithm: bandit
eta: 0.2
epsilon: [1, 1, 0]     # each arm is tried once; from step 3 the greedy policy chooses
digits: 3
episodes:
  - s, a1, 1
  - s, a2, 0.4
  - {episode: "s, ?, 0", times: 3}
notes:
  step 5: >
    One lucky pull keeps a1 in the lead through three blanks, though a2 is the better arm.
    A greedy agent is slow to find that out.
expect:
  step 1:
    Q(s,a1): 0.2
  step 2:
    Q(s,a2): 0.08
    greedy(s): a1
  step 3:
    Q(s,a1): 0.16
  step 4:
    change: -0.032
    Q(s,a1): 0.128
  step 5:
    Q(s,a1): ~0.102
    greedy(s): a1
  end:
    R(s,a1): 0.25
    R(s,a2): 0.30

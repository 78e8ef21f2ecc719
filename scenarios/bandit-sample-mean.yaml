title: A step size of 1/n gives the mean
course: Blackboard notes RL1
source: Blackboard notes RL1, exercise 1
about: The blackboard derives the rule and shows no numbers, so these pulls are ours.
world: two-armed
algorithm: bandit
eta: 1/n
episodes:
  - s, a1, 1
  - s, a2, 0.4
  - s, a1, 0
  - s, a1, 0
  - s, a2, 0
  - s, a1, 0
notes:
  start: The blackboard writes η = 1/k, where k counts one arm's pulls. Here that count is n.
  step 1: With η = 1 the starting value is forgotten at once.
  end: Q(s,a1) is (1 + 0 + 0 + 0)/4 and Q(s,a2) is (0.4 + 0)/2, with no list of rewards kept.
expect:
  step 3:
    Q(s,a1): 1/2
  step 4:
    Q(s,a1): 1/3
  end:
    Q: 1/4, 0.2
    N: 4, 2

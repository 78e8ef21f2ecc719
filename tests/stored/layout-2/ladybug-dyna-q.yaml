title: Dyna-Q on the ladybug
course: More methods on the ladybug
about: Q-learning would need a second episode to bring the food's value back to d. Dyna-Q replays the step.
world: ladybug
algorithm: dyna-q
gamma: 0.5
alpha: 0.5
epsilon: 0.5
planning: 2
replays:
  - d, right
  - d, right
  - e, eat
  - d, right
episodes:
  - d, right, 1, e, eat, 10, END
notes:
  step 2: The last replay reads the new Q(e,eat), although the agent has not been in d again.
expect:
  step 1:
    Q(d,right): 0.875
  step 2:
    Q(e,eat): 7.5
    Q(d,right): 2.8125

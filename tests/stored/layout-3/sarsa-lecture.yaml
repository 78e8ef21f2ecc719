# After a change, expect and errata need new numbers: 'rltrace check' shows what they are.
title: SARSA on the ladybug world
course: SMU lecture 3
source: SMU lecture 3, 6 March 2023
world: ladybug
algorithm: sarsa
gamma: 0.5
alpha: 0.1
epsilon: 1/t
ties: [left, right, eat]
episodes:
  - d, left, 1, c, left, 1, b, right, 1, c, left
notes:
  start: >
    The lecture's pseudocode draws the next action from π in the state just left. It must be drawn
    in the state just reached, as the example does.
  step 2: >
    Nothing has been learned about b, yet left gets 2/3 there: the tie order alone favours it.
    The slide says c for b, and labels this policy π₁ for π₂.
  step 3: >
    A step updates the pair that was just taken, (b,right); the next pair only lends its value.
    The slide's header has t = 1 and ε = 1 here, but its 7/9 comes from ε = 1/3.
errata:
  step 3:
    Q(c,left): 0.195
    Q(b,right): 0

# After a change, expect and errata need new numbers: 'rltrace check' shows what they are.
title: Monte Carlo control on the ladybug world
course: SMU lecture 3
source: SMU lecture 3, 6 March 2023
world: ladybug
algorithm: mc-control
gamma: 0.5
epsilon: 1/k
ties: eat < right < left
episodes:
  - d, right, 1, e, right, 1, b, eat, 0, END
notes:
  start: The lecture's pseudocode counts first visits to a state, N(s). Its tables count pairs, as we do.
  step 3: Later slides write this ending as "b, eat, T", without the reward of 0.
  episode 1: Nothing is learned until the episode ends. Then each pair gets the return that followed it.

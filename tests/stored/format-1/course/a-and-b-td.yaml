# After a change, expect and errata need new numbers: 'rltrace check' shows what they are.
title: A and B by batch TD(0)
course: Sutton and Barto
source: Sutton and Barto, Reinforcement Learning, example 6.4
world: {states: [A, B]}
algorithm: batch-td
gamma: 1
episodes:
  - A, 0, B, 0
  - {episode: "B, 1", times: 6}
  - B, 0
notes:
  end: A has always led to B, so TD gives it the value of B. Monte Carlo gives it 0.

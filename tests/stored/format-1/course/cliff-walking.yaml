# After a change, expect and errata need new numbers: 'rltrace check' shows what they are.
title: SARSA on the cliff
course: Sutton and Barto
source: Sutton and Barto, Reinforcement Learning, example 6.6
about: >
  Four steps with two falls. The scenario experiment-cliff sets SARSA against Q-learning over
  500 episodes.
world: cliff
algorithm: sarsa
gamma: 1
alpha: 0.5
epsilon: 0.1
episodes:
  - (3,0), right, -100, (3,0), up, -1, (2,0), right, -1, (2,1), down, -100, (3,0), up
notes:
  step 1: A fall does not end the episode. The agent is put back on S.

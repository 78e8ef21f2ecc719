# After a change, expect and errata need new numbers: 'rltrace check' shows what they are.
title: The racecar by value iteration
course: Berkeley CS188
source: UC Berkeley CS188 textbook
world: racecar
algorithm: value-iteration
gamma: 0.5
sweeps: 2

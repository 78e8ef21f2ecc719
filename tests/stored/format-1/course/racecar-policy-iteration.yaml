# After a change, expect and errata need new numbers: 'rltrace check' shows what they are.
title: The racecar by policy iteration
course: Berkeley CS188
source: UC Berkeley CS188 textbook
world: racecar
algorithm: policy-iteration
gamma: 0.5
initial_policy: {cool: slow, warm: slow}

title: The racecar by value iteration
course: Berkeley CS188
source: UC Berkeley CS188 textbook
world: racecar
algorithm: value-iteration
gamma: 0.5
sweeps: 2
expect:
  sweep 1:
    V: {cool: 2, warm: 1}
  sweep 2:
    V: {cool: 2.75, warm: 1.75}

title: The racecar by policy iteration
course: Berkeley CS188
source: UC Berkeley CS188 textbook
world: racecar
algorithm: policy-iteration
gamma: 0.5
initial_policy: {cool: slow, warm: slow}
expect:
  iteration 1:
    V: {cool: 2, warm: 2}
    Q: {cool: [2, 3], warm: [2, -10]}
    policy: {cool: fast, warm: slow}
  iteration 2:
    V: {cool: 3.5, warm: 2.5}
    policy: {cool: fast, warm: slow}

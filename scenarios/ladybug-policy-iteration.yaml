title: The ladybug by policy iteration
course: SMU lecture 3
source: SMU lecture 3, 6 March 2023
about: The lecture states the optimal policy. The first policy here is the one of its naive example.
world: ladybug
algorithm: policy-iteration
gamma: 0.5
ties: [left, right, eat]
initial_policy: {b: left, c: left, d: eat, e: left}
notes:
  end: This is the slide's left, left, right, eat. In c, right is as good as left.
expect:
  iteration 1:
    V: 1.5, 1.75, 0, 1
  end:
    V: 6, 4, 6, 10
    policy: {b: left, c: left, d: right, e: eat}

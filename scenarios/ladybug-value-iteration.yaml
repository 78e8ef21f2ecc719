title: The ladybug by value iteration
course: SMU lecture 3
source: SMU lecture 3, 6 March 2023
world: ladybug
algorithm: value-iteration
gamma: 0.5
ties: [left, right, eat]
notes:
  sweep 2: News of the food spreads by one state a sweep.
  end: >
    The greedy policy is the slide's left, left, right, eat. The slide's formula for reading a policy
    off V leaves γ out; the look-ahead needs it.
expect:
  sweep 1:
    V: 1, 1, 1, 10
  sweep 2:
    V: 6, 1.5, 6, 10
  end:
    V: 6, 4, 6, 10
    greedy: {b: left, c: left, d: right, e: eat}

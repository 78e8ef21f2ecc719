title: One policy's values, by the linear system
course: SMU lecture 3
source: SMU lecture 3, 6 March 2023
about: The policy is that of the lecture's naive example. ladybug-mc and ladybug-td0 estimate the same values.
world: ladybug
algorithm: policy-evaluation
gamma: 0.5
policy: {b: left, c: left, d: eat, e: left}
expect:
  end:
    V: 1.5, 1.75, 0, 1

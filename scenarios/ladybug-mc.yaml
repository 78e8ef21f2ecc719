title: One policy's values, by Monte Carlo
course: SMU lecture 3
source: SMU lecture 3, 6 March 2023
world: ladybug
algorithm: mc-evaluation
gamma: 0.5
policy: {b: left, c: left, d: eat, e: left}
episodes:
  - c, left, 1, b, left, 1, e, left, 1, d, eat, 0, END
notes:
  end: Neither the world nor the policy has any chance in it, so one episode gives the true values.
expect:
  start:
    V(b): undefined
  episode 1:
    V: 1.5, 1.75, 0, 1

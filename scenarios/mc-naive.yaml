title: Naive Monte Carlo never tries right in b
course: SMU lecture 3
source: SMU lecture 3, 6 March 2023
world: ladybug
algorithm: mc-control
gamma: 0.5
policy: {b: left, c: left, d: eat, e: left}
ties: [left, right, eat]
episodes:
  - c, left, 1, b, left, 1, e, left, 1, d, eat, 0, END
notes:
  episode 1: >
    The policy is sure of one action in each state, so eight of the twelve cells never get a return,
    however many episodes follow. Q(b,right) cannot be estimated without exploring.
expect:
  episode 1:
    Q(c,left): 1.75
    Q(b,left): 1.5
    Q(e,left): 1
    Q(d,eat): 0
  end:
    N(b,right): 0
    pi(right|b): 0

title: The Mars rover by Monte Carlo
course: Stanford CS234
source: Stanford CS234, winter 2019, lecture 3
world:
  states: [s1, s2, s3, s4, s5, s6, s7]
  actions: [a1, a2]
algorithm: mc-evaluation
gamma: 1
init: 0
episodes:
  - s3, a1, 0, s2, a1, 0, s2, a1, 0, s1, a1, 1, END
notes:
  end: The final reward reaches every state of the episode at once.
expect:
  episode 1:
    V: 1, 1, 1, 0, 0, 0, 0

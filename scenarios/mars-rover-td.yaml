title: The Mars rover by TD(0)
course: Stanford CS234
source: Stanford CS234, winter 2019, lecture 3
world:
  states: [s1, s2, s3, s4, s5, s6, s7]
  actions: [a1, a2]
algorithm: td0
gamma: 1
alpha: 1
episodes:
  - s3, a1, 0, s2, a1, 0, s2, a1, 0, s1, a1, 1, END
notes:
  end: Each step is used once and in order, so the reward has reached s1 alone.
expect:
  episode 1:
    V: 1, 0, 0, 0, 0, 0, 0

title: One policy's values, by TD(0)
course: SMU lecture 3
source: SMU lecture 3, 6 March 2023
world: ladybug
algorithm: td0
gamma: 0.5
alpha: 0.5
policy: {b: left, c: left, d: eat, e: left}
episodes:
  - {episode: "c, left, 1, b, left, 1, e, left, 1, d, eat, 0, END", times: 2}
notes:
  end: TD(0) learns during the episode, but only creeps toward the true 1.5, 1.75, 0 and 1.
expect:
  episode 1:
    V: 0.5, 0.5, 0, 0.5
  episode 2:
    V: 0.875, 0.875, 0, 0.75

title: Q-learning with features on the ladybug
course: More methods on the ladybug
about: Three weights stand in for twelve cells, so a step in one state changes the values of others.
world: ladybug
algorithm: q-learning
gamma: 0.5
alpha: 0.5
epsilon: 0.5
weights: {moves: 1, toward: 0, feeds: 2}
features:
  - b, left, 1, -1, 0
  - b, right, 1, 1, 0
  - b, eat, 0, 0, 0
  - c, left, 1, -1, 0
  - c, right, 1, 1, 0
  - c, eat, 0, 0, 0
  - d, left, 1, -1, 0
  - d, right, 1, 1, 0
  - d, eat, 0, 0, 0
  - e, left, 1, -1, 0
  - e, right, 1, 0, 0
  - e, eat, 0, 0, 1
episodes:
  - d, right, 1, e, eat, 10, END
notes:
  step 1: Q(b,right) has risen too, although the agent has never been in b.
expect:
  step 1:
    delta: 1
    w(moves): 1.5
    w(toward): 0.5
    Q(b,right): 2
  step 2:
    w: {moves: 1.5, toward: 0.5, feeds: 6}

title: Double Q-learning on the ladybug
course: More methods on the ladybug
world: ladybug
algorithm: double-q
gamma: 0.5
alpha: 0.5
epsilon: 0.5
ties: [left, right, eat]
coin: [1, 1, 2, 2, 2, 1]
episodes:
  - {episode: "d, right, 1, e, eat, 10, END", times: 3}
notes:
  step 3: Q2 has seen nothing in e and picks left, which Q1 values at 0.
  step 5: Now both tables know of the food, and its value flows back to d.
expect:
  step 3:
    Q2(d,right): 0.5
  step 5:
    Q2(d,right): 2
  end:
    Q1(e,eat): 7.5
    Q(d,right): 1.25

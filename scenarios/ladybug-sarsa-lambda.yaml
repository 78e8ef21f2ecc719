title: SARSA(λ) on the ladybug
course: More methods on the ladybug
world: ladybug
algorithm: sarsa-lambda
lambda: 0.8
gamma: 0.5
alpha: 0.1
epsilon: 0.5
ties: [left, right, eat]
episodes:
  - c, right, 1, d, right, 1, e, eat, 10, END
notes:
  step 3: The food's error reaches the whole path, fading by γ·λ a step.
expect:
  step 3:
    E(c,right): 0.16
    Q(c,right): 0.3
    Q(d,right): 0.5
    Q(e,eat): 1

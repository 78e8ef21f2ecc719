title: 2-step SARSA on the ladybug
course: More methods on the ladybug
world: ladybug
algorithm: n-step-sarsa
n: 2
gamma: 0.5
alpha: 0.1
epsilon: 0.5
ties: [left, right, eat]
episodes:
  - c, right, 1, d, right, 1, e, eat, 10, END
notes:
  end: The food has reached d in one episode. SARSA would need a second.
expect:
  step 2:
    Q(c,right): 0.15
  step 3:
    Q(d,right): 0.6
  episode 1:
    Q(e,eat): 1
